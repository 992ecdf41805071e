"""The edges of cells, rows and columns on a scan, where no page lies quite level."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from records.domain.cells import DITTO, Box, Cell, CellKind, Line, Outline, Point, Table, bounds

EDGE_POINTS = 5  # enough to follow a curled page from top to bottom


class Corners(NamedTuple):
    top_left: Point
    top_right: Point
    bottom_right: Point
    bottom_left: Point


@lru_cache(maxsize=4096)  # each repair of a page asks for those of all its cells
def corners(outline: Outline) -> Corners:
    """The four corners of an outline, whichever way round it was drawn."""
    return Corners(
        min(outline, key=sum),
        max(outline, key=lambda point: point[0] - point[1]),
        max(outline, key=sum),
        min(outline, key=lambda point: point[0] - point[1]),
    )


def y_at(edge: Outline, x: float) -> int:
    """The height of an edge that runs from left to right."""
    after = bisect(edge, x, key=itemgetter(0))
    if not 0 < after < len(edge):
        return edge[max(after - 1, 0)][1]
    (x0, y0), (x1, y1) = edge[after - 1 : after + 1]
    return round(y0 + (y1 - y0) * (x - x0) / (x1 - x0))


def x_at(edge: Outline, y: float) -> int:
    """Where an edge that runs from top to bottom is."""
    return y_at(tuple(point[::-1] for point in edge), y)


def centre(outline: Outline) -> tuple[float, float]:
    left, top, right, bottom = bounds(outline)
    return (left + right) / 2, (top + bottom) / 2


def rectangle(box: Box) -> Outline:
    left, top, right, bottom = box
    return (left, top), (right, top), (right, bottom), (left, bottom)


def overlap(one: Box, other: Box) -> tuple[float, float]:
    """The shared part of the larger box and of the smaller, each along the axis where it is less."""
    of_larger = of_smaller = 1.0
    for start, end in ((0, 2), (1, 3)):
        shared = min(one[end], other[end]) - max(one[start], other[start])
        if shared <= 0:
            return 0.0, 0.0
        smaller, larger = sorted((one[end] - one[start], other[end] - other[start]))
        of_larger, of_smaller = min(of_larger, shared / larger), min(of_smaller, shared / smaller)
    return of_larger, of_smaller


def is_outlined(table: Table) -> bool:
    return bool(table.cells) and all(cell.outline for cell in table.cells)


def box_of(cells: Iterable[Cell]) -> Box:
    return bounds(tuple(point for cell in cells for point in cell.outline))


def rows_of(table: Table) -> dict[int, list[Cell]]:
    rows = defaultdict(list)
    for cell in sorted(table.cells, key=lambda cell: (cell.row, cell.column)):
        rows[cell.row].append(cell)
    return dict(rows)


def row_edges(row: Sequence[Cell]) -> tuple[Outline, Outline]:
    """The top and the bottom of a row."""
    own = [corners(cell.outline) for cell in [cell for cell in row if cell.row_span == 1] or row]
    top = {point for cell in own for point in (cell.top_left, cell.top_right)}
    bottom = {point for cell in own for point in (cell.bottom_left, cell.bottom_right)}
    return tuple(sorted(top)), tuple(sorted(bottom))


def column_edges(table: Table) -> list[Outline]:
    """From left to right, the outer two included."""
    points: dict[int, set[Point]] = defaultdict(set)
    for cell in table.cells:
        own = corners(cell.outline)
        points[cell.column] |= {own.top_left, own.bottom_left}
        points[cell.column + cell.column_span] |= {own.top_right, own.bottom_right}
    edges = []
    for _, found in sorted(points.items()):
        downwards = sorted(found, key=lambda point: point[::-1])
        kept = np.unique(np.linspace(0, len(downwards) - 1, EDGE_POINTS).round().astype(int))
        edges.append(tuple(downwards[index] for index in kept))
    return edges


def holding(cell: Cell, lines: Sequence[Line]) -> Cell:
    """The cell with these lines in it."""
    if not lines:
        kind = CellKind.EMPTY
    elif all(line.text == DITTO for line in lines):
        kind = CellKind.DITTO
    else:
        kind = CellKind.LINE if len(lines) == 1 else CellKind.LINES
    typed = any(line.typed for line in lines)
    return replace(cell, kind=kind, lines=tuple(lines), corrected=typed, confirmed=())


def writing_in(cell: Cell) -> list[Line]:
    """The cell's lines, made to stand without it: each has an outline, and says if it was typed."""
    lines = list(cell.lines) or [Line(DITTO)] * (cell.kind is CellKind.DITTO)
    if cell.corrected and not any(line.typed for line in lines):  # a file says it of the cell alone
        lines = [replace(line, typed=True, frames=()) for line in lines]
    if not cell.outline:
        return lines
    left, top, right, bottom = bounds(cell.outline)
    steps = np.linspace(top, bottom, len(lines) + 1).round().astype(int).tolist()
    return [
        line if line.outline else replace(line, outline=rectangle((left, steps[at], right, steps[at + 1])))
        for at, line in enumerate(lines)
    ]


def with_rows(table: Table, rows: Iterable[Sequence[Cell]]) -> Table:
    """The table with these rows, numbered anew."""
    cells = tuple(
        cell if cell.row == number else replace(cell, row=number)
        for number, row in enumerate(rows)
        for cell in row
    )
    ends = tuple(p for cell in cells if cell.row in (0, cells[-1].row) for p in cell.outline)
    return replace(table, cells=cells, outline=corners(ends)[:])
