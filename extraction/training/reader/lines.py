"""A real line with its transcription."""

from dataclasses import dataclass

import cv2
import numpy as np

from extraction.pipeline.recognition.readers.builtin import LINE_HEIGHT, BuiltinReader
from extraction.pipeline.recognition.readers.ctc import scale_to_height

WIDER_THAN_A_STROKE = np.ones((13, 13), np.uint8)
PAPER_AND_INK_QUANTILES = (0.45, 0.99)
LEAST_CONTRAST = 60  # keeps an empty cell's grain from being stretched into ink
STRETCHED_INK = 225


@dataclass(frozen=True, slots=True)
class LabelledLine:
    ink: np.ndarray  # uint8, LINE_HEIGHT high: 0 is paper
    text: str
    source: str  # the file or folder
    group: str  # a book or a writer
    page: str

    @property
    def width(self) -> int:
        return int(self.ink.shape[1])

    @property
    def crop(self) -> np.ndarray:
        """As a reader is given it."""
        return 255 - self.ink


def line_ink(grey: np.ndarray) -> np.ndarray:
    """A line cut from any scan, made to look as if cut from a flattened page."""
    grey = scale_to_height(grey, LINE_HEIGHT, BuiltinReader.widest)
    paper = cv2.blur(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, WIDER_THAN_A_STROKE), (15, 15))
    ink = 255 - cv2.divide(grey, paper, scale=255)
    shares = cv2.calcHist([ink], [0], None, [256], [0, 256]).cumsum() / ink.size
    faintest, darkest = shares.searchsorted(PAPER_AND_INK_QUANTILES)
    stretch = STRETCHED_INK / max(darkest - faintest, LEAST_CONTRAST)
    return cv2.LUT(ink, ((np.arange(256) - faintest) * stretch).clip(0, 255).astype(np.uint8))
