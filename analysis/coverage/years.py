"""How far each year of a parish or an area can be trusted."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from analysis.coverage.books import WITH_ENTRIES, State, unread_coverage
from analysis.coverage.merged import merged_years, quiet_years
from analysis.models import BookSummary
from analysis.places import Places
from analysis.summaries.counts import Counts
from analysis.summaries.topics import Topic
from records.domain.directions import Direction
from records.models import Book

LABELS = {
    State.READ: gettext_lazy("Read"),
    State.PARTIAL: gettext_lazy("Partly read"),
    State.UNREAD: gettext_lazy("Not read"),
    State.EMPTY: gettext_lazy("No entries found"),
    State.NO_BOOK: gettext_lazy("No book"),
    State.MERGED: gettext_lazy("Looks merged into a neighbouring year"),
    State.SWOLLEN: gettext_lazy("May hold a neighbouring year’s moves"),
}
AREA_LABELS = LABELS | {
    State.READ: gettext_lazy("Best covered"),
    State.PARTIAL: gettext_lazy("Fewer parishes"),
}
# From the state that says least of a year's count to the one that says most.
WORST_FIRST = [
    State.NO_BOOK,
    State.UNREAD,
    State.EMPTY,
    State.MERGED,
    State.SWOLLEN,
    State.PARTIAL,
    State.READ,
]
GAPS = (State.NO_BOOK, State.UNREAD, State.EMPTY)
# An area's year is partly read when it has books from fewer than this share of its best year's parishes.
WELL_COVERED = 0.8


class Year(NamedTuple):
    state: State
    label: str


Years = dict[str, dict[int, Year]]  # by series and year


def parish_years(parish_id: str, counts: Counts) -> Years:
    """`counts` are the parish's own, over all years and unfiltered."""
    books = list(BookSummary.objects.filter(parish=parish_id).values_list("coverage", flat=True))
    books += map(unread_coverage, Book.objects.filter(parish=parish_id, summary=None))
    moves = counts.yearly(Topic.MOVES)
    years = {state: Year(state, str(label)) for state, label in LABELS.items()}
    found: Years = {}
    for direction in map(str, Direction):
        by_book = defaultdict(set)
        for coverage in books:
            for year, state in coverage.get(direction, {}).items():
                by_book[int(year)].add(state)
        states = {year: _together(each) for year, each in by_book.items()}
        for series, _key, year in moves:  # entries that no book's coverage accounts for
            if series == direction and states.get(year) not in WITH_ENTRIES:
                states[year] = State.PARTIAL
        whole = [year for year, state in states.items() if state in (State.READ, State.EMPTY)]
        persons = {year: moves.get((direction, "", year), [0, 0])[1] for year in whole}
        states |= dict.fromkeys(quiet_years(persons), State.READ) | merged_years(persons)
        found[direction] = {year: years[state] for year, state in states.items()}
    return found


def _together(states: set[State]) -> State:
    """Two books may share a year, the one ending where the other begins."""
    if states.isdisjoint(WITH_ENTRIES):
        return State.UNREAD if State.UNREAD in states else State.EMPTY
    return State.READ if states <= {State.READ, State.EMPTY} else State.PARTIAL


def parishes_read() -> dict[str, set[int]]:
    """The years for which each parish's own books have entries."""
    years = defaultdict(set)
    for parish, read in BookSummary.objects.exclude(parish=None).values_list("parish", "years_read"):
        years[parish].update(read)
    return years


def area_years(area: str, places: Places, read: dict[str, set[int]], seen: Iterable[int]) -> dict[int, Year]:
    """`seen` are the years in which any book, in the area or outside it, has one of its moves."""
    covered: Counter[int] = Counter()
    for parish, years in read.items():
        if places[parish].lies_in(area):
            covered.update(years)
    enough = WELL_COVERED * max(covered.values(), default=1)
    total = sum(place.lies_in(area) for place in places)
    label = _("Books of %(read)s of %(total)s parishes")
    return {
        year: Year(
            State.READ if covered[year] >= enough else State.PARTIAL,
            label % {"read": covered[year], "total": total},
        )
        for year in {*covered, *seen}
    }
