"""Compares tables, rows and columns with the annotated ones: the paper's Tables 5 to 7 and its section 4."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from extraction.pipeline.inputs.formats.pagexml.annotation import Annotation
from records.domain.cells import Box, Cell, OpeningCells, Outline, Side, Table, bounds

MATCH = 0.5  # intersection over union, as in the paper
# Shares of the image's width or height:
SPANS_OPENING = 0.55
WIDEST_SPACER = 0.06
GUTTER_RANGE = (0.35, 0.65)
TALLEST_HEADING = 0.35  # a taller region without cells is a table that was left blank


@dataclass(frozen=True, slots=True)
class Counts:
    right: int = 0
    false: int = 0
    missed: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.right + other.right, self.false + other.false, self.missed + other.missed)

    @property
    def support(self) -> int:
        return self.right + self.missed

    @property
    def accuracy(self) -> float | None:
        return share(self.right, self.support + self.false)

    @property
    def recall(self) -> float | None:
        return share(self.right, self.support)

    @property
    def precision(self) -> float | None:
        return share(self.right, self.right + self.false)

    @property
    def f1(self) -> float | None:
        return share(2 * self.right, 2 * self.right + self.false + self.missed)


@dataclass(frozen=True, slots=True)
class Matching:
    right: tuple[Box, ...]
    false: tuple[Box, ...]
    missed: tuple[Box, ...]

    @property
    def counts(self) -> Counts:
        return Counts(len(self.right), len(self.false), len(self.missed))


@dataclass(frozen=True, slots=True)
class Structure:
    tables: Matching
    rows: Matching
    columns: Matching
    verdict: str  # on the whole layout: one of VERDICTS
    spacers: int


VERDICTS = ("right", "one column off", "more columns off", "a table missing", "a table too many")


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def compare(annotation: Annotation, found: OpeningCells, key_points: Outline = ()) -> Structure:
    truth, spacers = tables_by_page(annotation.cells, key_points or found.key_points)
    areas = [bounds(area) for area in annotation.heading_areas]
    areas = [area for area in areas if area[3] - area[1] < TALLEST_HEADING * annotation.cells.height]
    tables = [_below_headings(table, areas) for table in tables_by_page(found, found.key_points)[0]]
    tables = [table for table in tables if table.cells]

    def matching(field: str) -> Matching:
        return match(*([box for table in side for box in boxes(table, field)] for side in (truth, tables)))

    return Structure(matching("table"), matching("row"), matching("column"), _verdict(truth, tables), spacers)


def match(truth: Sequence[Box], found: Sequence[Box]) -> Matching:
    """Pair true and found boxes one to one, the closest first."""
    overlap = np.array([[iou(a, b) for b in found] for a in truth]).reshape(len(truth), len(found))
    pairs = {}
    while overlap.size and overlap.max() > MATCH:
        row, column = divmod(int(overlap.argmax()), len(found))
        pairs[row] = column
        overlap[row, :] = overlap[:, column] = 0
    return Matching(
        right=tuple(found[column] for column in pairs.values()),
        false=tuple(box for column, box in enumerate(found) if column not in pairs.values()),
        missed=tuple(box for row, box in enumerate(truth) if row not in pairs),
    )


def iou(a: Box, b: Box) -> float:
    both = max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))
    return both / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - both or 1)


def boxes(table: Table, field: str) -> list[Box]:
    """The upright box round each row, each column, or the whole table, as the paper's scripts take it."""
    return [around(cells) for cells in _groups(table.cells, field)]


def around(cells: Iterable[Cell]) -> Box:
    return bounds(tuple(point for cell in cells for point in cell.outline))


def tables_by_page(opening: OpeningCells, key_points: Outline) -> tuple[list[Table], int]:
    """Cut tables at the gutter, as Muutto gives them, and count the spacers that were left out.

    Some annotators outline the gutter itself as a column of one tall, empty cell.
    """
    tables, spacers = [], 0
    for table in opening.tables:
        columns = _groups([cell for cell in table.cells if cell.outline], "column")
        if not columns:
            continue
        left, _, right, _ = around(cell for column in columns for cell in column)
        if right - left < SPANS_OPENING * opening.width or opening.width < opening.height:
            tables.append(replace(table, cells=tuple(cell for column in columns for cell in column)))
            continue
        spacer = next((column for column in columns if _is_spacer(column, table, opening.width)), None)
        spacers += spacer is not None
        marked = (key_points[1][0] + key_points[4][0]) / 2 if key_points else opening.width / 2
        gutter = _middle(spacer) if spacer else marked
        for side in Side:
            own = [c for c in columns if c is not spacer and (_middle(c) < gutter) == (side == Side.LEFT)]
            tables += [Table(side, tuple(cell for column in own for cell in column))] if own else []
    return sorted(tables, key=lambda table: (table.side or "", around(table.cells)[1])), spacers


def _groups(cells: Iterable[Cell], field: str) -> list[list[Cell]]:
    def key(cell: Cell) -> int:
        return 0 if field == "table" else getattr(cell, field)

    return [list(group) for _, group in groupby(sorted(cells, key=key), key)]


def _middle(column: list[Cell]) -> float:
    left, _, right, _ = around(column)
    return (left + right) / 2


def _is_spacer(column: list[Cell], table: Table, width: int) -> bool:
    left, _, right, _ = around(column)
    return (
        2 * max(cell.row_span for cell in column) > table.row_count > 1
        and not any(cell.lines for cell in column)
        and right - left < WIDEST_SPACER * width
        and GUTTER_RANGE[0] < _middle(column) / width < GUTTER_RANGE[1]
    )


def _below_headings(table: Table, areas: list[Box]) -> Table:
    """Drop a table's column headings, which the paper's annotations and measures leave out."""
    kept = []
    for row in _groups(table.cells, "row"):
        left, top, right, bottom = around(row)
        x, y = (left + right) / 2, (top + bottom) / 2
        if not any(area[0] <= x < area[2] and area[1] <= y < area[3] for area in areas):
            kept += row
    return replace(table, cells=tuple(kept))


def _verdict(truth: list[Table], found: list[Table]) -> str:
    if len(found) != len(truth):
        return VERDICTS[3 if len(found) < len(truth) else 4]
    off = sum(
        abs(len(boxes(a, "column")) - len(boxes(b, "column"))) for a, b in zip(truth, found, strict=True)
    )
    return VERDICTS[min(off, 2)]
