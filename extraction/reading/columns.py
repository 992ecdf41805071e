"""The edges of a table's columns, from its marks."""

import cv2
import numpy as np
from scipy.signal import find_peaks

from extraction.reading.marks import PRESENT, Marks
from extraction.reading.plan import Strip

NARROWEST = 0.014  # of the page's width
LEAST_EDGE = 0.3  # mean belief down the written part of a table
AGREEING = 0.6  # of the edges seen, that a template must have
# In line pitches:
DOUBLE_RULE = 0.8
LEAST_WRITING = 0.6  # in a margin that is a column; less is specks


def column_edges(
    marks: Marks, header_top: int, top: int, bottom: int, strips: list[Strip], pitch: float
) -> list[float]:
    """For a table whose body is between `top` and `bottom`, and holds `strips`."""
    used = (marks.writing[header_top:bottom] + marks.turned[header_top:bottom]) > PRESENT
    line_starts = (used[1:] > used[:-1]).sum(axis=0)

    def writing(left: float, right: float) -> float:
        inset = min(pitch / 2, (right - left) / 3)  # the neighbours' lines run over a little
        return float(line_starts[round(left + inset) : round(right - inset) + 1].sum()) / pitch

    # Hand-drawn rules often stop where the writing does.
    written = max((round(strip.y) for strip in strips), default=bottom)
    bottom = min(bottom, max(written, top + (bottom - top) // 4))
    covered = np.flatnonzero(marks.body[top:bottom].mean(axis=0) > PRESENT)
    if not covered.size:
        return []
    narrowest = NARROWEST * marks.body.shape[1]
    left, right = float(covered[0]), float(covered[-1])
    edges: list[float] = []
    for x in _rules(marks.column_edge[top:bottom], narrowest):
        if left - 2 * narrowest < x < right + 2 * narrowest:
            is_double = edges and x - edges[-1] < DOUBLE_RULE * pitch and not writing(edges[-1], x)
            edges.append((edges.pop() + x) / 2 if is_double else x)
    if not edges:
        return []
    # The outermost columns may be bounded by nothing but the page.
    if edges[0] - left > 1.5 * narrowest and writing(left, edges[0]) > LEAST_WRITING:
        edges.insert(0, left)
    if right - edges[-1] > 1.5 * narrowest and writing(edges[-1], right) > LEAST_WRITING:
        edges.append(right)
    return edges


def _rules(belief: np.ndarray, apart: float) -> list[float]:
    # A rule drawn by hand leans a little, so it is believed a pixel to either side too.
    profile = (cv2.dilate(belief, np.ones((1, 3), np.uint8)).mean(axis=0) * 3 + belief.mean(axis=0)) / 4
    peaks, _ = find_peaks(np.pad(profile, 1), height=LEAST_EDGE, distance=max(apart, 1), prominence=0.15)
    return [float(x) for x in peaks - 1]


def snapped(known: list[float], seen: list[float], page_width: int) -> list[float]:
    """A template says which edges there are; the page itself says best where."""
    reach = NARROWEST * page_width
    if sum(min(abs(x - other) for other in known) < reach for x in seen) < AGREEING * len(seen):
        return seen  # the print matched, but the rules are another form's
    nearest = [min(seen, key=lambda other: abs(other - x), default=x) for x in known]
    return sorted({other if abs(other - x) < reach else x for x, other in zip(known, nearest, strict=True)})
