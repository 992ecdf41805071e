"""Finds the tables in a page of bare text lines, by projection profiles of the lines' outlines."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.formats.grids.outlines import around
from records.domain.cells import DITTO, Cell, CellKind, Line, Side, Table, bounds

SLOPES = np.array(sorted(np.linspace(-0.06, 0.06, 49), key=abs))  # up to 3.4 degrees, the likeliest first
MOST_STEPS = 10_000  # of a profile
# In line heights:
STEP = 0.05
WIDE_GAP = 0.6
ROW_BLUR = 0.22
COLUMN_BLUR = 0.1
MARGIN = 0.1  # at each end of a line, where neighbours may overlap

VALLEY = 0.45  # a profile that falls to this share of the lower peak beside it parts two columns
GUTTER = 0.4, 0.6  # of the opening's width
FULL_ROW, LEAST_FULL_ROWS = 3, 2  # a table has so many lines side by side, so many times


def phrases_of(line: Line, words: Sequence[Line]) -> list[Line]:
    """A line cut at the wide gaps between its words, since it may run through several columns."""
    if len(words) < 2:
        return [line]
    boxes = np.array([bounds(word.outline) for word in words])
    wide = boxes[1:, 0] - boxes[:-1, 2] > WIDE_GAP * np.median(boxes[:, 3] - boxes[:, 1])
    cuts = [0, *np.flatnonzero(wide) + 1, len(words)]
    return [_joined(list(words[a:b]))[0] for a, b in pairwise(cuts)] if wide.any() else [line]


def tables_of(lines: Sequence[Line], opening_width: int | None) -> tuple[list[Table], list[Line]]:
    """The tables, and the lines that are in none. A single page has no `opening_width`."""
    rest = [line for line in lines if not line.outline]
    if not (lines := [line for line in lines if line.outline]):
        return [], rest
    boxes = np.array([bounds(line.outline) for line in lines], float)
    pages: dict[Side | None, np.ndarray] = {None: np.arange(len(lines))}
    if opening_width:
        left = boxes[:, ::2].mean(axis=1) < _gutter(boxes, opening_width)
        pages = {Side.LEFT: np.flatnonzero(left), Side.RIGHT: np.flatnonzero(~left)}
    tables = []
    for side, own in pages.items():
        table, titles = _table([lines[index] for index in own], boxes[own], side) if len(own) else (None, [])
        tables += [table] if table else []
        rest += titles
    return tables, rest


def _gutter(boxes: np.ndarray, width: int) -> float:
    """The middle of a wide gap near the middle of the opening."""
    xs = np.linspace(GUTTER[0] * width, GUTTER[1] * width, 200)
    crossing = ((boxes[:, :1] < xs) & (xs < boxes[:, 2:3])).sum(axis=0)
    free = np.flatnonzero(crossing <= crossing.min() + 1)
    gaps = (xs[run] for run in np.split(free, np.flatnonzero(np.diff(free) > 1) + 1))
    return float(max(gaps, key=lambda gap: np.ptp(gap) - 2 * np.abs(gap - width / 2).min()).mean())


def _table(lines: list[Line], boxes: np.ndarray, side: Side | None) -> tuple[Table | None, list[Line]]:
    height = max(float(np.median(boxes[:, 3] - boxes[:, 1])), 1)
    xs, ys = boxes[:, ::2].mean(axis=1), boxes[:, 1::2].mean(axis=1)
    row_slope, row_rules = _rows(xs, ys, height)
    rows = np.searchsorted(row_rules, ys - row_slope * xs) - 1
    full = np.flatnonzero(np.bincount(rows) >= FULL_ROW)
    if len(full) < LEAST_FULL_ROWS:
        return None, lines
    inside = rows >= full[0]
    titles = [line for line, within in zip(lines, inside, strict=True) if not within]
    lines = [line for line, within in zip(lines, inside, strict=True) if within]
    rows, row_rules, spans, ys = rows[inside] - full[0], row_rules[full[0] :], boxes[inside, ::2], ys[inside]
    column_slope, column_rules = _columns(spans, ys, rows, height)
    shape = len(row_rules) - 1, len(column_rules) - 1
    limits.check_count(shape[0] * shape[1], limits.MAX_CELLS, "cells")
    columns = _most_overlapped(spans - column_slope * ys[:, None], column_rules)
    written = defaultdict(list)
    for index in np.argsort(spans[:, 0], kind="stable"):
        written[rows[index], columns[index]].append(lines[index])

    def crossing(row: int, column: int) -> tuple[int, int]:
        x = column_rules[column] + column_slope * row_rules[row]
        return round(x), round(row_rules[row] + row_slope * x)

    cells = []
    for row, column in product(*map(range, shape)):
        outline = tuple(
            crossing(row + down, column + across) for down, across in ((0, 0), (1, 0), (1, 1), (0, 1))
        )
        own = _joined(written[row, column])
        kind = CellKind.EMPTY if not own else CellKind.DITTO if own[0].text == DITTO else CellKind.LINE
        cells.append(Cell(row, column, kind, own, outline))
    return Table(side, tuple(cells), around(cell.outline for cell in cells)), titles


def _joined(pieces: list[Line]) -> tuple[Line, ...]:
    """The pieces of one cell as one line."""
    if len(pieces) < 2:
        return tuple(pieces)
    text, confidence = " ".join(line.text for line in pieces), min(line.confidence for line in pieces)
    return (Line(text, confidence, around(line.outline for line in pieces)),)


def _rows(xs: np.ndarray, ys: np.ndarray, height: float) -> tuple[float, np.ndarray]:
    """The slope of the rows, and the levels that part them."""
    profiles = [_profile(ys - slope * xs, ys - slope * xs, height, ROW_BLUR) for slope in SLOPES]
    best = int(np.argmax([np.square(profile).sum() for _, profile in profiles]))
    levels, profile = profiles[best]
    middles = levels[_peaks(profile)]
    limits.check_count(len(middles), limits.MAX_ROWS, "rows", "a table")
    return SLOPES[best], np.r_[levels[0] - 1, (middles[1:] + middles[:-1]) / 2, levels[-1] + 1]


def _columns(spans: np.ndarray, ys: np.ndarray, rows: np.ndarray, height: float) -> tuple[float, np.ndarray]:
    """The slope of the columns, and the levels that part them."""
    margins = np.minimum(MARGIN * height, np.diff(spans) / 2) * (1, -1)
    sheared = [spans + margins - slope * ys[:, None] for slope in SLOPES]
    profiles = [_profile(each[:, 0], each[:, 1], height, COLUMN_BLUR) for each in sheared]
    best = int(np.argmax([np.square(profile).sum() for _, profile in profiles]))
    (levels, profile), spans = profiles[best], sheared[best]
    peaks: list[int] = []
    for peak in _peaks(profile):
        if not peaks or profile[peaks[-1] : peak].min() <= VALLEY * min(profile[[peaks[-1], peak]]):
            peaks.append(peak)
        elif profile[peak] > profile[peaks[-1]]:
            peaks[-1] = peak
    limits.check_count(len(peaks), limits.MAX_COLUMNS, "columns", "a table")
    valleys = (levels[a:b][profile[a:b] <= profile[a:b].min() + 1e-6].mean() for a, b in pairwise(peaks))
    rules = np.array([levels[0], *valleys, levels[-1]])
    columns = _most_overlapped(spans, rules)
    # Dittos that are written now to the left and now to the right make two peaks of one column.
    false = [
        at
        for at in range(1, len(peaks))
        if ((spans[:, 0] < levels[peaks[at - 1]]) & (levels[peaks[at]] < spans[:, 1])).sum()
        > 1 + len(np.intersect1d(rows[columns == at - 1], rows[columns == at]))
    ]
    return SLOPES[best], np.delete(rules, false)


def _profile(
    starts: np.ndarray, ends: np.ndarray, height: float, blur: float
) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced levels, and how many of the spans cover each, blurred."""
    low, high = starts.min() - height, ends.max() + height
    levels = np.arange(low, high, max(STEP * height, (high - low) / MOST_STEPS))
    first, last = np.searchsorted(levels, starts), np.searchsorted(levels, ends) + 1
    size = len(levels) + 2
    covering = np.cumsum(np.bincount(first, minlength=size) - np.bincount(last, minlength=size))[:-2]
    kernel = np.exp(-0.5 * np.linspace(-3, 3, 2 * round(3 * blur / STEP) + 1) ** 2)
    return levels, np.convolve(covering, kernel / kernel.sum(), "same").round(9)


def _peaks(profile: np.ndarray) -> np.ndarray:
    """The local maxima; of a flat one, its middle."""
    changes = np.flatnonzero(np.diff(profile))
    rising = np.diff(profile)[changes] > 0
    turns = np.flatnonzero(rising[:-1] & ~rising[1:])
    return (changes[turns] + 1 + changes[turns + 1]) // 2


def _most_overlapped(spans: np.ndarray, rules: np.ndarray) -> np.ndarray:
    return (np.minimum(spans[:, 1:], rules[1:]) - np.maximum(spans[:, :1], rules[:-1])).argmax(axis=1)
