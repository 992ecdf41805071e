"""Finds the rows and columns of cells from their outlines."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy  # its parts load when they are first used

from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.formats.grids.outlines import corners
from records.domain.cells import Outline

IN_LINE = 0.4  # of the thinner cell: edges nearer than this are one rule
LEAST_CELLS = 6  # that share their edges, to be a table


class Position(NamedTuple):
    row: int
    column: int
    row_span: int
    column_span: int


def positions_of(outlines: Sequence[Outline]) -> list[Position]:
    points = np.array([corners(outline) for outline in outlines], float)
    top_left, bottom_left, _, top_right = points.transpose(1, 0, 2)
    rows = _bands(top_left, top_right, bottom_left, limits.MAX_ROWS, "rows")
    columns = _bands(
        top_left[:, ::-1], bottom_left[:, ::-1], top_right[:, ::-1], limits.MAX_COLUMNS, "columns"
    )
    return [Position(*map(int, each)) for each in zip(rows[0], columns[0], rows[1], columns[1], strict=True)]


def adjoining(outlines: Sequence[Outline]) -> list[list[int]]:
    """The groups of outlines that share their edges, as the cells of a table do."""
    groups, sharing = scipy.cluster.hierarchy.DisjointSet(range(len(outlines))), defaultdict(list)
    for index, points in enumerate(map(corners, outlines)):
        for edge in zip(points, points[1:] + points[:1], strict=True):
            sharing[frozenset(edge)].append(index)
            groups.merge(index, sharing[frozenset(edge)][0])
    return [sorted(group) for group in groups.subsets() if len(group) >= LEAST_CELLS]


def _bands(
    start: np.ndarray, end: np.ndarray, below: np.ndarray, most: int, name: str
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's row and span, given the ends of its top edge and the corner below the start.

    A row is followed from cell to cell, so it may bend. With x and y swapped, this gives the columns.
    """
    along = (end - start).sum(axis=0)
    slope = along[1] / along[0] if along[0] else 0
    first, last = start[:, 1] - slope * start[:, 0], end[:, 1] - slope * end[:, 0]
    heights = np.maximum(below[:, 1] - start[:, 1], 1)
    reached, thickness = np.full(most + 1, np.inf), np.zeros(most + 1)
    band, count = np.zeros(len(start), int), 0
    for cell in np.argsort(start[:, 0], kind="stable"):
        nearest = int(np.abs(reached - first[cell]).argmin())
        if abs(reached[nearest] - first[cell]) > IN_LINE * min(heights[cell], thickness[nearest]):
            nearest, count = count, count + 1
            limits.check_count(count, most, name, "a table")
        band[cell], reached[nearest], thickness[nearest] = nearest, last[cell], heights[cell]
    tops = np.bincount(band, first) / np.bincount(band)
    band, tops = tops.argsort().argsort()[band], np.sort(tops)
    rules = np.append(tops, tops[-1] + heights[band == count - 1].min())
    ends = np.searchsorted((rules[1:] + rules[:-1]) / 2, tops[band] + heights)
    return band, np.maximum(ends - band, 1)
