"""Measures the skew that is left after de-skewing: the paper's Table 4."""

import cv2
import numpy as np

from extraction.pipeline.layout.dewarping import projection_to
from records.domain.cells import Outline

Angles = tuple[float, float, float]  # the left edge, the gutter and the right edge: degrees from vertical


def angles(true_points: Outline, found_points: Outline = ()) -> Angles:
    """Measure how the true edges lean on the scan, or once the found points have straightened its pages."""
    truth = np.array(true_points, np.float32).reshape(2, 3, 2)
    if not found_points:
        return _lean(truth[:, 0]), _lean(truth[:, 1]), _lean(truth[:, 2])
    found = np.array(found_points, np.float32).reshape(2, 3, 2)
    left, right = (_straighten(truth[:, page : page + 2], found[:, page : page + 2]) for page in (0, 1))
    return _lean(left[:, 0]), (_lean(left[:, 1]) + _lean(right[:, 0])) / 2, _lean(right[:, 1])


def _straighten(points: np.ndarray, corners: np.ndarray) -> np.ndarray:
    return cv2.perspectiveTransform(points.copy(), np.linalg.inv(projection_to(corners)[2]))


def _lean(edge: np.ndarray) -> float:
    across, down = edge[1] - edge[0]
    return float(np.degrees(np.arctan2(across, down)))
