"""Which public id goes with which entry, when an opening's rows are found slightly differently."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from records.cells import Box

SAME_START = 0.5  # of the lower box's height: two entries begin on the same line
SAME_PAGE = 0.5  # of the narrower box's width
SAME_NAME = 80  # lets an entry keep its id when its first line was lost or gained


@dataclass(frozen=True, slots=True)
class Anchor:
    """Where an entry starts: its box on the scan or, where there is none, its table and row."""

    table: int
    row: int
    box: Box | None = None
    name: str = ""
    retired: bool = False


def match(old: Sequence[Anchor], new: Sequence[Anchor]) -> dict[int, int]:
    """For each of `new` that is one of `old`, which. All are of one opening."""
    pairs = sorted(
        (distance, before.retired, new_index, old_index)
        for old_index, before in enumerate(old)
        for new_index, after in enumerate(new)
        if (distance := _distance(before, after)) is not None
    )
    matched: dict[int, int] = {}
    taken = set()
    for *_, new_index, old_index in pairs:
        if new_index not in matched and old_index not in taken:
            matched[new_index] = old_index
            taken.add(old_index)
    return matched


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
