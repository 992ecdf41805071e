"""Every year that is written on a book's openings, whatever the interpreter made of it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from statistics import median_low

from extraction.pipeline.interpretation.columns.families import COUNTS, DATES, NUMBERS
from extraction.pipeline.interpretation.dates.parsing import LAST_YEAR, parse_date, year_not_after
from extraction.pipeline.interpretation.entry import CellAddress, Entry
from extraction.pipeline.interpretation.tables.titles import span_end, years_read
from records.domain.cells import Cell, Line, OpeningCells, Side
from records.domain.roles import Role

PLAUSIBLE_READING = 0.15  # of a title, beside 1 for what is clearly written
CENTURY_REACH = 60  # years past a book's known ones, up to which two digits mean the later century
REACH = 35  # years: a lone one that is further on than this, and in the next century, has a stray digit
USUAL_AGE = 30  # at a move
NEAREST_YEARS = 3  # written in full on other openings, to settle a century

MOVE_DATES = {Role.YEAR, Role.CERTIFICATE_DATE, *DATES}
# In these, 1935 is a number unless a day and month stand beside it.
FIGURES = {Role.COMMUNION_PAGE, Role.CERTIFICATE_NUMBER, Role.OTHER, *NUMBERS, *COUNTS}
_ROLES = {role.value: role for role in Role}
_TWO_DIGITS = re.compile(r"[0-9]{2}")
_FULL_YEAR = re.compile(r"(?<![0-9])1[789][0-9]{2}(?![0-9])")
_DAY_AND_MONTH = re.compile(r"[0-9] ?/ ?[0-9]|[0-9]\.[0-9]{1,2}\.[0-9]")
_AROUND_DATE = re.compile(r"(?<![0-9/])(1[789]) [0-9]{1,2}/[0-9]{1,2} ([0-9]{2})(?![0-9/])")  # 19 29/5 31
_THIS_CENTURY = re.compile(r"(?:[0-9][/.][0-9]{1,2}[ ./]|onna |[åÅ]r )(20[0-9]{2})(?![0-9])")


class Kind(StrEnum):
    TITLE = "title"
    DATE = "date"  # of a move or its certificate
    BIRTH = "birth"
    NOTE = "note"  # anywhere else


MOVES = (Kind.TITLE, Kind.DATE)


@dataclass(frozen=True, slots=True)
class WrittenYear:
    year: int
    kind: Kind
    side: Side | None = None
    entry: int | None = None  # position of the entry whose cell holds it
    typed: bool = False  # by a person, so it is not misread
    two_digits: bool = False
    reach: int = CENTURY_REACH


def written_years(
    openings: Sequence[OpeningCells], entries: Sequence[Entry], last_year: int | None
) -> list[list[WrittenYear]]:
    """For each opening. A year of two digits gets the latest century that it plausibly has."""
    on_opening = defaultdict(list)
    for position, entry in enumerate(entries):
        on_opening[entry.opening].append((position, entry))
    found = []
    for at, cells in enumerate(openings):
        owners: dict[CellAddress, tuple[int, Role]] = {}
        for position, entry in on_opening[at]:
            for key, addresses in entry.cells.items():
                for address in addresses:
                    owners[address] = position, _ROLES[key]
        found.append(years := list(_on_opening(cells, owners, last_year)))
        for position, entry in on_opening[at]:
            for key, text in entry.written.items():
                for address in entry.cells.get(key, ()):
                    if owners[address][1] == key:
                        break
                else:  # on the next image, or a part of a cell that went by another role
                    years += _in_row(text, _ROLES[key], entry.side, position)
    return _with_centuries(found, last_year)


def _on_opening(
    cells: OpeningCells, owners: dict[CellAddress, tuple[int, Role]], last_year: int | None
) -> Iterator[WrittenYear]:
    roles = {(table, column): role for (table, _, column), (_, role) in owners.items()}
    found = [
        replace(year, typed=heading.line.typed)
        for heading in cells.headings
        for year in _in_title(heading.line, heading.side, last_year)
    ]
    texts = [heading.line.text for heading in cells.headings]
    for index, table in enumerate(cells.tables):
        for cell in table.cells:
            if not (cell.lines and _TWO_DIGITS.search(text := cell.text)):
                continue
            if owner := owners.get((index, cell.row, cell.column)):
                years = _in_row(text, owner[1], table.side, owner[0])
            else:
                years = _outside_entries(cell, roles.get((index, cell.column)), table.side, last_year)
                texts.append(text)
            found += [replace(year, typed=True) for year in years] if cell.corrected else years
    yield from found
    # A running head may give the whole book's years, and then the page's own says more.
    if not any(year.kind == Kind.TITLE for year in found):
        yield from (WrittenYear(end, Kind.TITLE) for text in texts if (end := span_end(text)))


def _outside_entries(
    cell: Cell, role: Role | None, side: Side | None, last_year: int | None
) -> list[WrittenYear]:
    """A title between the rows, a total, or a row that gave no record."""
    if _DAY_AND_MONTH.search(cell.text):
        return _in_row(cell.text, role or Role.NOTES, side, None)
    if not any(map(str.isalpha, cell.text)) and role in (None, Role.BIRTH_DATE, *FIGURES):
        return _in_row(cell.text, role or Role.NOTES, side, None)
    return [year for line in cell.lines for year in _in_title(line, side, last_year)]


def _in_title(line: Line, side: Side | None, last_year: int | None) -> list[WrittenYear]:
    """Its likeliest reading, and any other that is plausible and within the book's years."""
    if recent := _THIS_CENTURY.search(line.text):
        return [WrittenYear(int(recent[1]), Kind.TITLE, side)]
    odds = {year: chance for year, chance in years_read(line).items() if chance >= PLAUSIBLE_READING}
    best = max(odds.values(), default=0)
    years = [year for year in odds if odds[year] == best or year <= (last_year or LAST_YEAR)]
    if not years:
        return []
    # One title is one witness. Where either century fits it, only its last two digits count.
    latest = max(years)
    if odds.get(latest - 100, 0) < odds[latest]:
        return [WrittenYear(latest, Kind.TITLE, side)]
    reach = REACH if str(latest - 100) in line.text else CENTURY_REACH  # a 19 may stand over a printed 18
    return [WrittenYear(latest % 100, Kind.TITLE, side, two_digits=True, reach=reach)]


