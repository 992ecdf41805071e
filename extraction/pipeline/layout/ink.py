"""Normalises a scan to dark ink on white paper, whatever the light, the colour cast or the film."""

import cv2
import numpy as np

PAPER_SAMPLES = 400  # along the longer side: coarse enough to hold no pen stroke
WIDEST_STROKE = 7  # in those samples
DARKEST_SHADOW = 0.12  # of the paper's usual brightness; anything darker is the film's border
INK_SHARE = 1.0  # per cent of a written page that is surely ink
LEAST_CONTRAST = 0.25  # so that the grain of a blank page is not stretched into writing


def to_grey(scan: np.ndarray) -> np.ndarray:
    return scan if scan.ndim == 2 else cv2.cvtColor(scan, cv2.COLOR_BGR2GRAY)


def flatten_at(grey: np.ndarray, scale: float) -> np.ndarray:
    return flatten(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))


def flatten(grey: np.ndarray) -> np.ndarray:
    """Divide by the paper's own brightness, and stretch the ink to near black."""
    height, width = grey.shape
    step = max(1, max(height, width) // PAPER_SAMPLES)
    small = cv2.resize(grey, (max(1, width // step), max(1, height // step)), interpolation=cv2.INTER_AREA)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((WIDEST_STROKE, WIDEST_STROKE), np.uint8))
    paper = cv2.resize(cv2.blur(paper, (3, 3)), (width, height), interpolation=cv2.INTER_LINEAR)
    flat = cv2.divide(grey, paper, scale=255)
    dark = paper <= DARKEST_SHADOW * np.percentile(small, 75)
    flat[dark] = 255
    sample = flat[::3, ::3][~dark[::3, ::3]]
    if not sample.size:
        return flat
    ink, white = np.percentile(sample, (INK_SHARE, 55))
    ink = min(ink, white * (1 - LEAST_CONTRAST))
    levels = np.interp(np.arange(256), (ink - 0.12 * (white - ink), white), (0, 255))
    return cv2.LUT(flat, levels.astype(np.uint8))
