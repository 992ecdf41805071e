"""Rejoins the two halves of a table that was cut at the gutter, row by row."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import median

from extraction.pipeline.interpretation.tables.sheets import Grid, Row
from records.domain.cells import DITTO, bounds

SKIP = 0.45  # the cost of leaving a row without a partner; a row's height of misfit costs 1
UNLIKE_WRITING, FREE_END = 0.4, 0.1  # without geometry: the cost of unlike rows, and the saving at an end
LEVEL = 0.8  # rows, within which two halves of equal length lie
BAND = 8  # how many rows the halves may be out of step
SHIFTS = (0.0, -0.2, 0.2, -0.4, 0.4)  # in rows: pages seldom lie level at the gutter

Pairs = list[tuple[Row | None, Row | None]]


def join(left: Grid, right: Grid) -> Grid:
    """`left` with the columns of `right` added. A row with no partner is kept, half blank."""
    same_image = left.opening == right.opening
    rows: list[Row] = []
    for one, other in _pairs(left.rows, right.rows, same_image):
        index = one.index if one else rows[-1].index if rows else 0
        one = one or Row(index, ("",) * left.width, (None,) * left.width)
        other = other or Row(index, ("",) * right.width, (None,) * right.width)
        rows.append(Row(index, one.texts + other.texts, one.cells + other.cells))
    return replace(
        left,
        rows=rows,
        across=True,
        headings=left.headings + right.headings,
        columns_read=left.columns_read + right.columns_read,
        tables=left.tables + (right.tables if same_image else (None,) * right.width),
    )


def _pairs(left: Sequence[Row], right: Sequence[Row], same_image: bool) -> Pairs:
    ys, other_ys = _middles(left, -1), _middles(right, 0)
    if len(ys) < len(left) or len(other_ys) < len(right) or len(left) < 2:
        if len(left) == len(right):
            return list(zip(left, right, strict=True))
        # A row with fresh writing on one half has it on the other; dittos go with dittos.
        fresh, other_fresh = _freshness(left), _freshness(right)
        return _align(
            left, right, lambda i, j: UNLIKE_WRITING * abs(fresh[i] - other_fresh[j]), free_ends=FREE_END
        )[1]
    height = max(1.0, median(b - a for a, b in itertools.pairwise(ys)))
    if len(left) == len(right):
        gaps = [(b - a) / height for a, b in zip(ys, other_ys, strict=True)]
        if max(gaps) - min(gaps) < 1 and (abs(median(gaps)) < LEVEL or not same_image):
            return list(zip(left, right, strict=True))
    start = 0.0 if same_image else (other_ys[0] - ys[0]) / height

    def shifted(shift: float) -> tuple[float, Pairs]:
        cost, pairs = _align(left, right, lambda i, j: abs((other_ys[j] - ys[i]) / height - start - shift))
        return cost + 2 * abs(shift), pairs

    return min(map(shifted, SHIFTS), key=lambda found: found[0])[1]


def _middles(rows: Sequence[Row], end: int) -> list[float]:
    """The height of each row at the gutter."""
    middles = []
    for row in rows:
        if cells := [cell for cell in row.cells if cell and cell.outline and cell.row_span == 1]:
            _, top, _, bottom = bounds(cells[end].outline)
            middles.append((top + bottom) / 2)
    return middles


def _freshness(rows: Sequence[Row]) -> list[float]:
    counts = [sum(text not in ("", DITTO) for text in row.texts) for row in rows]
    least, most = min(counts, default=0), max(counts, default=0)
    return [(count - least) / max(most - least, 1) for count in counts]


def _align(
    left: Sequence[Row], right: Sequence[Row], misfit: Callable[[int, int], float], free_ends: float = 0.0
) -> tuple[float, Pairs]:
    band = BAND + abs(len(left) - len(right))
    best: dict[tuple[int, int], tuple[float, int, int]] = {(0, 0): (0.0, 0, 0)}
    for i in range(len(left) + 1):
        for j in range(max(0, i - band), min(len(right), i + band) + 1):
            skip = SKIP - (free_ends if i == len(left) or j == len(right) else 0)
            options = [
                (best[before][0] + (misfit(*before) if down and across else skip), down, across)
                for down, across in ((1, 1), (1, 0), (0, 1))
                if (before := (i - down, j - across)) in best
            ]
            if options:
                best[i, j] = min(options)
    i, j = len(left), len(right)
    cost, pairs = best[i, j][0], []
    while i or j:
        _, down, across = best[i, j]
        pairs.append((left[i - 1] if down else None, right[j - 1] if across else None))
        i, j = i - down, j - across
    return cost, pairs[::-1]
