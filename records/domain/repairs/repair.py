"""One repair as it is stored, and laying it over a reading of its opening."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

import msgspec

from records.domain.cells import Box, Cell, OpeningCells, Outline, Point, bounds
from records.domain.marks import Understood
from records.domain.repairs.bands import Band, band_over, table_under, with_band
from records.domain.repairs.columns import with_edges
from records.domain.repairs.geometry import holding, overlap, rectangle

Address = tuple[int, int, int]  # table, row, column

YEAR = re.compile(r"(?:1[789]|20)[0-9]{2}")
SAME_CELL = 0.8  # of its width and height, for a stored reading to be that cell's


class Kind(StrEnum):
    TEXT = "text"  # of one cell; all the others are repairs
    ADD = "add"
    SPLIT = "split"
    JOIN = "join"
    STRIKE = "strike"  # it is no entry
    EDIT = "edit"  # of a whole entry
    COLUMNS = "columns"


@dataclass(frozen=True, slots=True)
class Typed:
    """The text that was given to one cell of an edited entry."""

    address: Address
    box: Box | None
    read: str
    text: str


@dataclass(frozen=True, slots=True)
class Repair:
    bands: tuple[Band, ...] = ()  # each becomes a row: an entry has one on each page that it is written on
    edges: tuple[Outline, ...] = ()  # of all the columns of a table
    typed: tuple[Typed, ...] = ()
    understood: Understood | None = None
    changed: tuple[str, ...] = ()  # those of the understood values that are new
    read: tuple[Cell, ...] = ()  # the new cells, as a worker has read them since

    @property
    def box(self) -> Box | None:
        points = [
            point for outline in (*self.edges, *(band.outline for band in self.bands)) for point in outline
        ]
        return bounds(tuple(points)) if points else None

    def after(self, understood: Understood) -> "Repair":
        """The edit with only its own changes, over what has been understood of its entry since."""
        changes = {name: getattr(self.understood, name) for name in self.changed}
        return replace(self, understood=msgspec.structs.replace(understood, **changes))


def laid_over(cells: OpeningCells, kind: Kind, repair: Repair) -> tuple[OpeningCells, set[Address]] | None:
    """The repaired cells, and those of them that a reader should look at. None if the repair has no place."""
    if kind is Kind.COLUMNS:
        if repair.box is None or (index := table_under(cells, repair.box)) is None:
            return None
        table, changed = with_edges(cells.tables[index], repair.edges)
        cells = replace(cells, tables=(*cells.tables[:index], table, *cells.tables[index + 1 :]))
        unread = {
            (index, cell.row, cell.column)
            for cell in table.cells
            if (cell.row, cell.column) in changed and not cell.corrected
        }
        return _with_readings(cells, unread, repair.read), unread
    unread = set()
    for band in repair.bands:
        if not band.top and band.table < len(cells.tables):  # the scan may have come since
            band = band_over(cells, band.table, band.first_row, band.last_row)
        if (made := with_band(cells, band, kind is not Kind.STRIKE, repair.understood)) is None:
            return None
        cells, (index, row) = made
        if kind is Kind.ADD:
            own = (cell for cell in cells.tables[index].cells if cell.row == row)
            unread |= {(index, row, cell.column) for cell in own if not (cell.lines or cell.corrected)}
    return _with_readings(cells, unread, repair.read), unread


def _with_readings(cells: OpeningCells, wanted: set[Address], read: Iterable[Cell]) -> OpeningCells:
    boxes = [(bounds(cell.outline), cell) for cell in read]
    if not (boxes and wanted):
        return cells

    def filled(cell: Cell) -> Cell:
        own = bounds(cell.outline)
        found = next((other for box, other in boxes if overlap(box, own)[0] >= SAME_CELL), None)
        # The embargo goes by the years on the page, so a second reading must not lose one.
        if found is None or not set(YEAR.findall(cell.text)) <= set(YEAR.findall(found.text)):
            return cell
        return holding(cell, found.lines)

    tables = tuple(
        replace(
            table,
            cells=tuple(
                filled(cell) if (index, cell.row, cell.column) in wanted and cell.outline else cell
                for cell in table.cells
            ),
        )
        for index, table in enumerate(cells.tables)
    )
    return replace(cells, tables=tables)


def moved(repair: Repair, move: Callable[[Point], Point]) -> Repair:
    """The repair in the pixels of another picture of its page."""

    def outline(points: Outline) -> Outline:
        return tuple(map(move, points))

    def cell(read: Cell) -> Cell:
        lines = tuple(replace(line, outline=outline(line.outline)) for line in read.lines)
        return replace(read, outline=outline(read.outline), lines=lines)

    return replace(
        repair,
        bands=tuple(Band(outline(band.top), outline(band.bottom)) for band in repair.bands),
        edges=tuple(map(outline, repair.edges)),
        typed=tuple(replace(one, box=one.box and moved_box(one.box, move)) for one in repair.typed),
        read=tuple(map(cell, repair.read)),
    )


def moved_box(box: Box, move: Callable[[Point], Point]) -> Box:
    return bounds(tuple(map(move, rectangle(box))))
