"""The last year that each entry can belong to, which is what the embargo goes by.

A year that is too early would publish a young record, so an entry's own year counts only if it
is written on its opening, undoubted, and no step back from the entries before it. Any other
entry is as late as the next one that counts, or else as the book's last year.
"""

from collections import defaultdict
from collections.abc import Sequence

from extraction.interpreting.entry import Entry
from records.directions import Direction
from records.reasons import Reason

# Where a book's years are not known, how far too early a year that was worked out may be.
UNBOUNDED_MARGIN_YEARS = 20


def latest_years(entries: Sequence[Entry], last_year: int | None) -> list[int | None]:
    # Arrivals and departures are often two lists, each in its own order of time.
    lists: dict[Direction | None, list[int]] = defaultdict(list)
    for position, entry in enumerate(entries):
        lists[entry.direction].append(position)
    latest: list[int | None] = [None] * len(entries)
    for positions in lists.values():
        bounds = _bounds([entries[position] for position in positions], last_year)
        for position, bound in zip(positions, bounds, strict=True):
            entry = entries[position]
            latest[position] = bound and max(bound, entry.year or 0, entry.birth_year or 0)
    return latest


def _bounds(entries: Sequence[Entry], last_year: int | None) -> list[int | None]:
    trusted: list[int | None] = []
    reached = 0
    for entry in entries:
        in_order = entry.year is not None and entry.year >= max(reached, entry.birth_year or 0)
        trusted.append(entry.year if in_order and _is_written(entry) else None)
        reached = trusted[-1] or reached
    newest = max((entry.year or 0 for entry in entries), default=0)
    bounds: list[int | None] = []
    following = None
    for entry, year in zip(reversed(entries), reversed(trusted), strict=True):
        following = year or following
        if following:
            bounds.append(following)
        elif last_year:
            bounds.append(max(last_year, reached))
        else:
            bounds.append(newest + UNBOUNDED_MARGIN_YEARS if entry.year else None)
    return bounds[::-1]


def _is_written(entry: Entry) -> bool:
    return entry.inferred.get("year", Reason.HEADING) == Reason.HEADING and "year" not in entry.doubtful
