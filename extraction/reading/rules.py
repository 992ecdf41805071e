"""The marks of a page by OpenCV alone: bright paper, long thin rules, and ridges of ink."""

import cv2
import numpy as np
from scipy.signal import find_peaks

from extraction.reading.ink import flatten
from extraction.reading.marks import STRIDE, Marks, runs

# Shares of the image's height:
RULE = 1 / 22  # no pen stroke runs straight for so long
PITCH_RANGE = (1 / 70, 1 / 18)
HEADER_ZONE = 0.3  # of the page, from its top
HEADER_HEIGHT = (0.015, 0.16)
RULE_INK, WRITING_INK = 0.1, 0.3
OPENING = 0.95  # paper at least this wide for its height is taken for two pages
LEAST_RULES = 2  # side by side, for a table


def find_marks(grey: np.ndarray) -> Marks:
    height, width = grey.shape
    size = width // STRIDE, height // STRIDE

    def shrink(image: np.ndarray) -> np.ndarray:
        return cv2.resize(image.astype(np.float32), size, interpolation=cv2.INTER_AREA)

    ink = 1 - flatten(grey).astype(np.float32) / 255
    length = max(round(RULE * height), 3)
    upright, level = (
        _rules(ink, length),
        np.ascontiguousarray(_rules(np.ascontiguousarray(ink.T), 2 * length).T),
    )
    small = shrink(grey)
    paper = _paper(small)
    gutter = _gutter(small, paper)
    strokes = shrink((ink > WRITING_INK) & ~upright & ~level) * paper
    writing, pitch = _writing(strokes)
    column_edge, row_edge = (
        np.minimum(cv2.blur(shrink(rule), (3, 3)) * 2, 1) * paper for rule in (upright, level)
    )
    header, body = np.zeros_like(small), np.zeros_like(small)
    middle = int(gutter.sum(axis=0).argmax()) if gutter.any() else 0
    for page in (np.s_[:, :middle], np.s_[:, middle:]):
        if paper[page].any():
            _fill_gaps(column_edge[page], writing[page], pitch)
            _zones(column_edge[page], row_edge[page], paper[page], header[page], body[page])
    nothing = np.zeros_like(small)
    return Marks(paper, gutter, column_edge, row_edge, writing, nothing, nothing, header, body)


def _box(width: float, height: float) -> np.ndarray:
    return np.ones((max(round(height), 1) | 1, max(round(width), 1) | 1), np.uint8)


def _rules(ink: np.ndarray, length: int) -> np.ndarray:
    """Upright rules: thin, and unbroken but for specks over a long way."""
    thin = cv2.morphologyEx(cv2.blur(ink, (1, 7)), cv2.MORPH_TOPHAT, _box(9, 1)) > RULE_INK
    mended = cv2.morphologyEx(cv2.dilate(thin.astype(np.uint8), _box(3, 1)), cv2.MORPH_CLOSE, _box(1, 3))
    return cv2.morphologyEx(mended, cv2.MORPH_OPEN, _box(1, length)) > 0


def _paper(grey: np.ndarray) -> np.ndarray:
    blank = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _box(7, 7))
    bright = (blank > 0.4 * np.percentile(blank, 80)).astype(np.uint8)
    bright = cv2.morphologyEx(bright, cv2.MORPH_CLOSE, _box(len(grey) / 40, 3))
    return cv2.morphologyEx(bright, cv2.MORPH_OPEN, _box(len(grey) / 20, len(grey) / 20)).astype(np.float32)


def _gutter(grey: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """The fold is the broadest shadow near the middle; rules are too thin to survive the closing."""
    x, _, width, height = cv2.boundingRect(paper.astype(np.uint8))
    if width < OPENING * height or not width:
        return np.zeros_like(grey)
    blank = cv2.blur(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _box(3, 1)), (1, 15))
    shadow = cv2.morphologyEx(blank, cv2.MORPH_BLACKHAT, _box(width / 20, 1)) / (np.median(blank) + 1)
    central = np.exp(-(((np.arange(grey.shape[1]) - x - width / 2) / (0.06 * width)) ** 2))
    return (central * (0.2 + 0.8 * np.minimum(3 * shadow, 1))).astype(np.float32)


def _writing(strokes: np.ndarray) -> tuple[np.ndarray, float]:
    """The crests of the ink, smeared along the lines; and the lines' pitch."""
    height = len(strokes)
    bands = cv2.resize(strokes, (12, height), interpolation=cv2.INTER_AREA)
    bands = bands - cv2.blur(bands, (1, max(height // 15, 1)))
    steps = np.arange(max(round(PITCH_RANGE[0] * height), 1), max(round(PITCH_RANGE[1] * height), 2))
    echo = np.array([float((bands[step:] * bands[:-step]).sum()) for step in steps])
    peaks, _ = find_peaks(echo, height=0.6 * echo.max())
    pitch = float(steps[peaks[0]]) if len(peaks) else height / 40
    smear = cv2.GaussianBlur(strokes, (0, 0), sigmaX=0.45 * pitch, sigmaY=0.17 * pitch)
    crest = (smear >= cv2.dilate(smear, _box(1, 0.9 * pitch))) & (smear > 0.035)
    inked = (
        cv2.dilate((cv2.blur(strokes, (3, 3)) > 0.12).astype(np.uint8), _box(0.3 * pitch, 0.4 * pitch)) > 0
    )
    return np.minimum(cv2.blur((crest & inked).astype(np.float32), (3, 3)) * 3, 1), pitch


def _fill_gaps(column_edge: np.ndarray, writing: np.ndarray, pitch: float) -> None:
    """On a page without rules, columns are parted by lanes that almost no line crosses."""
    ruled = cv2.dilate(column_edge, _box(pitch, 1)).mean(axis=0) > 0.5
    if len(runs(ruled)) > LEAST_RULES + 2:
        return
    crossing = writing.sum(axis=0)
    written = np.flatnonzero(writing.sum(axis=1) > 0.05 * writing.shape[1])
    for start, end in runs(crossing < 0.06 * crossing.max())[1:-1]:
        if written.size and not ruled[start:end].any():
            lane = max(end - round(pitch / 3), (start + end) // 2)
            column_edge[
                max(written[0] - round(pitch), 0) : written[-1] + round(pitch), lane - 1 : lane + 2
            ] = 1


def _zones(
    column_edge: np.ndarray, row_edge: np.ndarray, paper: np.ndarray, header: np.ndarray, body: np.ndarray
) -> None:
    """A table lies where rules run side by side; its headings between the first two rules across it."""
    height, width = paper.shape
    inner = cv2.erode(paper, _box(width / 12, 1), borderValue=(0,))
    rules = (np.diff((column_edge * inner > 0.5).astype(np.int8), axis=1) > 0).sum(axis=1)
    ruled = runs(rules >= max(LEAST_RULES, 0.35 * np.percentile(rules, 70)), height / 15)
    if not ruled:
        return
    top, bottom = max(ruled, key=lambda run: run[1] - run[0])
    across = cv2.dilate(row_edge, _box(1, height / 50)).mean(axis=1) > 0.5
    lines = [(start + end) // 2 for start, end in runs(across) if end < top + HEADER_ZONE * height]
    under = [y for y in lines if HEADER_HEIGHT[0] * height < y - top < HEADER_HEIGHT[1] * height]
    start = under[0] if under else top
    header[top:start], body[start:bottom] = paper[top:start], paper[start:bottom]
