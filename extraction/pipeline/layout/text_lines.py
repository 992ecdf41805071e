"""Traces text lines in the map of their middles, joins their words and cuts them at column edges."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from extraction.pipeline.layout.regions import TextLine

# Faint marks are tried too: the reader gives nothing for a speck, but a lost ditto is a lost value.
FAINT = 0.3
LEAST_WEIGHT = 1.5  # summed belief
STEEPEST = 0.12
# In line pitches:
SAME_LINE = 0.4
FURTHEST_WORD = 2.0  # above or below its line's longest
OVERHANG = 0.9  # how far writing may run over a rule and still be its own cell's
OVERHANG_SHARE = 0.4  # and of the next column's width


def trace(belief: np.ndarray) -> list[TextLine]:
    """Fit a text line to each ridge of the map."""
    # Only the crest is followed, so that two lines which touch stay two.
    crest = (belief > FAINT) & (belief >= 0.8 * cv2.dilate(belief, np.ones((5, 1), np.uint8)))
    count, labels = cv2.connectedComponents(crest.astype(np.uint8))
    ys, xs = np.nonzero(crest)
    owner, weight = labels[ys, xs], belief[ys, xs].astype(np.float64)
    order = np.argsort(owner, kind="stable")
    lines = []
    for points in np.split(order, np.searchsorted(owner[order], np.arange(2, count))):
        if weight[points].sum() >= LEAST_WEIGHT:
            lines.append(_fit(xs[points], ys[points], weight[points]))
    return lines


def _fit(xs: np.ndarray, ys: np.ndarray, weight: np.ndarray) -> TextLine:
    weight = weight / weight.sum()
    x, y = float(xs @ weight), float(ys @ weight)
    # The added spread keeps a short mark level.
    slope = float(((xs - x) * (ys - y)) @ weight / ((xs - x) ** 2 @ weight + 30))
    slope = min(max(slope, -STEEPEST), STEEPEST)
    left, right = float(xs.min()) - 0.5, float(xs.max()) + 0.5
    return TextLine(left, right, y + slope * ((left + right) / 2 - x), slope)


def part(line: TextLine, left: float, right: float) -> TextLine:
    return replace(line, left=left, right=right, y=line.y_at((left + right) / 2))


def join(lines: Iterable[TextLine], pitch: float, gap: float = np.inf) -> list[TextLine]:
    """Put the words of each line together, and the lines in order from the top."""
    groups: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda line: -line.length):
        near = [words for words in groups if abs(words[0].y - line.y) < FURTHEST_WORD * pitch]
        distances = [_apart(line, words, gap) for words in near]
        if distances and min(distances) < SAME_LINE * pitch:
            near[int(np.argmin(distances))].append(line)
        else:
            groups.append([line])
    joined = sorted(map(_as_one, groups), key=lambda line: line.y)
    # A word in the middle may have brought two ends within reach of each other.
    return joined if all(len(words) == 1 for words in groups) else join(joined, pitch, gap)


def _apart(line: TextLine, words: list[TextLine], gap: float) -> float:
    nearest = min(words, key=lambda word: max(word.left - line.right, line.left - word.right))
    if max(nearest.left - line.right, line.left - nearest.right) > gap:
        return np.inf
    return abs(nearest.y_at(line.x) - line.y_at(nearest.x))


def _as_one(words: list[TextLine]) -> TextLine:
    if len(words) == 1:
        return words[0]
    ends = [
        (x, word.y_at(x), word.length) for word in words for x in (word.left + 0.5, word.x, word.right - 0.5)
    ]
    xs, ys, weight = np.array(ends).T
    return _fit(xs, ys, weight + 1e-3)


def cut_at_edges(line: TextLine, edges: Sequence[float], pitch: float) -> list[tuple[int, TextLine]]:
    """Cut a line into its part in each column. A little that runs over a rule stays with its own cell."""
    inside = {
        column: min(line.right, right) - max(line.left, left)
        for column, (left, right) in enumerate(pairwise(edges))
    }
    most = max(inside, key=lambda column: inside[column])
    if inside[most] <= 0:
        return []
    columns = [
        column
        for column, length in inside.items()
        if column == most
        or length > min(OVERHANG * pitch, OVERHANG_SHARE * (edges[column + 1] - edges[column]))
    ]
    cuts = [line.left, *(edges[column] for column in columns[1:]), line.right]
    return [(column, part(line, *ends)) for column, ends in zip(columns, pairwise(cuts), strict=True)]


def line_pitch(lines: Sequence[TextLine], page_height: float) -> float:
    """Measure the usual step from a line to the one under it."""
    usual = page_height / 40
    if len(lines) < 2:
        return usual
    left, right, y = np.array([(line.left, line.right, line.y) for line in lines]).T
    shared = np.minimum.outer(right, right) - np.maximum.outer(left, left)
    down = y[None, :] - y[:, None]
    steps = np.where((shared > 0) & (down > page_height / 150), down, np.inf).min(axis=1)
    known = steps < page_height / 12
    if not known.any():
        return usual
    # Long lines count for more, and the lower part of the range: blank lines only lengthen a step.
    return float(np.quantile(steps[known], 0.4, weights=(right - left)[known], method="inverted_cdf"))
