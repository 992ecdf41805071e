"""Finds upright rules: thin lines of ink, longer than any pen stroke. Turn the page to find level ones."""

from dataclasses import dataclass

import cv2
import numpy as np
import scipy  # its parts load when they are first used

from extraction.pipeline.layout.opencv.images import box
from extraction.pipeline.layout.segmentation import runs

WIDEST = 9  # pixels of the working copy
STRAIGHT = 15  # of them, which a slanting letter is not
PLAIN = 26  # of 255: the ink of a rule that shows by itself
FAINT = 9  # and of one that shows only as a whole
BANDS = 14  # along a rule; each holds two or three lines of writing, and so the gaps between them
UNBROKEN = 12  # percentile of a band's ink that a rule keeps up and writing does not
LEANS = np.arange(-14, 15, 2)  # pixels from end to end, of a rule drawn by hand
LEAST_SUPPORT = 0.24  # of the page's length
DOUBLE_RULE = 9  # pixels within which two rules are one


@dataclass(frozen=True, slots=True)
class Rule:
    path: np.ndarray  # its x in every row of the page
    drawn: np.ndarray  # whether it shows in that row

    @property
    def x(self) -> float:
        return float(self.path.mean())


def thin_ink(ink: np.ndarray) -> np.ndarray:
    """Keep the ink that is narrow across, spread by a pixel since no rule is quite straight."""
    return cv2.dilate(cv2.morphologyEx(cv2.blur(ink, (1, 5)), cv2.MORPH_TOPHAT, box(WIDEST, 1)), box(3, 1))


def plain_rules(ink: np.ndarray, length: float) -> np.ndarray:
    mended = cv2.morphologyEx((thin_ink(ink) > PLAIN).astype(np.uint8), cv2.MORPH_CLOSE, box(1, 3))
    return cv2.morphologyEx(mended, cv2.MORPH_OPEN, box(1, length))


def trace_rules(ink: np.ndarray) -> list[Rule]:
    """Trace the rules of a straightened page, where a faint one adds up along its whole length."""
    thin = cv2.morphologyEx(thin_ink(ink), cv2.MORPH_OPEN, box(1, STRAIGHT))
    height, width = thin.shape
    if height < 4 * BANDS:
        return []
    bands = np.sort(thin[: height // BANDS * BANDS].reshape(BANDS, -1, width), axis=1, kind="stable")
    steady = bands[:, bands.shape[1] * UNBROKEN // 100].astype(np.float32)
    # Grain and dense writing lift a whole neighbourhood; a rule stands above it.
    around = scipy.ndimage.median_filter(steady, (1, 3 * WIDEST))
    above = np.maximum(steady - 1.6 * around - 1, 0)
    support = np.minimum(above / FAINT, 1)
    along = np.linspace(-0.5, 0.5, BANDS)
    xs = (
        np.rint(np.arange(width)[None, :, None] + LEANS[:, None, None] * along).astype(int).clip(0, width - 1)
    )
    score = (support + np.minimum(above / 255, 0.3))[np.arange(BANDS), xs].mean(axis=2)
    score -= 0.002 * np.abs(LEANS)[:, None]
    peaks, _ = scipy.signal.find_peaks(
        cv2.blur(score.max(axis=0)[None], (3, 1))[0], LEAST_SUPPORT, distance=DOUBLE_RULE
    )
    rules, taken = [], np.zeros_like(support, bool)
    for x in sorted(peaks, key=lambda x: -score[:, x].max()):
        line = xs[score[:, x].argmax(), x]
        near = np.clip(line[:, None] + np.arange(-4, 5), 0, width - 1)
        own = np.arange(BANDS)[:, None], near
        # A leaning line can borrow stretches of the rules on either side of it.
        if (support * ~taken)[np.arange(BANDS), line].mean() < 0.8 * LEAST_SUPPORT:
            continue
        taken[own] = True
        weights = above[own] ** 2 + 1e-3
        middles = scipy.ndimage.median_filter(
            (near * weights).sum(axis=1) / weights.sum(axis=1), 3, mode="nearest"
        )
        path = np.interp(
            np.arange(height), (along + 0.5) * (BANDS - 1) * height / BANDS + height / BANDS / 2, middles
        )
        rules.append(_rule(thin, np.rint(path).astype(int), float(np.percentile(above[own].max(axis=1), 70))))
    return sorted(rules, key=lambda rule: rule.x)


def _rule(thin: np.ndarray, path: np.ndarray, strength: float) -> Rule:
    band = len(path) // BANDS
    shows = thin[np.arange(len(path)), path] > min(0.4 * strength, PLAIN)
    drawn = np.zeros_like(shows)
    for start, end in runs(scipy.ndimage.median_filter(shows, band // 6 | 1)):
        drawn[start:end] = end - start > band / 2
    for start, end in runs(drawn, 3 * band):
        drawn[start:end] = end - start > band
    return Rule(path, drawn)


def draw_rules(rules: list[Rule], shape: tuple[int, ...]) -> np.ndarray:
    image = np.zeros(shape, np.uint8)
    for rule in rules:
        image[np.flatnonzero(rule.drawn), rule.path[rule.drawn]] = 1
    return cv2.dilate(image, box(5, 1))


def without_rules(ink: np.ndarray, rules: list[Rule], pitch: float) -> np.ndarray:
    """Erase the rules from the ink. A stroke that crosses one keeps all but the crossing."""
    long = cv2.morphologyEx(cv2.dilate(ink, box(3, 1)), cv2.MORPH_OPEN, box(1, 1.6 * pitch))
    rest = cv2.subtract(ink, long)
    crossing = cv2.morphologyEx(ink, cv2.MORPH_OPEN, box(7, 1))
    return np.where(draw_rules(rules, ink.shape) > 0, np.minimum(rest, crossing), rest)
