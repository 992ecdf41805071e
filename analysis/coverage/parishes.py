"""A parish's years, from all of its books: the state of each, and its rank as a source for routes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from statistics import fmean

import msgspec
import numpy as np

from analysis.coverage.books import BookCoverage
from analysis.coverage.merged import merged_years, quiet_years
from analysis.coverage.states import CODES, WITH_ENTRIES, State
from analysis.models import BookSummary
from analysis.summaries.counts import stored_rows
from analysis.summaries.topics import MEASURES, Topic
from records.store.visibility import last_public_year

YEARS = range(1600, 2101)  # any other is a misreading, and covers nothing
DIRECTIONS = ("in", "out")
IN, OUT = range(2)
SLIGHT = 1  # per cent: the share of a year whose count says little, such as a merged one
# One direction of one parish in one year. All zeros is a year with no book.
YEAR = np.dtype(
    [
        ("state", "u1"),
        ("share", "u1"),  # per cent of the year's pages that are read
        ("rank", "u1"),  # as in records.models.Precedence, and so is `whole`
        ("whole", "?"),
        ("latest", "<i2"),  # the latest `latest_year` of the records counted here, for the embargo
        *((name, "<i4") for name in (*MEASURES, "usable", "within")),  # the last two in records
    ]
)


def town_years(parishes: Collection[str]) -> dict[str, np.ndarray]:
    """The years of one parish, or of a town and its rural parish, each as an array by direction and year.

    A rank is the share of the year's moves that the books give with a place. The two share theirs,
    since a bare "Kuopio" in another parish's book may be in the books of either.
    """
    found = {parish: _parish_years(parish) for parish in parishes}
    together = np.stack(list(found.values()))
    placed = (together["share"] * together["usable"] / np.maximum(together["records"], 1)).mean(axis=0)
    rank = 2 * np.maximum(placed.round(), SLIGHT) + np.array([[IN], [OUT]])
    whole = ((together["state"] == CODES[State.READ]) & (together["usable"] > 0)).all(axis=0)
    for years in found.values():
        years["rank"], years["whole"] = np.where(years["usable"], rank, 0), whole
    return found


def _parish_years(parish: str) -> np.ndarray:
    books = list(BookSummary.objects.filter(parish=parish).values_list("coverage", "counts"))
    rows, public = stored_rows(counts for _coverage, counts in books), last_public_year()
    years = np.zeros((len(DIRECTIONS), len(YEARS)), YEAR)
    for topic in (Topic.MOVES, Topic.PLACE):
        for direction, key, year, latest, *count in rows(topic):
            if year not in YEARS or year <= public < latest:
                continue
            one = years[DIRECTIONS.index(direction), year - YEARS.start]
            if topic == Topic.MOVES:
                one["latest"] = max(one["latest"], latest)
                for name, number in zip(MEASURES, count, strict=True):
                    one[name] += number
            else:
                one["usable"] += count[0]
                if key == parish:
                    one["within"] += count[0]
    covered = [msgspec.convert(coverage, BookCoverage, str_keys=True) for coverage, _counts in books]
    for direction, own in zip(DIRECTIONS, years, strict=True):
        persons = {YEARS[at]: int(own["persons"][at]) for at in np.flatnonzero(own["records"])}
        for year, (state, share) in _states(direction, covered, persons, public).items():
            own[year - YEARS.start]["state"], own[year - YEARS.start]["share"] = CODES[state], share
    return years


def _states(
    direction: str, books: Iterable[BookCoverage], persons: Mapping[int, int], public: int
) -> dict[int, tuple[State, int]]:
    by_year = defaultdict(list)
    for book in books:
        for year, covered in book.get(direction, {}).items():
            if year in YEARS:
                by_year[year].append(covered)
    found = {}
    for year, each in by_year.items():
        shares = [share for state, share in each if state != State.EMPTY]
        found[year] = _together({state for state, _share in each}), round(100 * fmean(shares or [0]))
    for year in persons:  # entries that no book's coverage accounts for
        if year not in found or found[year][0] not in WITH_ENTRIES:
            found[year] = State.PARTIAL, SLIGHT
    whole = {year: persons.get(year, 0) for year in found if found[year][0] in (State.READ, State.EMPTY)}
    # The counts of years under embargo must not show in the states of the public ones.
    closed = {year: flag for year, flag in _flags(whole).items() if year > public}
    return found | closed | _flags({year: count for year, count in whole.items() if year <= public})


def _flags(persons: Mapping[int, int]) -> dict[int, tuple[State, int]]:
    merged = {year: (state, SLIGHT) for year, state in merged_years(persons).items()}
    return dict.fromkeys(quiet_years(persons), (State.READ, 100)) | merged


def _together(states: set[State]) -> State:
    """Two books may share a year, the one ending where the other begins."""
    if states.isdisjoint(WITH_ENTRIES):
        return State.UNREAD if State.UNREAD in states else State.EMPTY
    return State.READ if states <= {State.READ, State.EMPTY} else State.PARTIAL
