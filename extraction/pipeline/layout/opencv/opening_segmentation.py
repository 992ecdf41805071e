"""Segments an opening well enough to straighten it: paper, the gutter's shadow, plain rules and lines."""

import cv2
import numpy as np

from extraction.pipeline.layout.ink import flatten
from extraction.pipeline.layout.opencv import writing
from extraction.pipeline.layout.opencv.images import box, shrink, turn
from extraction.pipeline.layout.opencv.rules import plain_rules
from extraction.pipeline.layout.segmentation import SegmentationMaps

RULE = 1 / 22  # of the image's height: no pen stroke runs straight for so long
WRITING_INK = 75  # of 255
PAPER_BRIGHTNESS = 0.4  # of the brightest large part of the image
OPENING = 0.95  # paper at least this wide for its height is taken for two pages
GUTTER_SPREAD = 0.06  # of the paper's width, round its middle


def segment(grey: np.ndarray) -> SegmentationMaps:
    ink = 255 - flatten(grey)
    upright, level = plain_rules(ink, RULE * len(grey)), turn(plain_rules(turn(ink), 2 * RULE * len(grey)))
    small = shrink(grey)
    paper = _paper(small)
    strokes = shrink((ink > WRITING_INK) > (upright | level)) * paper
    pitch = writing.line_pitch(strokes, len(strokes))
    lines = writing.middles(strokes, pitch, writing.LEAST_LINE * writing.usual_density(strokes, pitch))
    column_edge, row_edge = (np.minimum(cv2.blur(shrink(rule), (3, 3)) * 2, 1) for rule in (upright, level))
    nothing = np.zeros_like(small)
    return SegmentationMaps(paper, _gutter(small, paper), column_edge, row_edge, lines, *[nothing] * 4)


def _paper(grey: np.ndarray) -> np.ndarray:
    blank = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, box(7, 7))
    bright = (blank > PAPER_BRIGHTNESS * np.percentile(blank, 85)).astype(np.uint8)
    bright = cv2.morphologyEx(bright, cv2.MORPH_CLOSE, box(len(grey) / 30, 3))
    return cv2.morphologyEx(bright, cv2.MORPH_OPEN, box(len(grey) / 20, len(grey) / 20)).astype(np.float32)


def _gutter(grey: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """Map the gutter as the broadest shadow near the middle. Rules are too thin to survive the closing."""
    x, _, width, height = cv2.boundingRect(paper.astype(np.uint8))
    if width < OPENING * height or not width:
        return np.zeros_like(grey)
    blank = cv2.blur(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, box(3, 1)), (1, 15))
    brightness = float(np.median(blank[paper > 0])) + 1
    broad, narrow = (
        cv2.morphologyEx(blank, cv2.MORPH_BLACKHAT, box(width / n, 1)) / brightness for n in (15, 80)
    )
    shadow = 1 - np.exp(-2 * cv2.blur(np.asarray(broad + narrow, np.float32), (3, 1)))
    central = np.exp(-(((np.arange(grey.shape[1]) - x - width / 2) / (GUTTER_SPREAD * width)) ** 2) / 2)
    return (central * (0.17 + 0.83 * shadow)).astype(np.float32)
