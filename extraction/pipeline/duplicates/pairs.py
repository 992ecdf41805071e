"""Choosing the openings that are worth comparing, and which of two filmings is counted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from extraction.pipeline.duplicates.fingerprints import Fingerprint, same_opening
from records.domain.gazetteer import Gazetteer

MOST_CANDIDATES = 5  # for each opening: those that share the most keys with it
COMMON_KEY = 50  # a key that more openings than this have tells nothing


def candidates(
    own: Mapping[int, Fingerprint], others: Iterable[tuple[int, Sequence[int]]]
) -> set[frozenset[int]]:
    """Pairs of a book's `own` openings with those that share keys with them. `others` has its own too."""
    holders: dict[int, list[int]] = {key: [] for taken in own.values() for key in taken.keys}
    for opening, keys in others:
        for key in holders.keys() & keys:
            holders[key].append(opening)
    pairs = set()
    for opening, taken in own.items():
        shared = Counter(o for key in taken.keys if len(holders[key]) <= COMMON_KEY for o in holders[key])
        del shared[opening]
        pairs |= {frozenset((opening, other)) for other, _ in shared.most_common(MOST_CANDIDATES)}
    return pairs


def rank(opening: int, parish: str | None, completeness: int) -> tuple[bool, int, int]:
    """Count the filming whose parish is known, else the more complete, else the first."""
    return parish is not None, completeness, -opening


def find_copies(
    books: Iterable[tuple[str | None, Mapping[int, Fingerprint]]], gazetteer: Gazetteer
) -> dict[int, int]:
    """Each copy with its original, among books given by their parish and their openings' fingerprints."""
    taken: dict[int, Fingerprint] = {}
    ranks: dict[int, tuple[bool, int, int]] = {}
    copies = {}
    of_town: dict[str | None, list[int]] = defaultdict(list)
    for parish, own in books:
        taken |= own
        ranks |= {opening: rank(opening, parish, own[opening].completeness) for opening in own}
        town = parish and (gazetteer[parish].rural_parish_of or parish)
        of_town[town] += own
        others = sorted(of_town[town] + of_town[None]) if town else taken
        for pair in candidates(own, ((other, taken[other].keys) for other in others)):
            if same_opening(*(taken[opening] for opening in sorted(pair))):
                copy, original = sorted(pair, key=ranks.__getitem__)
                copies[copy] = original
    return copies
