"""Tables of cells: what reading a scan gives, and what interpreting a book takes.

An opening's cells are stored as one immutable document. Every outline is in the pixels of
the upright scan, and is empty where the source has no geometry (the paper's CSV files).
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from functools import lru_cache
from typing import Any

import msgspec

from records.domain.frames import Frame, packed, unpacked
from records.domain.marks import Mark
from records.domain.orientation import Orientation

Point = tuple[int, int]
Outline = tuple[Point, ...]
Box = tuple[int, int, int, int]  # left, top, right, bottom

DITTO = '"'
KEPT_CELLS = 1 << 14
LONGEST_SHARED = 222  # bytes of a stored cell: one line of a short word


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"


class CellKind(StrEnum):
    EMPTY = "empty"
    DITTO = "ditto"
    LINE = "line"
    LINES = "lines"


@dataclass(frozen=True, slots=True)
class Line:
    """One line of writing, in its plain reading."""

    text: str
    confidence: float = 1.0
    outline: Outline = ()
    frames: Sequence[Frame] = ()  # only from CTC readers
    typed: bool = False  # by a person, so it binds whatever interprets it

    def __post_init__(self) -> None:
        if self.frames != ():
            object.__setattr__(self, "frames", packed(self.frames))


@dataclass(frozen=True, slots=True)
class Cell:
    row: int
    column: int
    kind: CellKind
    lines: tuple[Line, ...] = ()
    outline: Outline = ()
    row_span: int = 1
    column_span: int = 1
    corrected: bool = False  # by a person, who may have left it blank
    confirmed: tuple[Line, ...] = ()  # the lines as read, where that person changed nothing
    mark: Mark | None = None  # what a person said of its row; all the row's cells have it

    @property
    def text(self) -> str:
        lines = self.lines
        return lines[0].text if len(lines) == 1 else " ".join(line.text for line in lines if line.text)

    @property
    def confidence(self) -> float:
        return min((line.confidence for line in self.lines), default=1.0)


@dataclass(frozen=True, slots=True)
class Table:
    """A grid of cells, in row order. Its first rows may be the column headings.

    A row is a ruled row or one line of writing, so an entry may take several. A table
    that runs across the gutter may be here as two, one for each page.
    """

    side: Side | None  # the page on which it starts; None where the source cannot say
    cells: tuple[Cell, ...]
    outline: Outline = ()
    name: str = ""  # how its CSV file's name ends, such as left_5

    @property
    def row_count(self) -> int:
        return max((cell.row + cell.row_span for cell in self.cells), default=0)

    @property
    def column_count(self) -> int:
        return max((cell.column + cell.column_span for cell in self.cells), default=0)


@dataclass(frozen=True, slots=True)
class Heading:
    """Writing outside the cells: a title, a year (also between rows), a page number."""

    side: Side | None
    line: Line


@dataclass(frozen=True, slots=True)
class OpeningCells:
    """Everything that was read on one opening."""

    image: str  # the input's file name
    tables: tuple[Table, ...] = ()
    headings: tuple[Heading, ...] = ()
    width: int = 0
    height: int = 0
    key_points: Outline = ()  # top left, middle, right; then bottom left, middle, right
    reader: str = ""  # the model, or the format that the text came from
    remark: str = ""  # why there is no table: a cover, a blank, free text
    orientation: Orientation = Orientation.UPRIGHT  # what was done to the scan before it was outlined

    @property
    def scan_size(self) -> tuple[int, int]:
        """The width and height of the scan before it was made upright."""
        return self.orientation.size((self.width, self.height))

    def to_bytes(self) -> bytes:
        return zlib.compress(msgspec.json.encode(self, enc_hook=unpacked))

    @classmethod
    def from_bytes(cls, document: bytes) -> "OpeningCells":
        stored = msgspec.json.decode(zlib.decompress(document), type=_StoredCells)
        tables = tuple(Table(**_values(own, cells=tuple(map(_cell, own.cells)))) for own in stored.tables)
        return cls(**_values(stored, tables=tables))


@dataclass(frozen=True, slots=True)
class _StoredTable(Table):
    cells: tuple[msgspec.Raw, ...]  # type: ignore[assignment]


@dataclass(frozen=True, slots=True)
class _StoredCells(OpeningCells):
    tables: tuple[_StoredTable, ...] = ()


_decode_cell = msgspec.json.Decoder(Cell).decode
_shared_lines = lru_cache(KEPT_CELLS)(lambda lines: lines)


@lru_cache(KEPT_CELLS)
def _shared_cell(stored: bytes) -> Cell:
    cell = _decode_cell(stored)
    object.__setattr__(cell, "lines", _shared_lines(cell.lines))  # a date or a place recurs on other rows
    return cell


def _cell(stored: msgspec.Raw) -> Cell:
    """Cells that have no outline recur on page after page, and are then one object."""
    return _shared_cell(bytes(stored)) if len(stored) <= LONGEST_SHARED else _decode_cell(stored)


def _values(stored: _StoredTable | _StoredCells, **others: Any) -> dict[str, Any]:
    return {field.name: getattr(stored, field.name) for field in fields(stored)} | others


@dataclass(frozen=True, slots=True)
class _Oriented:
    orientation: Orientation = Orientation.UPRIGHT


def orientation_in(document: bytes) -> Orientation:
    """A document's orientation, for a fraction of what all its cells cost."""
    return msgspec.json.decode(zlib.decompress(document), type=_Oriented).orientation


def bounds(outline: Outline) -> Box:
    xs, ys = zip(*outline, strict=True)
    return min(xs), min(ys), max(xs), max(ys)
