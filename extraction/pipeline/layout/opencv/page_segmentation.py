"""Segments one straightened page: its rules first, then the text lines of each column apart."""

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from extraction.pipeline.layout.opencv import writing
from extraction.pipeline.layout.opencv.images import blobs, box, shrink, turn
from extraction.pipeline.layout.opencv.rules import Rule, draw_rules, trace_rules, without_rules
from extraction.pipeline.layout.segmentation import STRIDE, SegmentationMaps, runs

WRITING_INK = 0.3  # of the page's darkest writing
# Shares of the page's width or height:
RIM = 0.02  # shadow and the edges of other leaves
LEAF_EDGES = 0.13  # how far in they may show
ACROSS = 0.55  # that a rule above or below the headings covers
HEADER_HEIGHT = (0.018, 0.2)
LEAST_RULES = 2  # side by side, for a table
LEAST_ROW_RULES = 4  # fewer are lines under totals, and part no entries
# In line pitches:
SPECK = 0.16
NARROW = 2.6
OVERHANG = 0.7
HEADING_PITCH, TITLE_PITCH = 0.55, 1.0


def refine(ink: np.ndarray, rough: SegmentationMaps) -> SegmentationMaps:
    """Refine the rough maps from `ink`: the page at the working copy's scale, 255 where darkest."""
    paper = cv2.erode((rough.paper > 0.5).astype(np.uint8), box(3, 3), borderValue=(1,))
    height, width = paper.shape
    on_paper = cv2.resize(paper, ink.shape[::-1], interpolation=cv2.INTER_NEAREST)
    upright, level = trace_rules(ink * on_paper), trace_rules(turn(_hairlines(ink) * on_paper))
    pitch = writing.line_pitch(rough.writing * paper, height)
    rest = turn(without_rules(turn(without_rules(ink, upright, STRIDE * pitch)), level, 2 * STRIDE * pitch))
    strokes = _strokes(rest * on_paper, STRIDE * pitch)
    top, bottom = _ruled_span(upright, width * STRIDE)
    edges = [rule.x / STRIDE for rule in upright if rule.drawn[STRIDE * top : STRIDE * bottom].any()]
    column_edge = shrink(draw_rules(upright, ink.shape))
    if len(edges) <= LEAST_RULES + 2:
        lanes, (top, bottom) = _lanes(strokes, edges, pitch, (top, bottom))
        edges = sorted(edges + lanes)
        for x in lanes:
            column_edge[top:bottom, round(x) - 1 : round(x) + 2] = 1
    start = _header_bottom(level, top, height) if bottom > top else top
    lines, turned, header, body = (np.zeros_like(strokes) for _ in range(4))
    density = writing.usual_density(strokes, pitch)
    for rows in (np.s_[:top], np.s_[bottom:]):
        if strokes[rows].size:
            lines[rows] = writing.middles(strokes[rows], TITLE_PITCH * pitch, writing.LEAST_LINE * density)
    if bottom > top:
        left, right = _written_span(strokes[start:bottom], edges, pitch)
        header[top:start, left:right] = body[start:bottom, left:right] = 1
        edges = [left, *(x for x in edges if left + 2 < x < right - 2), right]
        lines[start:bottom] = _column_lines(strokes[start:bottom], edges, pitch, density)
        if start > top:
            lines[top:start], turned[top:start] = _headings(strokes[top:start], edges, pitch, density)
        for x in edges[1:-1]:  # a rule found at all parts its columns all the way down
            column_edge[start:bottom, round(x) - 1 : round(x) + 2] = 1
    across = [rule for rule in level if rule.drawn.mean() > ACROSS and start < rule.x / STRIDE < bottom]
    row_edge = turn(shrink(draw_rules(across if len(across) >= LEAST_ROW_RULES else [], ink.shape[::-1])))
    return replace(
        rough,
        column_edge=column_edge,
        row_edge=row_edge,
        writing=lines,
        turned=turned,
        header=header,
        body=body,
    )


