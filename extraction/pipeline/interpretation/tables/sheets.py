"""One list of moves on an opening: a grid of cells, and a sheet once its columns have roles."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from extraction.pipeline.interpretation.words.dittos_and_numbers import LONGEST_DITTO, is_ditto
from extraction.pipeline.interpretation.words.text import CACHED_CELLS, UNREAD, is_blank, join_lines
from records.domain.cells import DITTO, Cell, CellKind, Heading, Line, Side, Table, bounds
from records.domain.directions import Direction
from records.domain.marks import Mark
from records.domain.roles import Role

LONGEST_TEXT = 600  # of one cell: more is no entry's writing


@dataclass(frozen=True, slots=True)
class Row:
    index: int  # in the table that the sheet starts with
    texts: tuple[str, ...]  # "" for a blank or a dash, DITTO for any ditto, UNREAD for ink without text
    cells: tuple[Cell | None, ...]

    @property
    def mark(self) -> Mark | None:
        """What a person said of it: that it is one whole entry, or none."""
        for cell in self.cells:
            if cell and cell.mark:
                return cell.mark
        return None

    def typed(self, column: int) -> bool:
        """Whether a person has said what this cell holds."""
        cell = self.cells[column]
        return cell is not None and cell.corrected

    def typed_lines(self) -> list[Line]:
        return [line for cell in self.cells if cell and cell.corrected for line in cell.lines if line.typed]

    def span(self) -> tuple[int, int] | None:
        """Its top and bottom on the scan, at its first cell."""
        cell = next((cell for cell in self.cells if cell and cell.outline), None)
        return bounds(cell.outline)[1::2] if cell else None


@dataclass(frozen=True, eq=False)
class Grid:
    opening: int
    image: str
    image_number: int | None
    table: int
    side: Side | None
    rows: Sequence[Row]
    tables: tuple[int | None, ...]  # of each column; None where it is on the next image
    columns_read: tuple[int, ...]  # of each column, in its table: the parts of a parted column share one
    headings: tuple[str, ...]  # of each column
    scanned: bool  # read by a model that kept its frames, so any character may be wrong
    across: bool  # it takes both pages
    titles: Sequence[Heading] = ()  # above it or between its rows
    other_titles: Sequence[Heading] = ()  # elsewhere on its opening

    @property
    def width(self) -> int:
        return len(self.headings)

    @property
    def position(self) -> tuple[int, bool]:
        """Sorts pages into the book's order."""
        return self.opening, self.side == Side.RIGHT

    def column_edges(self) -> list[tuple[float, float]]:
        """The left and right of each column, as shares of the table's width; none without geometry."""
        spans = [
            bounds(cell.outline)[::2]
            for cell in self.rows[len(self.rows) // 2].cells
            if cell and cell.outline
        ]
        edges = [edge for span in spans for edge in span]
        start, end = min(edges, default=0), max(edges, default=0)
        return [
            ((left - start) / (end - start), (right - start) / (end - start))
            for left, right in spans
            if end > start
        ]

    def follows(self, other: "Grid") -> bool:
        """Whether no opening is missing between `other` and this one."""
        if self.opening == other.opening:
            return True
        if self.image_number is None or other.image_number is None:
            return False
        return 0 <= self.image_number - other.image_number <= self.opening - other.opening <= 2


@dataclass(frozen=True, eq=False, kw_only=True)
class Sheet(Grid):
    roles: tuple[Role, ...]  # of each column
    chances: tuple[float, ...]  # that each column has that role
    layout: int  # sheets of a book with like columns share it
    form_direction: Direction | None
    form_named: bool  # by the catalogue, and not merely recognised

    def column(self, role: Role) -> int | None:
        return self.roles.index(role) if role in self.roles else None

    def columns(self, roles: tuple[Role, ...]) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]


def text_of(cell: Cell) -> str:
    lines = cell.lines
    if len(lines) == 1:
        text = lines[0].text
    elif not lines:
        return "" if cell.kind == CellKind.EMPTY else DITTO if cell.kind == CellKind.DITTO else UNREAD
    else:
        # The paper's reader gives some lines twice.
        text = join_lines(dict.fromkeys(line.text for line in lines))
    return text[:LONGEST_TEXT] if len(text) > LONGEST_DITTO else _short(text, cell.corrected)


@lru_cache(CACHED_CELLS)
def _short(text: str, typed: bool) -> str:
    return "" if is_blank(text) else DITTO if is_ditto(text, typed) else text


def framed(cell: Cell | None) -> tuple[Line, ...]:
    """The cell's lines, where a decoder may read them again."""
    return cell.lines if cell and any(line.frames for line in cell.lines) else ()


def _as_typed(cell: Cell) -> Cell:
    """The cell with its lines typed: a file records a correction on the cell alone."""
    if any(line.typed for line in cell.lines):
        return cell
    return replace(cell, lines=tuple(replace(line, frames=(), typed=True) for line in cell.lines))


def rows_of(table: Table) -> list[Row]:
    width = max((cell.column for cell in table.cells), default=-1) + 1
    rows: dict[int, list[Cell | None]] = defaultdict(lambda: [None] * width)
    for cell in table.cells:
        rows[cell.row][cell.column] = _as_typed(cell) if cell.corrected else cell
    return [
        Row(index, tuple([text_of(cell) if cell else "" for cell in cells]), tuple(cells))
        for index, cells in sorted(rows.items())
    ]
