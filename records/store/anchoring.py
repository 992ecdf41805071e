"""Which cell a correction belongs to, in any reading of its opening."""

from collections.abc import Iterator

from rapidfuzz import fuzz

from records.domain.cells import Box, Cell, CellKind, OpeningCells, bounds
from records.domain.orientation import Orientation
from records.domain.repairs.geometry import overlap
from records.domain.repairs.repair import Kind
from records.domain.witnesses import RowNames
from records.models import Correction

CellAddress = tuple[int, int, int]  # table, row, column
HEADINGS = 999  # as a table's number: the opening's headings, one to a row

# Of the wider and of the taller of two boxes. Over a half, so that a cell which has been split
# in two, or merged with its neighbour, does not take a text that was meant for more or for less.
SAME_BOX_OVERLAP = 0.6
# A box drawn much tighter or looser is still the same cell if its reading has hardly changed.
SAME_READING = 85


def addressed(cells: OpeningCells) -> Iterator[tuple[CellAddress, Cell]]:
    for index, table in enumerate(cells.tables):
        for cell in table.cells:
            yield (index, cell.row, cell.column), cell
    for index, heading in enumerate(cells.headings):
        yield (HEADINGS, index, 0), Cell(index, 0, CellKind.LINE, (heading.line,), heading.line.outline)


def box_on(correction: Correction, cells: OpeningCells) -> Box | None:
    """The correction's box, with its scan made upright as it was for these cells."""
    size = cells.width, cells.height
    return correction.box and Orientation(correction.orientation).carry(
        correction.box, size, cells.orientation
    )


def locate(correction: Correction, cells: OpeningCells) -> CellAddress | None:
    """The cell whose text a correction gives."""
    best, best_overlap = None, 0.0
    box = box_on(correction, cells)
    for address, cell in addressed(cells):
        if box is None or not cell.outline:
            if address == correction.address and _reads_alike(cell, correction):
                return address
            continue
        if (address[0] == HEADINGS) != (correction.table == HEADINGS):  # a year may stand over an empty cell
            continue
        of_larger, of_smaller = overlap(box, bounds(cell.outline))
        if of_larger > best_overlap and (
            of_larger >= SAME_BOX_OVERLAP
            or (of_smaller >= SAME_BOX_OVERLAP and cell.text and _reads_alike(cell, correction))
        ):
            best, best_overlap = address, of_larger
    return best


def _reads_alike(cell: Cell, correction: Correction) -> bool:
    return (
        max(fuzz.ratio(cell.text, text) for text in (correction.read_text, correction.text)) >= SAME_READING
    )


def witnesses_of(correction: Correction, cells: OpeningCells) -> list[str]:
    """The names at and around a correction's place, in the cells as read."""
    of_nobody = correction.table == HEADINGS or correction.kind == Kind.COLUMNS
    return RowNames(cells).witnesses(box_on(correction, cells), None if of_nobody else correction.address[:2])


def is_witnessed(correction: Correction, cells: OpeningCells, names: RowNames) -> bool:
    """Whether these cells, whose `names` are given, have the same people at the correction's place."""
    if not correction.witnesses:
        return True
    return names.bear_out(
        correction.witnesses, box_on(correction, cells), correction.address[:2], correction.text
    )
