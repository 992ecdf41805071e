"""Making one row of a band across a table: how an entry is added, split, joined or struck out.

The row takes the lines of writing inside the band, however the reader had cut them into rows. So its
cells have the same outlines under any reader, and what is typed into them keeps its place.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from records.domain.cells import Box, Cell, CellKind, Line, OpeningCells, Outline, Side, Table, bounds
from records.domain.marks import Mark, Understood
from records.domain.repairs.geometry import (
    box_of,
    centre,
    corners,
    holding,
    is_outlined,
    row_edges,
    rows_of,
    with_rows,
    writing_in,
    y_at,
)

SAME_TABLE = 0.5  # of the narrower one's width, that a band and a table share
# In heights of the row that a band cuts:
GRAZED = 0.2  # the band takes no writing and less than this, so the row stays whole
LEAST_BLANK = 0.5  # a blank remainder that is lower is dropped


@dataclass(frozen=True, slots=True)
class Band:
    top: Outline = ()  # from left to right
    bottom: Outline = ()
    # Where the source has no geometry:
    table: int = 0
    first_row: int = 0
    last_row: int = 0

    @property
    def outline(self) -> Outline:
        return (*self.top, *reversed(self.bottom))

    @property
    def box(self) -> Box:
        return bounds(self.outline)


def band_over(cells: OpeningCells, table: int, first_row: int, last_row: int) -> Band:
    """The band that these rows fill."""
    if not is_outlined(cells.tables[table]):
        return Band(table=table, first_row=first_row, last_row=last_row)
    rows = [row for number, row in rows_of(cells.tables[table]).items() if first_row <= number <= last_row]
    return Band(row_edges(rows[0])[0], row_edges(rows[-1])[1]) if rows else Band(table=len(cells.tables))


def edge_through(table: Table, x: int, y: int) -> Outline:
    """An edge through a point, that runs as the nearest row does."""
    edges = [edge for row in rows_of(table).values() for edge in row_edges(row)]
    nearest = min(edges, key=lambda edge: abs(y_at(edge, x) - y))
    shift = y - y_at(nearest, x)
    return tuple((along, level + shift) for along, level in nearest)


def table_under(cells: OpeningCells, box: Box) -> int | None:
    """The table that a box lies on, or else the nearest one above or below it."""
    found = []
    for index, table in enumerate(cells.tables):
        if is_outlined(table):
            left, top, right, bottom = box_of(table.cells)
            shared = min(right, box[2]) - max(left, box[0])
            if shared > SAME_TABLE * min(right - left, box[2] - box[0]):
                found.append(
                    (
                        max(0, top - box[3], box[1] - bottom),
                        -min(bottom, box[3]) + max(top, box[1]),
                        -shared,
                        index,
                    )
                )
    return min(found)[-1] if found else None


def with_band(
    cells: OpeningCells, band: Band, entry: bool, understood: Understood | None = None
) -> tuple[OpeningCells, tuple[int, int]] | None:
    """The cells with the band as one marked row, and that row's table and number. None if it has no place.

    With no `understood`, the row keeps that of an entry which began where it begins.
    """
    if not band.top:
        if band.table >= len(cells.tables) or is_outlined(cells.tables[band.table]):
            return None
        index, made = band.table, _by_numbers(cells.tables[band.table], band, entry, understood)
    elif (under := table_under(cells, band.box)) is not None:
        index, made = under, _by_outlines(cells.tables[under], band, entry, understood)
    elif entry and not any(table.cells and not is_outlined(table) for table in cells.tables):
        index, made = len(cells.tables), (_new_table(cells, band, Mark(True, understood or Understood())), 0)
    else:
        return None
    if made is None:
        return None
    table, row = made
    return replace(cells, tables=(*cells.tables[:index], table, *cells.tables[index + 1 :]), remark=""), (
        index,
        row,
    )


def _new_table(cells: OpeningCells, band: Band, mark: Mark) -> Table:
    outline = corners(band.outline)[:]
    side = Side.LEFT if band.box[0] < 0.4 * cells.width else Side.RIGHT
    return Table(side, (Cell(0, 0, CellKind.EMPTY, outline=outline, mark=mark),), outline)


def _mark(first: Cell | None, entry: bool, understood: Understood | None) -> Mark:
    kept = first.mark.understood if entry and first and first.mark else Understood()
    return Mark(entry, kept if understood is None else understood)


def _by_numbers(
    table: Table, band: Band, entry: bool, understood: Understood | None
) -> tuple[Table, int] | None:
    """The other rows keep their numbers, since those are all that anchors a correction here."""
    inside = [cell for cell in table.cells if band.first_row <= cell.row <= band.last_row]
    if not inside:
        return None
    mark = _mark(inside[0], entry, understood)
    row = [
        _gathered(
            Cell(band.first_row, column, CellKind.EMPTY, mark=mark),
            [(cell, writing_in(cell)) for cell in inside if cell.column == column],
        )
        for column in range(table.column_count)
    ]
    before = [_ending_at(cell, band.first_row) for cell in table.cells if cell.row < band.first_row]
    after = [cell for cell in table.cells if cell.row > band.last_row]
    return replace(table, cells=(*before, *row, *after)), band.first_row


def _by_outlines(table: Table, band: Band, entry: bool, understood: Understood | None) -> tuple[Table, int]:
    before: list[list[Cell]] = []
    after: list[list[Cell]] = []
    taken: list[tuple[Cell, list[Line]]] = []
    first = None
    _, top, _, bottom = band.box
    for row in rows_of(table).values():
        ys = [y for cell in row for _, y in cell.outline]
        if max(ys) <= top or min(ys) >= bottom:  # as most are, so it is kept quick
            (before if max(ys) <= top else after).append(row)
            continue
        above, below, height = _room(row, band)
        if above >= height or below >= height:
            (before if above > below else after).append(row)
            continue
        parts = [_parted(cell, band) for cell in row]
        if not any(inside for _, inside, _ in parts) and max(above, below) > (1 - GRAZED) * height:
            (before if above > below else after).append(row)
            continue
        upper, inner, lower = zip(*parts, strict=True)
        if any(upper) or above > LEAST_BLANK * height:
            before.append([_above(cell, lines, band.top) for cell, lines in zip(row, upper, strict=True)])
        elif not taken:
            first = row[0]
        taken += zip(row, inner, strict=True)
        if any(lower) or below > LEAST_BLANK * height:
            after.append([_below(cell, lines, band.bottom) for cell, lines in zip(row, lower, strict=True)])
    mark = _mark(first, entry, understood)
    own = [
        _gathered(
            Cell(0, column, CellKind.EMPTY, outline=outline, mark=mark),
            [part for part in taken if part[0].column == column],
        )
        for column, outline in _outlines(table, band).items()
    ]
    before = [
        [_ending_at(cell, row[0].row + len(before) - at) for cell in row] for at, row in enumerate(before)
    ]
    return with_rows(table, [*before, own, *after]), len(before)


def _room(row: Sequence[Cell], band: Band) -> tuple[float, float, float]:
    """How far the row reaches above the band and below it, and its height."""
    top, bottom = row_edges(row)
    xs = [centre(cell.outline)[0] for cell in row]
    tops, bottoms, band_tops, band_bottoms = (
        fmean(y_at(edge, x) for x in xs) for edge in (top, bottom, band.top, band.bottom)
    )
    return band_tops - tops, bottoms - band_bottoms, bottoms - tops


def _parted(cell: Cell, band: Band) -> tuple[list[Line], list[Line], list[Line]]:
    """The cell's lines above the band, inside it and below it."""
    parts: tuple[list[Line], list[Line], list[Line]] = [], [], []
    top, bottom = row_edges([cell])
    for line in writing_in(cell):
        x, y = centre(line.outline)
        _, upper, _, lower = bounds(line.outline)
        # Writing that strays is still its own cell's.
        margin = GRAZED * min(y_at(bottom, x) - y_at(top, x), lower - upper)
        y = min(max(y, y_at(top, x) + margin), y_at(bottom, x) - margin)
        parts[(y >= y_at(band.top, x)) + (y >= y_at(band.bottom, x))].append(line)
    return parts


