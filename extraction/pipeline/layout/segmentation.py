"""Segmentation maps: for each pixel, a belief from 0 to 1 that it is paper, a rule, writing and so on."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace

import cv2
import numpy as np

# Segmentation looks at a copy of the scan with this many pixels, where a page of fifty lines
# still keeps them apart. The maps are half as wide and high as that copy.
WORKING_AREA = 1600 * 1200
STRIDE = 2
PRESENT = 0.5


@dataclass(frozen=True, slots=True)
class SegmentationMaps:
    paper: np.ndarray  # the open pages, without the cover or the edges of other leaves
    gutter: np.ndarray
    column_edge: np.ndarray
    row_edge: np.ndarray
    writing: np.ndarray  # the middle of every line, written or printed
    turned: np.ndarray  # the same for lines that run up or down
    title: np.ndarray  # lines that belong to no cell: titles, years, page numbers
    header: np.ndarray  # the band of column headings
    body: np.ndarray  # the table below it

    def each(self, change: Callable[[np.ndarray], np.ndarray]) -> "SegmentationMaps":
        return replace(self, **{name: change(getattr(self, name)) for name in NAMES})


NAMES = tuple(field.name for field in fields(SegmentationMaps))

# Takes a working copy in grey.
Segmenter = Callable[[np.ndarray], SegmentationMaps]
# Takes the ink of a straightened page, at the working copy's scale, and the maps made before straightening.
Refiner = Callable[[np.ndarray, SegmentationMaps], SegmentationMaps]


def working_copy(grey: np.ndarray) -> np.ndarray:
    zoom = (WORKING_AREA / grey.size) ** 0.5
    width, height = (max(1, round(side * zoom / STRIDE)) * STRIDE for side in grey.shape[::-1])
    return cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)


def runs(present: np.ndarray, bridge: float = 0) -> list[tuple[int, int]]:
    """Find the start and end of each stretch of True, joining stretches at most `bridge` apart."""
    found: list[tuple[int, int]] = []
    padded = np.zeros(len(present) + 2, bool)
    padded[1:-1] = present
    for start, end in (padded[1:] != padded[:-1]).nonzero()[0].reshape(-1, 2).tolist():
        if found and start - found[-1][1] <= bridge:
            start = found.pop()[0]
        found.append((start, end))
    return found
