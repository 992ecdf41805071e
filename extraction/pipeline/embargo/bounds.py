"""The last year that each entry and opening can belong to, which is what the embargo goes by.

A year that is too early would publish a young record, so an entry's own year is trusted only if
it is written on its opening, undoubted, and no step back from the entries before it. Any other
entry is as late as the trusted years around it and the book's last year allow. Then every year
that is written on the page is heard, also one that the interpreter overruled or discarded.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from statistics import median
from typing import NamedTuple

from extraction.pipeline.embargo.strays import Believed, believe
from extraction.pipeline.embargo.written_years import Kind, WrittenYear, written_years
from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.entry import Entry
from records.domain.cells import OpeningCells, Side
from records.domain.directions import Direction
from records.domain.reasons import Reason

OPENING_SPAN_YEARS = 10  # a small parish takes years to fill a page, and two facing pages drift apart
UNBOUNDED_MARGIN_YEARS = 20  # how far too early an inferred year may be, where the book's are not known
AGREEING_DATES = 3
NEW_YEAR_DROP, MONTHS_COMPARED = 5, 3  # months; entries on each side of the drop


class Ground(StrEnum):
    """Why an entry counts as late as it does."""

    DATED = "dated"
    WRITTEN = "written"  # a title, date or note on its page is later than its year
    BIRTH = "birth"
    CENTURY = "century"
    UNSURE = "unsure"
    UNBOUNDED = "unbounded"


class Bound(NamedTuple):
    year: int | None
    ground: Ground


@dataclass(frozen=True, slots=True)
class Bounds:
    entries: list[Bound]
    openings: list[int | None]  # with what is written outside any entry
    past_range: int | None  # the latest year of a page, where the stated range ends before it


def bounds_of(openings: Sequence[OpeningCells], entries: Sequence[Entry], facts: BookFacts) -> Bounds:
    last_year = facts.last_year
    written = written_years(openings, entries, last_year)
    entries = _vouched_by_dates(entries, written)
    presumed: list[dict[Side | None, int]] = [{} for _ in openings]
    for entry, bound in zip(entries, latest_years(entries, facts), strict=True):
        if given := entry.year or bound.year:
            pages = presumed[entry.opening]
            pages[entry.side] = max(pages.get(entry.side, 0), given)
    believed = believe(written, presumed, facts)
    past_range = _past_range(believed, last_year)
    if past_range:  # a range that is wrong bounds nothing
        last_year = past_range + UNBOUNDED_MARGIN_YEARS

    shown = _shown(entries, believed, written, facts)
    bounds = latest_years(entries, BookFacts(None, facts.first_year, last_year), shown)
    for year in (year for one in believed for year in one.of_rows):
        if year.entry is None:
            continue
        unsettled = year.two_digits and not facts.last_year  # then the century is the likelier fault
        if unsettled and bounds[year.entry].year == year.year:
            bounds[year.entry] = _bound_by(year)
        bounds[year.entry] = _later(bounds[year.entry], _bound_by(year))

    of_openings = [
        max([year, *(one.year for one in (*found.of_page, *found.of_rows))]) if year else None
        for own, found in zip(_by_opening(entries, bounds, len(openings)), believed, strict=True)
        for year in [own or last_year]
    ]
    return Bounds(bounds, of_openings, past_range)


def raised(bounds: Bounds, entries: Sequence[Entry]) -> Bounds:
    """The bounds, each at least as late as any year that a person gave its entry."""
    own, openings = list(bounds.entries), list(bounds.openings)
    for position, entry in enumerate(entries):
        given = [(entry.year, entry.inferred.get("year"))]
        given += [(person.birth_year, person.inferred.get("birth_year")) for person in entry.people]
        if year := max((year or 0 for year, why in given if why == Reason.REVIEWER), default=0):
            own[position] = _later(own[position], Bound(year, Ground.DATED))
            openings[entry.opening] = (page := openings[entry.opening]) and max(page, year)
    return replace(bounds, entries=own, openings=openings)


def latest_years(
    entries: Sequence[Entry], facts: BookFacts, shown: Mapping[int, Bound] | None = None
) -> list[Bound]:
    """By the entries' own years, and by what their pages have `shown` against them, by position."""
    shown = shown or {}
    # Arrivals and departures are often two lists, each in its own order of time.
    lists: dict[Direction | None, list[int]] = defaultdict(list)
    for position, entry in enumerate(entries):
        lists[entry.direction].append(position)
    floors: dict[int, int] = {}
    trusted: dict[int, int] = {}
    counted: dict[int, int] = {}  # the last year that was written, and the New Years since
    for positions in lists.values():
        reached, count = 0, facts.first_year or 0
        new_years = _new_years([entries[position].month for position in positions])
        for index, position in enumerate(positions):
            entry = entries[position]
            floors[position] = max(reached, entry.year or 0, entry.birth_year or 0)
            count += bool(count) and index in new_years
            if entry.year == floors[position] and _is_written(entry, facts):
                count = reached = floors[position]
                trusted[position] = reached
            if position in shown:
                count = max(count, shown[position].year or 0)
                if position in trusted:
                    trusted[position] = count
            counted[position] = count
    on_opening: dict[int, int] = defaultdict(int)
    for position, year in trusted.items():
        on_opening[entries[position].opening] = max(on_opening[entries[position].opening], year)
    newest = max((entry.year or 0 for entry in entries), default=0)

    def ceilings(position: int, following: int | None) -> Iterator[int]:
        entry = entries[position]
        if following:
            yield following
        elif facts.last_year:
            yield max(facts.last_year, counted[position])
        elif entry.year:
            yield max(newest, counted[position]) + UNBOUNDED_MARGIN_YEARS
        if beside := on_opening.get(entry.opening):
            yield max(beside, floors[position]) + OPENING_SPAN_YEARS

    latest = [Bound(None, Ground.UNBOUNDED)] * len(entries)
    for positions in lists.values():
        following = None
        for position in reversed(positions):
            following = trusted.get(position, following)
            if ceiling := min(ceilings(position, following), default=None):
                year = max(ceiling, floors[position])
                latest[position] = Bound(
                    year, Ground.DATED if year == entries[position].year else Ground.UNSURE
                )
            if position in shown:
                latest[position] = _later(latest[position], shown[position])._replace(
                    ground=shown[position].ground
                )
    return latest