def _hairlines(ink: np.ndarray) -> np.ndarray:
    """Keep the level ink that has blank paper above or below it, as letters do not."""
    beside = cv2.morphologyEx(cv2.dilate(ink, box(7, 1)), cv2.MORPH_OPEN, box(1, 6))
    return cv2.subtract(ink, beside)


def _strokes(ink: np.ndarray, pitch: float) -> np.ndarray:
    """Keep the pen strokes, without specks, blots and what is left of the rules."""
    inked = ink[ink > 30]
    least = max(WRITING_INK * float(np.percentile(inked, 90)), 40) if inked.size else 255
    solid = cv2.dilate(
        cv2.morphologyEx((ink > least).astype(np.uint8), cv2.MORPH_OPEN, box(pitch / 3, pitch / 3)), box(5, 5)
    )
    pen = ((ink > least) > solid).astype(np.uint8)
    labels, stats, _ = blobs(cv2.dilate(pen, box(3, 3)))
    width, height = stats[:, cv2.CC_STAT_WIDTH] - 2, stats[:, cv2.CC_STAT_HEIGHT] - 2
    sliver = (width <= 2) & (height > 0.5 * pitch) | (height <= 2)
    kept = (np.maximum(width, height) > SPECK * pitch) & ~sliver
    return shrink(pen * kept[labels])


def _ruled_span(rules: list[Rule], width: int) -> tuple[int, int]:
    """Find the top and bottom of where rules run side by side."""
    inner = [rule.drawn for rule in rules if LEAF_EDGES / 2 < rule.x / width < 1 - LEAF_EDGES / 2]
    if len(inner) < LEAST_RULES:
        return 0, 0
    count = np.sum(inner, axis=0)[::STRIDE]
    spans = runs(count >= max(LEAST_RULES, 0.3 * np.percentile(count, 75)), len(count) / 6)
    return max(spans, key=lambda span: span[1] - span[0], default=(0, 0))


def _lanes(
    strokes: np.ndarray, edges: list[float], pitch: float, span: tuple[int, int]
) -> tuple[list[float], tuple[int, int]]:
    """Find the lanes that almost no line crosses, which part the columns where rules are few."""
    crossing = cv2.blur(strokes.sum(axis=0)[None], (3, 1))[0]
    lanes = [
        max(end - pitch / 4, (start + end) / 2)
        for start, end in runs(crossing <= 0.04 * np.percentile(crossing, 90))[1:-1]
        if end - start > pitch / 6 and not any(start - pitch < x < end + pitch for x in edges)
    ]
    written = np.flatnonzero(strokes.sum(axis=1) > 0.02 * strokes.shape[1])
    if span[1] > span[0]:
        return lanes, span
    if len(lanes) < LEAST_RULES or len(runs(np.isin(np.arange(len(strokes)), written), pitch / 4)) < 5:
        return [], span
    return lanes, (max(written[0] - round(pitch / 2), 0), min(written[-1] + round(pitch / 2), len(strokes)))


def _header_bottom(level: list[Rule], top: int, height: int) -> int:
    """Find where the headings end: at the first rule across the table."""
    across = [round(rule.x / STRIDE) for rule in level if rule.drawn.mean() > ACROSS]
    return next((y for y in across if HEADER_HEIGHT[0] < (y - top) / height < HEADER_HEIGHT[1]), top)


def _written_span(strokes: np.ndarray, edges: list[float], pitch: float) -> tuple[int, int]:
    """Find the table's sides, without the margins and the edges of other leaves that show there."""
    width = strokes.shape[1]
    rim = round(RIM * width)
    limits = [0, *(round(x) for x in edges), width]
    least = writing.LEAST_LINE * writing.usual_density(strokes, pitch)
    spaces = []
    for left, right in pairwise(limits):
        inside = strokes[:, max(left + 2, rim) : min(right - 1, width - rim)]
        lines = inside.size and len(runs(writing.middles(inside, pitch, least).max(axis=1) > 0))
        outer = min(right, width - left) < LEAF_EDGES * width
        bounded = left > 0 and right < width
        used = lines > len(strokes) / pitch / 6 and right - left > 0.7 * pitch
        if used or (not outer and (bounded or lines)) or (bounded and right - left > 1.5 * pitch):
            spaces.append((left, right))
    return (spaces[0][0], spaces[-1][1]) if spaces else (0, 0)


