"""Keeps a page of running text as a table of one column, with a row for each line of writing.

Its lines are then corrected, repaired and exported as cells are.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from records.domain.cells import Box, Cell, CellKind, Heading, Line, OpeningCells, Side, Table, bounds

LONG_LINE = 5  # words
LEAST_BESIDE_TABLE = 3  # long lines: the facing page of a table may be a blank form
SAME_LEVEL = 0.5  # of a line's height
OVERHANG = 0.08  # of the image's width, by which a line may pass its middle and stay on one page
ACROSS = 0.25  # of the long lines: where more pass the middle, the image is one wide page


def is_free_text(table: Table) -> bool:
    return all(cell.column == 0 for cell in table.cells) and any(_is_long(cell.text) for cell in table.cells)


def with_free_text(opening: OpeningCells) -> OpeningCells:
    """The opening with a table for each page that has running text and no table."""
    taken = {table.side for table in opening.tables}
    if None in taken or any(_is_across(table.outline, opening.width) for table in opening.tables):
        return opening
    long = [heading.line for heading in opening.headings if _is_long(heading.line.text)]
    crossing = sum(_is_across(line.outline, opening.width) for line in long)
    one_page = not taken and crossing > ACROSS * len(long)
    pages: dict[Side | None, list[Heading]] = {}
    for heading in opening.headings:
        pages.setdefault(None if one_page else heading.side, []).append(heading)
    tables, rest = list(opening.tables), list(opening.headings)
    for side, headings in pages.items():
        rows = _rows([heading.line for heading in headings])
        if side not in taken and sum(map(_is_long, map(_text, rows))) >= (LEAST_BESIDE_TABLE if taken else 1):
            tables.append(_table(side, rows))
            rest = [heading for heading in rest if heading not in headings]
    if len(tables) == len(opening.tables):
        return opening
    tables.sort(key=lambda table: table.side == Side.RIGHT)
    return replace(opening, tables=tuple(tables), headings=tuple(rest), remark="")


def _is_long(text: str) -> bool:
    return len(text.split()) >= LONG_LINE


def _text(row: Sequence[Line]) -> str:
    return " ".join(line.text for line in row)


def _is_across(outline: Sequence[tuple[int, int]], width: int) -> bool:
    xs = [x for x, _ in outline]
    return bool(xs and width) and min(xs) < (0.5 - OVERHANG) * width and max(xs) > (0.5 + OVERHANG) * width


def _rows(lines: Sequence[Line]) -> list[list[Line]]:
    """From the top, or without outlines as listed. A date in the margin joins the line beside it."""
    if not all(line.outline for line in lines):
        return [[line] for line in lines]
    boxes = {line: bounds(line.outline) for line in lines}
    reach = SAME_LEVEL * median(bottom - top for _, top, _, bottom in boxes.values())
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: _level(boxes[line])):
        if rows and all(_is_beside(boxes[line], boxes[other], reach) for other in rows[-1]):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=boxes.__getitem__) for row in rows]


def _level(box: Box) -> float:
    return (box[1] + box[3]) / 2


def _is_beside(one: Box, other: Box, reach: float) -> bool:
    return abs(_level(one) - _level(other)) <= reach and min(one[2], other[2]) - max(one[0], other[0]) < reach


def _table(side: Side | None, rows: Sequence[Sequence[Line]]) -> Table:
    points = [tuple(point for line in row for point in line.outline) for row in rows]
    if not all(points):
        return Table(side, tuple(Cell(at, 0, CellKind.LINE, tuple(row)) for at, row in enumerate(rows)))
    left, top, right, bottom = bounds(tuple(point for own in points for point in own))

    def outline(top: int, bottom: int) -> tuple[tuple[int, int], ...]:
        return (left, top), (left, bottom), (right, bottom), (right, top)

    cells = (
        Cell(at, 0, CellKind.LINES if row[1:] else CellKind.LINE, tuple(row), outline(*bounds(own)[1::2]))
        for at, (row, own) in enumerate(zip(rows, points, strict=True))
    )
    return Table(side, tuple(cells), outline(top, bottom))
