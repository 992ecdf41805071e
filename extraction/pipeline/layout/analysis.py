"""Layout analysis: segments a scan, straightens its pages, and finds their tables and text lines."""

from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from extraction.pipeline.layout.dewarping import Page, deskew, uncurl
from extraction.pipeline.layout.ink import flatten
from extraction.pipeline.layout.key_points import find_key_points
from extraction.pipeline.layout.regions import Layout
from extraction.pipeline.layout.row_joining import Joiner, fitted_joiner
from extraction.pipeline.layout.segmentation import (
    PRESENT,
    STRIDE,
    Refiner,
    SegmentationMaps,
    Segmenter,
    working_copy,
)
from extraction.pipeline.layout.tables import analyse_page
from extraction.pipeline.layout.template import Template
from records.domain.cells import Side

FILLS_FRAME = 0.6  # a book that covers less of its photograph is looked at again, closer
SURROUND = 0.05  # of the book's size, kept round it then
UNCURLING_ROUNDS = 2  # short strokes pull each fit towards level, so one round falls short


def analyse_layout(
    grey: np.ndarray,
    segment: Segmenter,
    refine: Refiner | None = None,
    template: Template | None = None,
    joiner: Joiner = fitted_joiner,
) -> Layout:
    copy = working_copy(grey)
    maps = segment(copy)
    scale = maps.paper.shape[1] / grey.shape[1]
    key_points = find_key_points(maps)
    if key_points is None:
        return Layout()
    origin = np.zeros(2, np.float32)
    low, high = key_points.min(axis=(0, 1)), key_points.max(axis=(0, 1))
    if np.prod(high - low) < FILLS_FRAME * maps.paper.size:
        room = SURROUND * (high - low)
        (left, top), (right, bottom) = (np.maximum([low - room, high + room], 0) / scale).astype(int)
        book = grey[top : bottom + 1, left : right + 1]
        closer = segment(close_copy := working_copy(book))
        if (again := find_key_points(closer)) is not None:
            maps, key_points, scale = closer, again, closer.paper.shape[1] / book.shape[1]
            origin, copy = np.array((left, top), np.float32), close_copy
    key_points = (key_points + 0.5) / scale - 0.5
    layouts = []
    ink = 255 - flatten(copy) if refine else copy
    for skewed in deskew(key_points, scale):
        flat = _flattened(skewed, maps, scale)
        page = replace(flat, grid=flat.grid + origin)
        edges = template.edges_on(page, grey) if template else None
        own = flat.straighten(_own_side(skewed, key_points, maps.paper.shape, scale), scale)
        straight = maps.each(partial(_on_page, page=flat, scale=scale, own=own))
        if refine:
            straight = refine(flat.straighten(ink, STRIDE * scale, STRIDE), straight)
        layouts.append(analyse_page(page, straight, edges, joiner))
    return Layout(
        tuple((round(x), round(y)) for x, y in (key_points + origin).reshape(-1, 2).tolist()), tuple(layouts)
    )


def _own_side(page: Page, key_points: np.ndarray, shape: tuple[int, ...], scale: float) -> np.ndarray:
    """Mask the page's own side of the gutter. It reaches a little over, for its last letters' sake."""
    if page.side is None:
        return np.ones(shape, np.float32)
    (top_x, top_y), (bottom_x, bottom_y) = (key_points[:, 1] + 0.5) * scale - 0.5
    gutter = top_x + (np.arange(shape[0]) - top_y) * (bottom_x - top_x) / (bottom_y - top_y)
    return ((np.arange(shape[1]) < gutter[:, None]) == (page.side is Side.LEFT)).astype(np.float32)


def _on_page(belief: np.ndarray, page: Page, scale: float, own: np.ndarray) -> np.ndarray:
    return page.straighten(belief, scale) * own


def _flattened(page: Page, maps: SegmentationMaps, scale: float) -> Page:
    paper = cv2.blur((maps.paper > PRESENT).astype(np.float32), (5, 5))
    # Edges count for more: writing often climbs within each cell, and starts low again in the next.
    level, upright = (maps.row_edge + 0.6 * maps.writing) * paper, maps.column_edge * paper
    for _ in range(UNCURLING_ROUNDS):
        page = uncurl(page, page.straighten(level, scale), page.straighten(upright, scale))
    return page