def _column_lines(strokes: np.ndarray, edges: list[float], pitch: float, density: float) -> np.ndarray:
    """Map each column's text lines, from the strokes that are mostly its own."""
    labels, stats, middles = blobs(
        cv2.morphologyEx((strokes > 0.2).astype(np.uint8), cv2.MORPH_CLOSE, box(3, 1))
    )
    owner = np.searchsorted(edges, middles[:, 0]) - 1
    lefts, rights = stats[:, 0], stats[:, 0] + stats[:, 2]
    padded = np.array([*edges, np.inf, -np.inf])  # for strokes outside the table
    within = (lefts > padded[owner] - OVERHANG * pitch) & (
        rights < padded[np.minimum(owner + 1, len(edges))] + OVERHANG * pitch
    )
    owners = np.where(within[labels], owner[labels], np.searchsorted(edges, np.arange(strokes.shape[1])) - 1)
    lines = np.zeros_like(strokes)
    for column, (left, right) in enumerate(pairwise(edges)):
        span = np.s_[:, max(round(left - OVERHANG * pitch), 0) : round(right + OVERHANG * pitch)]
        own = strokes[span] * (owners[span] == column)
        if own.any():
            least = writing.LEAST_MARK if right - left < NARROW * pitch else writing.LEAST_MARK * 1.3
            found = writing.middles(own, pitch, least * density)
            found = _without_loops(found, own, pitch, density)
            # A gap keeps two columns' lines from being traced as one.
            lines[span] = np.where(cv2.dilate(lines[span], box(3, 5)) > 0, lines[span], found)
    return lines


def _without_loops(lines: np.ndarray, strokes: np.ndarray, pitch: float, density: float) -> np.ndarray:
    """Drop faint crests on the tails and loops of another line. A ditto is as faint, but stands alone."""
    crests, stats, _ = blobs(lines > 0.5)
    words, *_ = blobs(cv2.dilate((strokes > 0.2).astype(np.uint8), box(3, 3)))
    on = crests > 0
    strength = np.zeros(len(stats))
    np.maximum.at(strength, crests[on], writing.smear(strokes, pitch)[on])
    strongest = np.zeros(words.max() + 1)
    np.maximum.at(strongest, words[on], strength[crests[on]])
    strongest[0] = 0
    rival = np.zeros(len(stats))
    np.maximum.at(rival, crests[on], strongest[words[on]])
    loop = (strength < 2 * writing.LEAST_LINE * density) & (strength < 0.55 * rival)
    loop[0] = True
    return lines * cv2.dilate((~loop[crests]).astype(np.uint8), box(3, 3))


def _headings(
    strokes: np.ndarray, edges: list[float], pitch: float, density: float
) -> tuple[np.ndarray, np.ndarray]:
    """Map the level and the sideways lines of the heading band, whose print is smaller than the writing."""
    small = HEADING_PITCH * pitch
    level, turned = strokes.copy(), np.zeros_like(strokes)
    for left, right in pairwise(edges):
        span = np.s_[:, round(left) + 1 : round(right)]
        if not strokes[span].any():
            continue
        # Letters run together along their line sooner than lines do across.
        labels, stats, _ = blobs(cv2.dilate((strokes[span] > 0.2).astype(np.uint8), box(1, 3)))
        width, height = stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT]
        tall = ((height > 2.5 * width) & (height > pitch) & (width > 2))[labels] * strokes[span]
        if tall.sum() > 0.3 * strokes[span].sum():
            turned[span] = turn(writing.middles(turn(tall), small, writing.LEAST_LINE * density))
            level[span] -= tall
    return writing.middles(level, small, writing.LEAST_LINE * density), turned
