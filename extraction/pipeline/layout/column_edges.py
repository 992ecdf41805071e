"""Finds the edges of a table's columns in the segmentation maps."""

from itertools import pairwise

import cv2
import numpy as np
import scipy  # its parts load when they are first used

from extraction.pipeline.layout.regions import TextLine
from extraction.pipeline.layout.segmentation import PRESENT, SegmentationMaps

NARROWEST = 0.014  # of the page's width
LEAST_EDGE = 0.3  # mean belief down the written part of a table
BORNE_OUT = 3.0  # the most by which the same rule among the headings multiplies that
FAINT, FAINTEST = 0.8, 0.5  # of the belief in the table's plainer edges
LEAST_LINES = 2  # on either side of a faint edge
FEWEST_RULES = 2
CROSSING, LANE_DEPTH = 0.3, 0.15  # of a table's lines: the most across a lane, and the least more beside it
PLAIN_LANE_DEPTH, LANE_EDGE = 0.4, 0.1  # among rules: the same, and the least belief in an edge there
AGREEING = 0.6  # of the edges seen, that a template must have
# In line pitches:
DOUBLE_RULE = 0.8
LEAST_WRITING = 0.6  # in a margin that is a column; less is specks


def column_edges(
    maps: SegmentationMaps, header_top: int, top: int, bottom: int, lines: list[TextLine], pitch: float
) -> list[float]:
    """Find the x of each column edge, in a table whose body lies between `top` and `bottom`."""
    used = (maps.writing[header_top:bottom] + maps.turned[header_top:bottom]) > PRESENT
    line_starts = (used[1:] > used[:-1]).sum(axis=0)

    def writing(left: float, right: float) -> float:
        inset = min(pitch / 2, (right - left) / 3)  # the neighbours' lines run over a little
        return float(line_starts[round(left + inset) : round(right - inset) + 1].sum()) / pitch

    # Hand-drawn rules often stop where the writing does.
    written = max((round(line.y) for line in lines), default=bottom)
    bottom = min(bottom, max(written, top + (bottom - top) // 4))
    covered = np.flatnonzero(maps.body[top:bottom].mean(axis=0) > PRESENT)
    if not covered.size:
        return []
    narrowest = NARROWEST * maps.body.shape[1]
    left, right = float(covered[0]), float(covered[-1])
    beliefs: dict[float, float] = {}
    header, body = maps.column_edge[header_top:top], maps.column_edge[top:bottom]
    for x, belief in _rules_and_lanes(header, body, lines, pitch):
        if left - 2 * narrowest < x < right + 2 * narrowest:
            before = max(beliefs, default=-np.inf)
            if x - before < DOUBLE_RULE * pitch and not writing(before, x):
                x, belief = (before + x) / 2, max(beliefs.pop(before), belief)
            beliefs[x] = belief
    if not (edges := list(beliefs)):
        return []
    # The outermost columns may be bounded by nothing but the page.
    if edges[0] - left > 1.5 * narrowest and writing(left, edges[0]) > LEAST_WRITING:
        edges.insert(0, left)
    if right - edges[-1] > 1.5 * narrowest and writing(edges[-1], right) > LEAST_WRITING:
        edges.append(right)
    return _heeded(edges, beliefs, lines, pitch)


def _heeded(
    edges: list[float], beliefs: dict[float, float], lines: list[TextLine], pitch: float
) -> list[float]:
    """Drop the rules that show through from the leaf's other side, to which the writing pays no heed."""
    kept, usual = list(edges), float(np.quantile(list(beliefs.values()), 0.75))
    for x in sorted(edges[1:-1], key=beliefs.__getitem__):
        at = kept.index(x)
        sides = pairwise(kept[at - 1 : at + 2])
        unused = min(sum(start < line.x < end for line in lines) for start, end in sides) < LEAST_LINES
        if beliefs[x] < usual * (FAINT if unused else FAINTEST * _is_overwritten(x, lines, pitch)):
            kept.remove(x)
    return kept


def _is_overwritten(x: float, lines: list[TextLine], pitch: float) -> bool:
    reach = [min(x - line.left, line.right - x) / pitch for line in lines]
    return sum(past > 0.3 for past in reach) > 0.6 * max(sum(past > -1 for past in reach), 3)


def _rules_and_lanes(
    header: np.ndarray, body: np.ndarray, lines: list[TextLine], pitch: float
) -> list[tuple[float, float]]:
    """Find each likely edge's x, and the belief in it."""
    seen, width = _profile(body), body.shape[1]
    # A fine rule fades in the glare at a page's middle, and under writing. Among the headings it shows.
    profile = np.maximum(seen, np.minimum(_profile(header), BORNE_OUT * seen)) if len(header) else seen
    apart = max(NARROWEST * width, 1)
    peaks, _ = scipy.signal.find_peaks(np.pad(profile, 1), height=LEAST_EDGE, distance=apart, prominence=0.15)
    rules = [(float(x), float(profile[x])) for x in peaks - 1]
    if len(rules) < FEWEST_RULES and len(lanes := _lanes(lines, width, pitch, LANE_DEPTH)) >= FEWEST_RULES:
        return [(float(x), 1.0) for _, x, _ in lanes]
    for start, _, end in _lanes(lines, width, pitch, PLAIN_LANE_DEPTH):
        x = start + int(seen[start : end + 1].argmax())
        if seen[x] > LANE_EDGE and not any(start - pitch / 2 < other < end + pitch / 2 for other, _ in rules):
            rules.append((float(x), 1.0))
    return sorted(rules)


def _profile(belief: np.ndarray) -> np.ndarray:
    # A rule drawn by hand leans a little, so it is believed a pixel to either side too.
    wider = cv2.dilate(belief, np.ones((1, 3), np.uint8))
    return np.asarray((3 * wider.mean(axis=0) + belief.mean(axis=0)) / 4)


def _lanes(lines: list[TextLine], width: int, pitch: float, depth: float) -> list[list[int]]:
    """Find the left, emptiest x and right of each gap that nearly all lines leave."""
    crossing = np.zeros(width)
    for line in lines:
        crossing[max(round(line.left), 0) : max(round(line.right) + 1, 0)] += 1
    most = float(crossing.max())
    depth = max(depth * most, 2 * LEAST_LINES)
    lanes, _ = scipy.signal.find_peaks(
        -crossing, height=-CROSSING * most, prominence=depth, distance=max(pitch / 2, 1)
    )
    _, _, lefts, rights = scipy.signal.peak_widths(-crossing, lanes)
    return list(np.column_stack([lefts, lanes, rights]).round().astype(int).tolist())


def snapped(known: list[float], seen: list[float], page_width: int) -> list[float]:
    """Move a template's edges onto the nearest ones that were seen on the page."""
    reach = NARROWEST * page_width
    if sum(min(abs(x - other) for other in known) < reach for x in seen) < AGREEING * len(seen):
        return seen  # the print matched, but the rules are another form's
    nearest = [min(seen, key=lambda other: abs(other - x), default=x) for x in known]
    return sorted({other if abs(other - x) < reach else x for x, other in zip(known, nearest, strict=True)})
