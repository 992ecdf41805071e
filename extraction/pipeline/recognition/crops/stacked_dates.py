"""Sets a date's day and month side by side, since readers read along a line and not down it."""

from collections.abc import Iterator

import cv2
import numpy as np

from extraction.pipeline.layout.segmentation import runs
from extraction.pipeline.recognition.crops.cutting import DARK

SLOPES = (0.0, 0.1, 0.2, 0.32)  # by which a bar may climb
MOST_BARS = 2
FAINTEST, INK = 60, 190  # of 255: fine figures are darkened
UPRIGHT_RULE = 0.85  # of a window's height
# In the heights of a line's crop:
SHORTEST_BAR, THICKEST_BAR = 0.24, 0.09
FURTHEST_BAR = 0.42  # from where the line was found
FIGURE = (0.17, 0.62)
LINE = 2.6  # the height of the new line, in figures


def unstacked(window: np.ndarray, middle: float, height: float) -> Iterator[np.ndarray]:
    """Make a one-line date of each stroke near the row `middle` that may be a bar between two numbers."""
    darkest = max(255 - float(np.percentile(window, 1)), FAINTEST)
    window = 255 - cv2.convertScaleAbs(255 - window, alpha=max(INK / darkest, 1))
    rules = ((window < DARK).mean(axis=0) > UPRIGHT_RULE).astype(np.uint8)
    window[:, cv2.dilate(rules[None], np.ones((1, 3), np.uint8))[0] > 0] = 255
    for level, top, bottom in _bars(window, middle, height):
        day, month = _figures(level[: max(top, 0)][::-1], height), _figures(level[bottom:], height)
        if day is not None and month is not None:
            yield _side_by_side(day[::-1], month)


def _bars(window: np.ndarray, middle: float, height: float) -> Iterator[tuple[np.ndarray, int, int]]:
    """Find likely bars, longest first: the window sheared until one is level, and its rows there."""
    rows, width = window.shape
    shears = (np.array([[1, 0, 0], [slope, 1, -slope * width / 2]]) for slope in SLOPES)
    levels = [cv2.warpAffine(window, shear, (width, rows), borderValue=(255,)) for shear in shears]
    along = np.ones((1, max(round(SHORTEST_BAR * height), 1)), np.uint8)
    strokes = [cv2.morphologyEx(255 - level, cv2.MORPH_OPEN, along, borderValue=(0,)) for level in levels]
    profiles = np.array([stroke.sum(axis=1) for stroke in strokes])
    free = profiles * (np.abs(np.arange(rows) - middle) < FURTHEST_BAR * height)
    reach = max(round(THICKEST_BAR * height / 2), 1)
    for _ in range(MOST_BARS):
        slope, row = map(int, np.unravel_index(free.argmax(), free.shape))
        if free[slope, row] < (255 - DARK) / 2 * along.size:
            return
        first = max(row - reach, 0)
        thick = np.flatnonzero(profiles[slope, first : row + reach + 1] > profiles[slope, row] / 3) + first
        yield levels[slope], int(thick[0]) - 1, int(thick[-1]) + 2
        free[:, max(row - 3 * reach, 0) : row + 3 * reach] = 0


def _figures(beyond: np.ndarray, height: float) -> np.ndarray | None:
    """Cut out the first writing that is met, going away from the bar."""
    lowest, tallest = (round(share * height) for share in FIGURE)
    dark = beyond[:tallest] < (DARK + 255) // 2
    for start, end in runs(dark.sum(axis=1) > 0, 1):
        if end - start >= lowest and (beyond[start:end] < DARK).any(axis=1).mean() > 0.6:
            columns = np.flatnonzero(dark[start + 1 : end].any(axis=0))
            return beyond[start:end, max(columns[0] - 1, 0) : columns[-1] + 2] if columns.size else None
    return None


def _side_by_side(day: np.ndarray, month: np.ndarray) -> np.ndarray:
    size = max(len(day), len(month))
    margin, gap = size // 2, round(0.9 * size)
    stroke = margin + day.shape[1]
    line = np.full((round(LINE * size), stroke + gap + month.shape[1] + margin), 255, np.uint8)
    for part, left in ((day, margin), (month, stroke + gap)):
        top = (len(line) - len(part)) // 2
        line[top : top + len(part), left : left + part.shape[1]] = part
    rise = round(0.85 * size)
    ends = (stroke, len(line) // 2 + rise), (stroke + gap, len(line) // 2 - rise)
    cv2.line(line, *ends, (int(min(day.min(), month.min())),), max(size // 14, 1), cv2.LINE_AA)
    return line
