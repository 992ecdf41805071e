"""Which public id goes with which entry, when an opening's rows are found differently or are replaced."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from records.domain.cells import Box
from records.domain.name_likeness import name_words, shared_part, shared_words

SAME_START = 0.5  # of the lower box's height: two entries begin on the same line
SAME_PAGE = 0.5  # of the narrower box's width
SAME_NAME = 80  # lets an entry keep its id when its first line was lost or gained
RESPELT = 0.5  # of a name's words must remain for it to be the same person's, in the same place
UNCHANGED = 0.9  # the same, in any place


@dataclass(frozen=True, slots=True)
class Anchor:
    """Where an entry starts: its box on the scan or, where there is none, its table and row."""

    table: int
    row: int
    box: Box | None = None
    name: str = ""
    retired: bool = False
    title: str = ""  # the part of the name that many people share


def match(old: Sequence[Anchor], new: Sequence[Anchor], imported: bool = False) -> dict[int, int]:
    """For each of `new` that is one of `old`, which, by their places. All are of one opening.

    Among `imported` cells a retired id may have stood in another file, so its name must agree too.
    """
    pairs = sorted(
        (distance, before.retired, new_index, old_index)
        for old_index, before in enumerate(old)
        for new_index, after in enumerate(new)
        if (distance := _distance(before, after)) is not None
        and not (imported and before.retired and before.name and _likeness(before, after) < UNCHANGED)
    )
    return _pair_off(pair[-2:] for pair in pairs)


def match_by_name(old: Sequence[Anchor], new: Sequence[Anchor]) -> dict[int, int]:
    """As `match`, for cells from another file, in which a place may hold another person."""
    alike = {
        (new_index, old_index): likeness
        for old_index, before in enumerate(old)
        for new_index, after in enumerate(new)
        if (likeness := _likeness(before, after)) >= RESPELT
    }
    in_place = {pair for pair in alike if _distance(old[pair[1]], new[pair[0]]) is not None}
    ranked = sorted(alike, key=lambda p: (-alike[p], old[p[1]].retired, p not in in_place, p))
    unchanged = _pair_off(pair for pair in ranked if alike[pair] >= UNCHANGED)

    def follows_neighbour(new_index: int, old_index: int) -> bool:
        return any(unchanged.get(new_index + step) == old_index + step for step in (-1, 1))

    respelt = (pair for pair in ranked if pair in in_place or follows_neighbour(*pair))
    matched = _pair_off([*unchanged.items(), *respelt])
    # On a page of other people, a few like names are chance.
    sizes = Counter(anchor.table for anchor in new)
    sure = [index for index, old_index in matched.items() if alike[index, old_index] > RESPELT]
    found = Counter(new[index].table for index in sure)
    live = sum(not anchor.retired for anchor in old) or len(old)
    return {
        index: old_index
        for index, old_index in matched.items()
        if 2 * found[new[index].table] >= min(sizes[new[index].table], live)
        or (alike[index, old_index] == 1 and (index, old_index) in in_place)
    }


def names_person(entry: Anchor, gone: Anchor) -> bool:
    """Whether an entry has a lost entry's name in it, as when two rows have become one."""
    lost = name_words(gone.name, f"{gone.title} {entry.title}")
    return shared_words(lost, name_words(entry.name)) >= UNCHANGED * len(lost)


def _pair_off(pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Takes each pair whose new and old index are both still free."""
    matched: dict[int, int] = {}
    taken = set()
    for new_index, old_index in pairs:
        if new_index not in matched and old_index not in taken:
            matched[new_index] = old_index
            taken.add(old_index)
    return matched


def _likeness(before: Anchor, after: Anchor) -> float:
    """The share of the longer name's words that the other has. Only the very same name gives 1."""
    if before.name == after.name:
        return 1 if before.name else RESPELT
    titles = f"{before.title} {after.title}"
    share = shared_part(name_words(before.name, titles), name_words(after.name, titles))
    return share if share < 1 else UNCHANGED + (1 - UNCHANGED) * fuzz.ratio(before.name, after.name) / 100


def successor(gone: Anchor, new: Sequence[Anchor]) -> int | None:
    """The entry that now covers the most of a lost entry's place, if any does."""
    if gone.box is None:
        above = [i for i, anchor in enumerate(new) if anchor.table == gone.table and anchor.row <= gone.row]
        return max(above, key=lambda index: new[index].row, default=None)
    covering = [
        (shared, index)
        for index, anchor in enumerate(new)
        if anchor.box and (shared := _shared_height(gone.box, anchor.box)) >= _height(gone.box) / 2
    ]
    return max(covering)[1] if covering else None


def _distance(before: Anchor, after: Anchor) -> float | None:
    if before.box is None or after.box is None:
        return 0.0 if (before.table, before.row) == (after.table, after.row) else None
    shared = _shared_height(before.box, after.box)
    if shared <= 0:
        return None
    lower = min(_height(before.box), _height(after.box))
    shift = abs(before.box[1] - after.box[1]) / lower
    if shift < SAME_START:
        return shift
    same_name = before.name and fuzz.ratio(before.name, after.name) >= SAME_NAME
    return shift if same_name and shared >= lower / 2 else None


def _shared_height(one: Box, other: Box) -> int:
    """Nothing, unless they are on the same page."""
    height = min(one[3], other[3]) - max(one[1], other[1])
    if height <= 0:
        return 0
    width = min(one[2], other[2]) - max(one[0], other[0])
    return height if width >= SAME_PAGE * min(one[2] - one[0], other[2] - other[0]) else 0


def _height(box: Box) -> int:
    return max(1, box[3] - box[1])
