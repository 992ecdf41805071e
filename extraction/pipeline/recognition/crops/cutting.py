"""Cuts one text line out of a straightened page."""

from dataclasses import dataclass

import cv2
import numpy as np

from extraction.pipeline.layout.regions import TextLine

# In crop heights:
END_MARGIN = 0.18
ABOVE = 0.54  # capitals rise further than tails fall
DARK = 170  # of 255
# A line is resampled twice on its way to the reader, and linear steps blur small writing.
KEEP_SHARP = cv2.INTER_CUBIC


@dataclass(frozen=True, slots=True)
class Crop:
    image: np.ndarray
    corners: np.ndarray  # on the straightened page
    other_views: tuple[np.ndarray, ...] = ()  # which may read better


def cut(
    ink: np.ndarray,
    zoom: float,
    line: TextLine,
    height: float,
    margin: float = END_MARGIN,
    above: float = ABOVE,
) -> Crop:
    left, right = line.left - margin * height, line.right + margin * height
    top = line.y + line.slope * (left - line.x) - above * height
    to_page = np.array([[1, 0, left], [line.slope, 1, top]])
    if line.turned:
        # Sideways print runs up or down, as the printer liked.
        to_page = np.array([[line.slope, -1, top + height], [1, 0, left]])
    corners = (
        np.array([[0, 0, 1], [right - left, 0, 1], [right - left, height, 1], [0, height, 1]]) @ to_page.T
    )
    to_ink = np.hstack([to_page[:, :2], (to_page[:, 2:] + 0.5) * zoom - 0.5])
    size = max(round((right - left) * zoom), 4), max(round(height * zoom), 4)
    image = cv2.warpAffine(ink, to_ink, size, flags=KEEP_SHARP | cv2.WARP_INVERSE_MAP, borderValue=(255,))
    return Crop(image, corners, (cv2.rotate(image, cv2.ROTATE_180),) if line.turned else ())
