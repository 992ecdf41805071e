"""Runs the reader that Muutto ships, and those that `muutto train reader` makes."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from extraction.pipeline.recognition.readers.ctc import CtcReader

MODEL_FILE = "reader.onnx"
SHIPPED_FOLDER = Path(__file__).parent
LINE_HEIGHT = 48
FRAME_WIDTH = 4
MARGIN = 8  # on either side, so that a narrow date has frames enough for its characters
OUTSIDE = -0.25  # the margin's ink: less than paper's, so the net knows a letter that the edge has cut
WIDTH_STEP = 16


class BuiltinReader(CtcReader):
    height = LINE_HEIGHT
    widest = 4096
    suits_half_precision = True

    def __init__(self, name: str, folder: Path, device: str = "cpu", threads: int | None = None) -> None:
        super().__init__(name, folder / MODEL_FILE, device, threads)
        self.classes = ["", *json.loads(self.net.facts["alphabet"])]

    def padded_width(self, width: int) -> int:
        return padded_width(width)

    def probabilities(self, lines: Sequence[np.ndarray], width: int) -> np.ndarray:
        return self.net(network_input(lines, width))


def padded_width(width: int) -> int:
    return math.ceil((width + 2 * MARGIN) / WIDTH_STEP) * WIDTH_STEP


def network_input(lines: Sequence[np.ndarray], width: int) -> np.ndarray:
    ink = np.full((len(lines), 1, LINE_HEIGHT, width), OUTSIDE, np.float32)
    for row, line in zip(ink, lines, strict=True):
        row[0, :, MARGIN : MARGIN + line.shape[1]] = (255 - line) / np.float32(255)
    return ink
