"""Groups the text lines of a table's columns into rows."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment

from extraction.pipeline.layout.regions import TextLine

# In line pitches:
REACH = 0.62  # from where a line was expected to where it may be
OFFSETS = np.linspace(-0.7, 0.7, 29)  # at which a column may sit
ASTRAY = 0.45
LEVEL = 1.0  # so many lines' worth of belief that a column sits level
SQUEEZED = 0.7  # a line this close to a row's own is written into the same cell
BLANK = 1.6  # a wider gap between two rows is nobody's
RULED = 0.5  # belief in an edge


@dataclass
class Row:
    cells: dict[int, list[TextLine]] = field(default_factory=dict)  # by column

    @property
    def lines(self) -> list[TextLine]:
        return [line for lines in self.cells.values() for line in lines]

    @property
    def y(self) -> float:
        lines = self.lines
        return float(np.average([s.y for s in lines], weights=[s.length**0.5 for s in lines]))

    def y_at(self, x: float) -> float:
        """Estimate the row's height at x, mostly from nearby cells, since an unruled line drifts."""
        lines = [lines[0] for lines in self.cells.values()]
        weights = [line.length**0.5 / (20 + max(line.left - x, x - line.right, 0)) for line in lines]
        return sum(line.y_at(x) * weight for line, weight in zip(lines, weights, strict=True)) / sum(weights)


def line_up(columns: list[list[TextLine]], row_edge: np.ndarray, pitch: float) -> list[Row]:
    """Make one row of each line of writing, following it outwards from the fullest column."""
    fullest = max(range(len(columns)), key=lambda column: sum(line.length for line in columns[column]))
    rows: list[Row] = []
    for column in sorted(range(len(columns)), key=lambda column: abs(column - fullest)):
        if columns[column]:
            rows += _place(columns[column], column, rows, row_edge, pitch)
    return sorted(rows, key=lambda row: row.y)


def _place(
    lines: list[TextLine], column: int, rows: list[Row], row_edge: np.ndarray, pitch: float
) -> list[Row]:
    """Add a column's lines to the rows, and return new rows for those that fit none."""
    if not rows:
        return [Row({column: [line]}) for line in lines]
    x = float(np.median([line.x for line in lines]))
    expected = np.array([row.y_at(x) for row in rows])
    found = np.array([line.y for line in lines])
    off = (found[:, None] - expected) / pitch
    off -= _column_offset(off)
    cost = np.abs(off)
    for i, j in np.argwhere(cost < SQUEEZED).tolist():
        cost[i, j] *= 1 + 0.5 * _edge_between(row_edge, lines[i].x, found[i], expected[j])
    matched = dict(zip(*linear_sum_assignment(np.minimum(cost, REACH) ** 2), strict=True))
    new = []
    for i in sorted(range(len(lines)), key=lambda i: cost[i].min()):
        if i in matched and cost[i, matched[i]] < REACH:
            rows[matched[i]].cells.setdefault(column, []).insert(0, lines[i])
        elif cost[i].min() < SQUEEZED:
            rows[cost[i].argmin()].cells.setdefault(column, []).append(lines[i])
        else:
            new.append(Row({column: [lines[i]]}))
    return new


def _column_offset(off: np.ndarray) -> float:
    """Estimate how far a whole column sits below the others, from its lines' distances to each row.

    Halfway between two rows, the nearest is a toss-up: the table's ends and its uneven steps decide.
    """
    misfits = np.minimum(np.abs(off[None] - OFFSETS[:, None, None]).min(axis=2), ASTRAY) ** 2
    return float(OFFSETS[(misfits.sum(axis=1) + LEVEL * OFFSETS**2).argmin()])


def _edge_between(row_edge: np.ndarray, x: float, y1: float, y2: float) -> float:
    top, bottom = sorted((round(y1), round(y2)))
    return float(
        row_edge[max(top + 1, 0) : bottom, min(max(round(x), 0), row_edge.shape[1] - 1)].max(initial=0)
    )


def parting(top: float, bottom: float, edges: list[float], row_edge: np.ndarray) -> tuple[float, float]:
    """Find the likeliest height of a row edge between two heights, and the belief in it."""
    first = max(round(top), 0)
    between = row_edge[first : max(round(bottom), 0) + 1, max(round(edges[0]), 0) : round(edges[-1])]
    if not between.size:
        return (top + bottom) / 2, 0.0
    return first + float(between.mean(axis=1).argmax()), float(between.max(axis=0).mean())


def row_limits(
    rows: list[Row], edges: list[float], row_edge: np.ndarray, pitch: float, top: float, bottom: float
) -> list[tuple[float, float]]:
    """Find each row's top and bottom: at its edges where they show, or else close round its writing."""
    spans = [(min(line.y for line in row.lines), max(line.y for line in row.lines)) for row in rows]
    gaps = zip(
        [top - pitch / 2, *(last for _, last in spans)], [*(first for first, _ in spans), bottom], strict=True
    )
    limits = []
    for above, below in gaps:
        if below - above <= BLANK * pitch:
            y, belief = parting(above, below, edges, row_edge)
            limits.append((y if belief > RULED else (above + below) / 2,) * 2)
        else:
            end, ends = parting(above, below, edges, row_edge)
            start, starts = parting(below - BLANK * pitch, below, edges, row_edge)
            near, nears = parting(above, above + BLANK * pitch, edges, row_edge)
            start = start if starts > RULED else below - 0.6 * pitch
            end = near if nears > RULED else end if ends > RULED else above + 0.6 * pitch
            limits.append((min(end, start), start))
    return [(upper[1], max(lower[0], upper[1] + 1)) for upper, lower in pairwise(limits)]
