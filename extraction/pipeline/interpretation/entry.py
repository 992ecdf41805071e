"""What interpreting a book gives: its entries, and how well each page agrees with itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from extraction.pipeline.interpretation.people.person import Person
from records.domain.cells import Box, Side
from records.domain.columns import EntryColumns
from records.domain.directions import Direction
from records.domain.readings import WordReading

CellAddress = tuple[int, int, int]  # table, row, column, within the opening


@dataclass(frozen=True, slots=True)
class Entry(EntryColumns):
    """One move, of a person or a household: a record's columns, and where it is written."""

    opening: int  # position in the list of openings that was interpreted
    image: str
    side: Side | None
    table: int  # position in the opening's tables, and the row where the entry starts
    row: int
    boxes: tuple[Box, ...] = ()  # on the scan: one for each page that the entry is written on

    direction: Direction | None = None
    place_candidates: tuple[tuple[str, float], ...] = ()  # runners-up: gazetteer id, probability
    name_readings: tuple[WordReading, ...] = ()  # for each word of `name_text`, if a reader gave alternatives
    household: int | None = None  # position of the household's first entry, where it has several
    people: tuple[Person, ...] = ()  # first the entry's own person, then the others that it names
    written: Mapping[str, str] = field(default_factory=dict)  # column role: text as written
    cells: Mapping[str, tuple[CellAddress, ...]] = field(default_factory=dict)  # column role: its cells


@dataclass(frozen=True, slots=True)
class PageCheck:
    """How far a page's entries are from the clerk's own arithmetic. None: nothing to check against."""

    opening: int
    side: Side | None
    males_off: int | None = None
    females_off: int | None = None
    rows_off: int | None = None  # running numbers skipped or repeated


@dataclass(frozen=True, slots=True)
class Interpretation:
    entries: tuple[Entry, ...]
    checks: tuple[PageCheck, ...] = ()
    remarks: Mapping[int, str] = field(default_factory=dict)  # opening: why it gave no entries
    parish: str | None = None  # as given, or else as the pages' titles name it
    refitted: tuple[int, ...] = ()  # openings whose columns are not those that the operator gave roles to