def _vouched_by_dates(entries: Sequence[Entry], written: Sequence[Sequence[WrittenYear]]) -> list[Entry]:
    """Rows that agree on their year leave only its century in doubt, and that is heard apart."""
    vouched = list(entries)
    for years in written:
        dates = [year for year in years if year.kind == Kind.DATE]
        counts = Counter(date.year for date in dates)
        for date in dates:
            if date.entry is None or counts[date.year] < AGREEING_DATES:
                continue
            entry = entries[date.entry]
            if entry.doubtful.get("year") == Reason.WEAK_EVIDENCE and "year" not in entry.inferred:
                vouched[date.entry] = replace(entry, doubtful={})
    return vouched


def _past_range(believed: Sequence[Believed], last_year: int | None) -> int | None:
    """It takes a title, or two rows of one opening, to show that the stated range ends too soon."""
    years = []
    for found in believed:
        past = [
            year for year in found.of_page if last_year and year.year > last_year and year.kind != Kind.NOTE
        ]
        years += [year.year for year in past if year.kind == Kind.TITLE or len(past) > 1]
    return max(years, default=None)


def _shown(
    entries: Sequence[Entry],
    believed: Sequence[Believed],
    written: Sequence[Sequence[WrittenYear]],
    facts: BookFacts,
) -> dict[int, Bound]:
    """For each entry that its page shows to be later than its year: how late, by position."""
    on_opening: dict[int, dict[int, Entry]] = defaultdict(dict)
    for position, entry in enumerate(entries):
        on_opening[entry.opening][position] = entry
    shown: dict[int, Bound] = {}
    for at, own in on_opening.items():
        for year in believed[at].of_page:
            on_page = {
                p for p, entry in own.items() if None in (year.side, entry.side) or entry.side == year.side
            }
            # A year that begins halfway down a page leaves the entries above it as they are.
            taken_up = any((own[position].year or 0) >= year.year for position in on_page)
            bound = _after_birth(year, written[at], facts) if year.kind == Kind.BIRTH else _bound_by(year)
            for position, entry in own.items():
                disproved = position in on_page and (year.kind == Kind.BIRTH or not taken_up)
                if (disproved or not _is_written(entry, facts)) and (entry.year or 0) < (bound.year or 0):
                    shown[position] = _later(shown.get(position, bound), bound)
    return shown


def _after_birth(birth: WrittenYear, on_opening: Sequence[WrittenYear], facts: BookFacts) -> Bound:
    """A birth after the page's year disproves that year, and tells only that the true one is later."""
    last_year = facts.last_year or 0
    years = [last_year if birth.year <= last_year else birth.year + OPENING_SPAN_YEARS]
    titles = [title.year for title in on_opening if title.kind == Kind.TITLE]
    if titles and birth.year // 100 > max(titles) // 100 and birth.year > max(titles) + 50:
        years.append(max(titles) + 100)  # 1835 for 1935
    return Bound(max(years), Ground.BIRTH)


def _bound_by(year: WrittenYear) -> Bound:
    ground = (
        Ground.CENTURY if year.two_digits else Ground.BIRTH if year.kind == Kind.BIRTH else Ground.WRITTEN
    )
    return Bound(year.year, ground)


def _later(one: Bound, other: Bound) -> Bound:
    """No bound is later than any."""
    return one if one.year is None or (other.year is not None and one.year >= other.year) else other


def _by_opening(entries: Sequence[Entry], bounds: Sequence[Bound], openings: int) -> list[int | None]:
    years: list[int | None] = [None] * openings
    for entry, bound in zip(entries, bounds, strict=True):
        years[entry.opening] = max(years[entry.opening] or 0, bound.year or 0) or None
    return years


def _new_years(months: Sequence[int | None]) -> set[int]:
    """The positions at which the months start again. A stated range cannot suppress these."""
    known = [(at, month) for at, month in enumerate(months) if month]
    found = set()
    for index in range(1, len(known)):
        if known[index - 1][1] - known[index][1] >= NEW_YEAR_DROP:
            before = median(month for _, month in known[max(0, index - MONTHS_COMPARED) : index])
            after = median(month for _, month in known[index : index + MONTHS_COMPARED])
            if before > after + 1:  # not one misread month
                found.add(known[index][0])
    return found


def _is_written(entry: Entry, facts: BookFacts) -> bool:
    """A year before the stated range is not trusted either: it may be misread too early."""
    return (
        (entry.year or 0) >= (facts.first_year or 1)
        and entry.inferred.get("year", Reason.HEADING) == Reason.HEADING
        and "year" not in entry.doubtful
    )
