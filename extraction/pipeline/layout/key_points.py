"""Finds the six key points of an opening: its four corners and the two ends of the gutter."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from extraction.pipeline.layout.segmentation import PRESENT, SegmentationMaps

LEAST_PAPER = 0.04  # of the image
GUTTER_REACH, FOLD_REACH = 0.25, 0.02  # from the paper's middle, in its width
OPENING = 1.1  # paper at least this wide for its height is likely to be two pages
GUTTER_LEAN = 0.12  # the steepest that is tried, as a slope
LEAST_GUTTER = 0.15  # mean belief along it
CORNER = 0.1  # of an edge's length, left out at each end: corners are worn and fingers hold them


def find_key_points(maps: SegmentationMaps) -> np.ndarray | None:
    """Find the top and the bottom points, each from left to right: 2 x 3, or 2 x 2 for a single page."""
    paper = _paper(maps.paper)
    if paper is None:
        return None
    sides = _edges(paper)
    if sides is None:
        return None
    gutter = _gutter(maps.gutter, paper, GUTTER_REACH)
    _, _, width, height = cv2.boundingRect(paper.astype(np.uint8))
    if gutter is None and width > OPENING * height:
        # The fold of a book that lies flat casts no shadow, and looks like one more rule.
        gutter = _gutter(maps.column_edge + maps.gutter, paper, FOLD_REACH)
    if gutter is None:
        return _corners(paper, *sides)
    rows, columns = np.indices(paper.shape)
    on_left = gutter[0] * columns + gutter[1] * rows + gutter[2] < 0
    left = _corners(paper & on_left, sides[0], gutter)
    right = _corners(paper & ~on_left, gutter, sides[1])
    if left is None or right is None:
        return _corners(paper, *sides)
    return np.stack([left[:, 0], (left[:, 1] + right[:, 0]) / 2, right[:, 1]], axis=1)


def _paper(belief: np.ndarray) -> np.ndarray | None:
    """Mask the paper. Every large piece counts, since a black gutter may part the two pages."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats((belief > PRESENT).astype(np.uint8))
    areas = stats[1:, cv2.CC_STAT_AREA]
    if count < 2 or areas.max() < LEAST_PAPER * belief.size:
        return None
    return np.isin(labels, 1 + np.flatnonzero(areas > areas.max() / 5))


def _line(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Fit a robust line through points, as (a, b, c) of ax + by + c = 0."""
    dx, dy, x, y = cv2.fitLine(np.stack([xs, ys], 1).astype(np.float32), cv2.DIST_L1, 0, 0.01, 0.01).ravel()
    return np.array([dy, -dx, dx * y - dy * x])


def _edges(paper: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Fit lines to the paper's left and right edges."""
    rows = np.flatnonzero(paper.any(axis=1))
    skip = int(len(rows) * CORNER)
    if not skip:
        return None
    rows = rows[skip:-skip]
    last = paper.shape[1] - 1 - paper[rows, ::-1].argmax(axis=1)
    return _line(paper[rows].argmax(axis=1), rows), _line(last, rows)


def _corners(paper: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray | None:
    ends = _edges(paper.T)
    if ends is None:
        return None
    points = np.array([[np.cross(end[[1, 0, 2]], side) for side in (left, right)] for end in ends])
    if np.abs(points[..., 2]).min() < 0.5:  # edges that meet at under 30 degrees are no page's
        return None
    return points[..., :2] / points[..., 2:]


def _gutter(belief: np.ndarray, paper: np.ndarray, reach: float) -> np.ndarray | None:
    x, y, width, height = cv2.boundingRect(paper.astype(np.uint8))
    rows = np.arange(y, y + height, 4)
    middles = x + np.arange(int(width * (0.5 - reach)), int(width * (0.5 + reach)) + 1)
    leans = np.linspace(-GUTTER_LEAN, GUTTER_LEAN, 61)
    middle_row = y + height / 2
    shifts = np.rint(leans[:, None] * (rows - middle_row)).astype(int)
    room = int(np.abs(shifts).max()) + 1
    strips = sliding_window_view(np.pad(belief[rows], ((0, 0), (room, room)), "edge"), len(middles), axis=1)
    support = np.array([strips[range(len(rows)), middles[0] + room + own].mean(axis=0) for own in shifts])
    lean, middle = np.unravel_index(support.argmax(), support.shape)
    if support[lean, middle] < LEAST_GUTTER:
        return None
    return np.array([1, -leans[lean], leans[lean] * middle_row - middles[middle]])
