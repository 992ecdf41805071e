"""What a coarse or a black-and-white scan leaves of a line."""

from random import Random

import cv2
import numpy as np

COARSE_X_HEIGHTS = (4.0, 9.0)  # pixels of the scan, in the small letters
BILEVEL = 0.3
THRESHOLDS = (0.2, 0.6)  # of the darkest ink: a low one fills the loops, a high one drops the hairlines


def digitised(ink: np.ndarray, x_height: float, rng: Random) -> np.ndarray:
    """The line as a poor scan has it, enlarged to its own size again."""
    height, width = ink.shape
    bilevel = rng.random() < BILEVEL
    step = max(x_height / rng.uniform(*COARSE_X_HEIGHTS) / (1 + bilevel), 1)
    blurred = cv2.GaussianBlur(ink, (0, 0), step * rng.uniform(0.25, 0.55))
    size = max(round(width / step), 1), round(height / step)
    small = cv2.resize(blurred, size, interpolation=cv2.INTER_AREA)
    darkest = max(float(np.percentile(small, 99.5)), 1)
    if darkest < ink.max() / 4:  # a speck or a ditto, which would be lost or blown up
        return ink
    if bilevel:
        small = np.where(small > darkest * rng.uniform(*THRESHOLDS), 255, 0).astype(np.uint8)
    else:
        small = cv2.convertScaleAbs(small, alpha=rng.uniform(200, 330) / darkest)
    return cv2.resize(small, (width, height), interpolation=cv2.INTER_CUBIC)
