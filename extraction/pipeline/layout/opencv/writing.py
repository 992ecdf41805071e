"""Finds the middles of text lines by smearing the pen strokes along them."""

import cv2
import numpy as np
import scipy  # its parts load when they are first used

from extraction.pipeline.layout.opencv.images import box

PITCH_RANGE = (1 / 75, 1 / 16)  # of the page's height
# In line pitches:
ALONG, ACROSS = 0.55, 0.17  # the smear
APART = 0.55  # a weaker crest nearer than this is only the loops of a stronger one's letters
# Of the smeared ink on the page's own lines:
LEAST_LINE = 0.28
LEAST_MARK = 0.08  # in a narrow column, where a lone stroke is a count or a ditto


def line_pitch(strokes: np.ndarray, page_height: int) -> float:
    """Measure the shortest step at which the writing clearly repeats down the page."""
    height = len(strokes)
    bands = cv2.resize(
        strokes, (max(12 * strokes.shape[1] // page_height, 1), height), interpolation=cv2.INTER_AREA
    )
    bands = bands - cv2.blur(bands, (1, max(page_height // 15, 1)))
    steps = np.arange(
        max(round(PITCH_RANGE[0] * page_height), 1), min(round(PITCH_RANGE[1] * page_height), height)
    )
    echo = np.array([float((bands[step:] * bands[:-step]).sum()) for step in steps])
    top = echo.max(initial=0)
    peaks, _ = scipy.signal.find_peaks(echo, height=0, prominence=0.3 * top)
    return float(steps[peaks[0]]) if len(peaks) and top > 0 else max(page_height / 40, 2)


def smear(strokes: np.ndarray, pitch: float) -> np.ndarray:
    return cv2.GaussianBlur(
        strokes, (0, 0), ALONG * pitch, sigmaY=ACROSS * pitch, borderType=cv2.BORDER_CONSTANT
    )


def usual_density(strokes: np.ndarray, pitch: float) -> float:
    inked = smear(strokes, pitch)[strokes > 0.4]
    return max(float(np.percentile(inked, 60)), 0.05) if inked.size else 1.0


def middles(strokes: np.ndarray, pitch: float, least: float) -> np.ndarray:
    """Map the crests that are denser than `least` and have ink under them."""
    smeared = smear(strokes, pitch)
    crest = (smeared >= cv2.dilate(smeared, box(1, 2 * APART * pitch))) & (smeared > least)
    inked = cv2.dilate((strokes > 0.2).astype(np.uint8), box(0.15 * pitch, 0.4 * pitch))
    inked = cv2.morphologyEx(inked, cv2.MORPH_CLOSE, box(0.5 * pitch, 1), borderValue=(0,))
    return np.minimum(cv2.blur((crest & (inked > 0)).astype(np.float32), (3, 3)) * 3, 1)