def _kept(cell: Cell, lines: Sequence[Line]) -> Cell:
    return cell if len(lines) == len(writing_in(cell)) else holding(cell, lines)


def _above(cell: Cell, lines: Sequence[Line], edge: Outline) -> Cell:
    left, right, *ends = corners(cell.outline)
    ends = [(x, max(y_at(edge, x), left[1] + 1)) for x, _ in ends]
    return replace(_kept(cell, lines), outline=(left, right, *ends), row_span=1)


def _below(cell: Cell, lines: Sequence[Line], edge: Outline) -> Cell:
    *starts, right, left = corners(cell.outline)
    starts = [(x, min(y_at(edge, x), left[1] - 1)) for x, _ in starts]
    mark = cell.mark and Mark(cell.mark.entry)  # what was understood was of the person above
    return replace(_kept(cell, lines), outline=(*starts, right, left), mark=mark)


def _ending_at(cell: Cell, row: int) -> Cell:
    return cell if cell.row + cell.row_span <= row else replace(cell, row_span=row - cell.row)


def _outlines(table: Table, band: Band) -> dict[int, Outline]:
    """The band's part of each column."""
    outlines: dict[int, Outline] = {}
    for column in sorted({cell.column for cell in table.cells}):
        cells = [cell for cell in table.cells if cell.column == column]
        own = [corners(cell.outline) for cell in [cell for cell in cells if cell.column_span == 1] or cells]
        x = own[0].top_left[0]
        top, bottom = y_at(band.top, x), y_at(band.bottom, x)
        upper = min(own, key=lambda cell: abs(cell.top_left[1] - top))
        lower = min(own, key=lambda cell: abs(cell.bottom_left[1] - bottom))
        outlines[column] = (
            *((x, y_at(band.top, x)) for x, _ in upper[:2]),
            *((x, y_at(band.bottom, x)) for x, _ in lower[2:]),
        )
    return outlines


def _gathered(empty: Cell, parts: Sequence[tuple[Cell, list[Line]]]) -> Cell:
    """One cell with the lines that were taken from several."""
    written = [(cell, lines) for cell, lines in parts if lines]
    if not written:  # it may have been typed as blank, or have ink that nobody transcribed
        written = [
            (cell, list[Line]())
            for cell, _ in parts
            if not cell.lines
            and (cell.corrected or cell.kind is not CellKind.EMPTY)
            and cell.kind is not CellKind.DITTO
        ][:1]
    if len(written) == 1 and len(written[0][1]) == len(writing_in(source := written[0][0])):
        # Lines keep the outlines that they were given, so that they stay put in a taller cell.
        lines = tuple(written[0][1]) if source.lines else ()
        return replace(
            empty, kind=source.kind, lines=lines, corrected=source.corrected, confirmed=source.confirmed
        )
    return holding(empty, [line for _, lines in written for line in lines])
