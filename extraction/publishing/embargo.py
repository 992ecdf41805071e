"""The last year that each entry can belong to, which is what the embargo goes by.

A year that is too early would publish a young record, so an entry's own year is trusted only if
it is written on its opening, undoubted, and no step back from the entries before it. Any other
entry is as late as the trusted years around it and the book's last year allow.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from extraction.interpreting.entry import Entry
from records.directions import Direction
from records.reasons import Reason

OPENING_SPAN_YEARS = 10  # a small parish takes years to fill a page, and two facing pages drift apart
UNBOUNDED_MARGIN_YEARS = 20  # how far too early an inferred year may be, where the book's are not known


def latest_years(entries: Sequence[Entry], last_year: int | None) -> list[int | None]:
    # Arrivals and departures are often two lists, each in its own order of time.
    lists: dict[Direction | None, list[int]] = defaultdict(list)
    for position, entry in enumerate(entries):
        lists[entry.direction].append(position)
    floors: dict[int, int] = {}
    trusted: dict[int, int] = {}
    for positions in lists.values():
        reached = 0
        for position in positions:
            entry = entries[position]
            floors[position] = max(reached, entry.year or 0, entry.birth_year or 0)
            if entry.year == floors[position] and _is_written(entry):
                reached = trusted[position] = floors[position]
    on_opening: dict[int, int] = defaultdict(int)
    for position, year in trusted.items():
        on_opening[entries[position].opening] = max(on_opening[entries[position].opening], year)
    newest = max((entry.year or 0 for entry in entries), default=0)

    def ceilings(position: int, following: int | None) -> Iterator[int]:
        entry = entries[position]
        if bound := following or last_year:
            yield bound
        elif entry.year:
            yield newest + UNBOUNDED_MARGIN_YEARS
        if beside := on_opening.get(entry.opening):
            yield max(beside, floors[position]) + OPENING_SPAN_YEARS

    latest: list[int | None] = [None] * len(entries)
    for positions in lists.values():
        following = None
        for position in reversed(positions):
            following = trusted.get(position, following)
            if ceiling := min(ceilings(position, following), default=None):
                latest[position] = max(ceiling, floors[position])
    return latest


def _is_written(entry: Entry) -> bool:
    return entry.inferred.get("year", Reason.HEADING) == Reason.HEADING and "year" not in entry.doubtful
