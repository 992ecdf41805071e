"""What interpreting a book gives: its entries, and how well each page agrees with itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from records.domain.cells import Box, Side
from records.domain.directions import Direction

CellAddress = tuple[int, int, int]  # table, row, column, within the opening


@dataclass(frozen=True, slots=True)
class Entry:
    """One move, of a person or a household. Unknown is None or empty."""

    opening: int  # position in the list of openings that was interpreted
    image: str
    side: Side | None
    table: int  # position in the opening's tables, and the row where the entry starts
    row: int
    boxes: tuple[Box, ...] = ()  # on the scan: one for each page that the entry is written on

    number: int | None = None
    year: int | None = None
    month: int | None = None
    day: int | None = None
    direction: Direction | None = None

    name_text: str = ""  # the whole name cell, lines joined
    name_plain: str = ""  # the plain reading, where decoding changed it
    title: str = ""  # title or occupation
    given_names: str = ""
    patronymic: str = ""
    surname: str = ""
    sex: str = ""  # of the named person: male or female
    males: int | None = None
    females: int | None = None
    persons: int = 1  # 1, and marked as inferred, where there is no usable count

    place_text: str = ""
    place_id: str | None = None
    place_confidence: float | None = None
    place_undecided: bool = False  # between a town and its rural parish
    place_candidates: tuple[tuple[str, float], ...] = ()  # runners-up: gazetteer id, probability

    birth_year: int | None = None
    birth_month: int | None = None
    birth_day: int | None = None
    birth_place_text: str = ""
    birth_place_id: str | None = None
    village: str = ""  # village or farm
    marital_status: str = ""
    communion_page: str = ""
    notes: str = ""

    household: int | None = None  # position of the household's first entry, for its other members
    unused_certificate: bool = False  # brought back unused: nobody moved, so there is no direction

    written: Mapping[str, str] = field(default_factory=dict)  # column role: text as written
    cells: Mapping[str, tuple[CellAddress, ...]] = field(default_factory=dict)  # column role: its cells
    inferred: Mapping[str, str] = field(default_factory=dict)  # field: from what (a reason's code)
    doubtful: Mapping[str, str] = field(default_factory=dict)  # field: why (a reason's code)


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