def _in_row(text: str, role: Role, side: Side | None, entry: int | None) -> list[WrittenYear]:
    if role in FIGURES and not _DAY_AND_MONTH.search(text):
        return []
    kind = Kind.DATE if role in MOVE_DATES else Kind.BIRTH if role == Role.BIRTH_DATE else Kind.NOTE
    years = [*_FULL_YEAR.findall(text), *map("".join, _AROUND_DATE.findall(text))]
    if years := years + _THIS_CENTURY.findall(text):
        return [WrittenYear(int(year), kind, side, entry) for year in years]
    if kind != Kind.DATE:  # two digits of a birth fit any move, and those of a note may be anything
        return []
    if role == Role.YEAR and _TWO_DIGITS.fullmatch(digits := text.strip(" .-'")):
        return [WrittenYear(int(digits), kind, side, entry, two_digits=True)]
    date = parse_date(text)
    if date is None or date.year is None:
        return []
    return [WrittenYear(date.year, kind, side, entry, two_digits=date.year < 100)]


def _with_centuries(found: list[list[WrittenYear]], last_year: int | None) -> list[list[WrittenYear]]:
    in_full = {
        at: median_low(full)
        for at, years in enumerate(found)
        if (full := [y.year for y in years if y.kind in MOVES and not y.two_digits])
    }

    @cache
    def ceiling(at: int, reach: int) -> int:
        """The latest year that two digits can mean on this opening."""
        nearest = sorted(in_full, key=lambda other: abs(other - at))[:NEAREST_YEARS]
        ceilings = [last_year + reach] if last_year else []
        if len(nearest) == NEAREST_YEARS or (nearest and not last_year):
            ceilings.append(median_low(in_full[other] for other in nearest) + reach)
        if births := [year.year for year in found[at] if year.kind == Kind.BIRTH]:
            ceilings.append(median_low(births) + USUAL_AGE + reach)
        return min(max(ceilings, default=LAST_YEAR), LAST_YEAR)

    return [
        [replace(y, year=year_not_after(y.year, ceiling(at, y.reach))) if y.two_digits else y for y in years]
        for at, years in enumerate(found)
    ]
