"""Giving a table the column edges that a person drew, and finding them on other pages of the form."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import fmean

import numpy as np

from records.domain.cells import Cell, CellKind, Line, Outline, Table, bounds
from records.domain.repairs.geometry import (
    box_of,
    centre,
    column_edges,
    corners,
    holding,
    rectangle,
    row_edges,
    rows_of,
    with_rows,
    writing_in,
    x_at,
    y_at,
)

# In widths of the table:
SAME_EDGE = 0.005  # a cell whose edges are this near to the drawn ones is left as it is
SAME_RULE = 0.015  # one rule of a form, on two pages
SAME_WIDTH = 0.15  # of two pages of one form
SAME_FORM = 0.7  # of the inner edges of either page, that the other has too
SAME_LINE = 0.4  # in heights of a line


def positions(edges: Sequence[Outline]) -> list[int]:
    """Where each edge is, halfway down the table."""
    middle = centre(tuple(point for edge in edges for point in edge))[1]
    return [x_at(edge, middle) for edge in edges]


def edges_at(table: Table, xs: Sequence[int]) -> tuple[Outline, ...]:
    """Edges at these positions, each running as the table's nearest one does."""
    own = column_edges(table)
    at = positions(own)
    nearest = [min(range(len(own)), key=lambda index: abs(at[index] - x)) for x in xs]
    return tuple(
        tuple((along + x - at[index], level) for along, level in own[index])
        for x, index in zip(xs, nearest, strict=True)
    )


def with_edges(table: Table, edges: Sequence[Outline]) -> tuple[Table, set[tuple[int, int]]]:
    """The table with these column edges, and the row and column of each cell that is new.

    A line that a new edge crosses is parted between its words, by where each is likely to stand.
    """
    left, _, right, _ = box_of(table.cells)
    slack = SAME_EDGE * (right - left)
    rows, changed = [], set()
    for number, row in enumerate(rows_of(table).values()):
        top, bottom = row_edges(row)
        xs = [x_at(edge, centre((*top, *bottom))[1]) for edge in edges]
        kept = {}
        for cell in row:
            for column, span in enumerate(pairwise(xs)):
                if all(abs(drawn - own) <= slack for drawn, own in zip(span, _span(cell), strict=True)):
                    kept[column] = cell
        moved = [cell for cell in row if not any(cell is other for other in kept.values())]
        pieces = [piece for cell in moved for piece in _pieces(cell, xs)]
        cells = []
        for column, (start, end) in enumerate(pairwise(xs)):
            own = [line for at, line in pieces if at == column]
            if column in kept:
                cell = replace(kept[column], column=column, column_span=1)
                cells.append(holding(cell, _joined([*writing_in(cell), *own])) if own else cell)
                continue
            outline = (
                *((x, y_at(top, x)) for x in (start, end)),
                *((x, y_at(bottom, x)) for x in (end, start)),
            )
            cells.append(
                holding(Cell(number, column, CellKind.EMPTY, outline=outline, mark=row[0].mark), _joined(own))
            )
            changed.add((number, column))
        rows.append(cells)
    return with_rows(table, rows), changed


def _span(cell: Cell) -> tuple[float, float]:
    own = corners(cell.outline)
    return (own.top_left[0] + own.bottom_left[0]) / 2, (own.top_right[0] + own.bottom_right[0]) / 2


def _pieces(cell: Cell, xs: Sequence[int]) -> list[tuple[int, Line]]:
    """The cell's writing, by the column that it now stands in. What is beyond an outer edge is not lost."""
    pieces = []
    for line in writing_in(cell):
        left, top, right, bottom = bounds(line.outline)
        step = (right - left) / max(len(line.text), 1)

        def column(word: re.Match[str], left: int = left, step: float = step) -> int:
            return bisect(xs[1:-1], left + step * fmean(word.span()))

        parts = [(at, list(words)) for at, words in groupby(re.finditer(r"\S+", line.text), column)]
        for at, words in parts:
            start, end = words[0].start(), words[-1].end()
            outline = rectangle((round(left + step * start), top, round(left + step * end), bottom))
            part = replace(line, text=line.text[start:end], outline=outline, frames=())
            pieces.append((at, line if len(parts) == 1 else part))
    return pieces


def _joined(lines: Sequence[Line]) -> list[Line]:
    """From the top, with the pieces of each line of writing put together."""
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: centre(line.outline)[1]):
        _, top, _, bottom = bounds(line.outline)
        if groups and (top + bottom) / 2 - centre(groups[-1][0].outline)[1] < SAME_LINE * (bottom - top):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [
        group[0]
        if len(group) == 1
        else Line(
            " ".join(line.text for line in sorted(group, key=lambda line: centre(line.outline))),
            min(line.confidence for line in group),
            rectangle(bounds(tuple(point for line in group for point in line.outline))),
            typed=all(line.typed for line in group),
        )
        for group in groups
    ]


def on_same_form(source: Table, drawn: Sequence[int], other: Table) -> list[int] | None:
    """Where the edges that were `drawn` on `source` are on another page.

    None if that is ruled otherwise, or has those edges already.
    """
    read, own = positions(column_edges(source)), positions(column_edges(other))
    width, own_width = read[-1] - read[0], own[-1] - own[0]
    if source.side != other.side or not width or abs(own_width - width) > SAME_WIDTH * width:
        return None

    def scaled(x: int) -> float:
        return own[0] + (x - read[0]) * own_width / width

    def twin(x: float, slack: float = SAME_RULE) -> int | None:
        nearest = min(own, key=lambda edge: abs(edge - x))
        return nearest if abs(nearest - x) <= slack * own_width else None

    def agreement(xs: Sequence[int]) -> float:
        found = {twin(scaled(x)) for x in xs[1:-1]} - {None}
        return len(found) / max(len(xs) - 2, len(own) - 2, 1)

    if max(agreement(read), agreement(drawn)) < SAME_FORM:
        return None
    # The rules that both pages have show how far this one is stretched, here and there.
    shared = {x: there for x in drawn if x in read and (there := twin(scaled(x))) is not None}
    shifts = [there - scaled(x) for x, there in shared.items()]
    placed = [scaled(x) + (float(np.interp(x, list(shared), shifts)) if shared else 0) for x in drawn]
    slack = [
        SAME_EDGE if x not in read and any(abs(x - was) <= SAME_RULE * width for was in read) else SAME_RULE
        for x in drawn
    ]
    xs = sorted({twin(x, near) or round(x) for x, near in zip(placed, slack, strict=True)})
    return xs if xs != own and len(xs) == len(drawn) else None
