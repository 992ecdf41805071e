"""A date with the day over the month, in the figures of any hand."""

from random import Random

import cv2
import numpy as np

from extraction.training.handwriting.writing import Writing, assemble

INKED = 70  # of 255
MOST_ENLARGED = 2.5
FIGURE_HEIGHTS = (13, 21)  # pixels


def stacked(day: Writing, month: Writing, rng: Random) -> Writing:
    height = rng.uniform(*FIGURE_HEIGHTS)
    day, month = (_figures(part, height * rng.uniform(0.85, 1.15)) for part in (day, month))
    gap = rng.uniform(0.5, 4)
    if rng.random() < 0.5:  # one above the other, with a level bar
        width = max(day.width, month.width)
        day_at = (width - day.width) / 2 + rng.gauss(1, 2), gap
        month_at = (width - month.width) / 2 + rng.gauss(-1, 2), -gap - len(month.ink)
        across = width + rng.uniform(0, 14)
        middle, up = width / 2, across * rng.uniform(-0.05, 0.22)
    else:
        rise, up = rng.uniform(0.2, 1), height * rng.uniform(1.3, 2.3)
        lean = rng.uniform(0.35, 0.7) + 0.5 * rise
        room = 2 * gap + lean * height * (1 - rise)
        day_at = 0, (rise - 1) * height / 2
        month_at = day.width + room, -(rise + 1) * height / 2
        middle, across = day.width + room / 2, lean * up
    bar = _stroke(across, up, int(max(day.ink.max(), month.ink.max())), rng)
    pieces = [(day_at[0], day.raised(day_at[1])), (month_at[0], month.raised(month_at[1]))]
    return assemble([*pieces, (middle - bar.width / 2, bar)]).raised(height / 2)


def _figures(writing: Writing, height: float) -> Writing:
    """Standing on the baseline at this height, without the scraps of other lines."""
    count, labels, boxes, _ = cv2.connectedComponentsWithStats((writing.ink > INKED).astype(np.uint8))
    if count > 1:
        tops, heights = boxes[:, cv2.CC_STAT_TOP], boxes[:, cv2.CC_STAT_HEIGHT]
        on_line = (tops < writing.baseline) & (tops + heights > writing.baseline - 1.3 * writing.x_height)
        on_line[0] = False
        if on_line.any():
            kept = cv2.dilate(on_line[labels.astype(int)].astype(np.uint8), np.ones((3, 3), np.uint8))
            writing = Writing(writing.ink * kept, 0).trimmed()
    ink = writing.scaled(min(height / len(writing.ink), MOST_ENLARGED)).ink
    return Writing(ink, len(ink))


def _stroke(across: float, up: float, darkness: int, rng: Random) -> Writing:
    """Its middle is on the baseline."""
    ink = np.zeros((round(abs(up)) + 6, round(across) + 6), np.uint8)
    along = np.linspace(0, 1, 6)
    ys = len(ink) / 2 - up * (along - 0.5) + rng.gauss(0, 0.8) * np.sin(np.pi * along)
    points = np.stack([3 + across * along, ys], axis=1) * 16  # in sixteenths of a pixel
    shade = round(darkness * rng.uniform(0.5, 1))
    cv2.polylines(ink, [points.astype(np.int32)], False, shade, 1, cv2.LINE_AA, 4)
    return Writing(ink, len(ink) / 2)
