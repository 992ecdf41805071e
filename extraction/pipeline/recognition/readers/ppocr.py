"""Runs PaddleOCR's recognition models as ONNX, such as the National Archives of Finland's."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from extraction.pipeline.recognition.readers.ctc import CtcReader
from extraction.pipeline.recognition.readers.protocol import ReaderError

MODEL_FILE = "inference.onnx"
SETTINGS_FILE = "inference.yml"
ARCHIVES_HEIGHT = 96
LEAST_ASPECT = 320 / 96  # the narrowest input on which the archives' model was trained
WIDTH_STEP = 32


class PpOcrReader(CtcReader):
    widest = 3200

    def __init__(self, name: str, folder: Path, device: str = "cpu", threads: int | None = None) -> None:
        super().__init__(name, folder / MODEL_FILE, device, threads)
        # The base loader keeps a dictionary's 1, ~ and = as the characters that they are.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        settings = yaml.load((folder / SETTINGS_FILE).read_bytes(), loader)
        try:
            self.classes = ["", *settings["PostProcess"]["character_dict"], " "]
        except (KeyError, TypeError):
            raise ReaderError(f"{SETTINGS_FILE} has no PostProcess.character_dict") from None
        fixed_height = self.net.shape[2]
        self.height = fixed_height if isinstance(fixed_height, int) else _stated_height(settings)

    def padded_width(self, width: int) -> int:
        return math.ceil(max(width, self.height * LEAST_ASPECT) / WIDTH_STEP) * WIDTH_STEP

    def probabilities(self, lines: Sequence[np.ndarray], width: int) -> np.ndarray:
        batch = np.zeros((len(lines), 3, self.height, width), np.float32)
        for row, line in zip(batch, lines, strict=True):
            row[:, :, : line.shape[1]] = line / 127.5 - 1
        output = self.net(batch)
        if output.shape[2] != len(self.classes):
            raise ReaderError(
                f"the model has {output.shape[2]} classes, but the dictionary in {SETTINGS_FILE} "
                f"gives {len(self.classes)} with the blank and the space"
            )
        return output


def _stated_height(settings: dict[str, Any]) -> int:
    for step in settings.get("PreProcess", {}).get("transform_ops", []):
        if "RecResizeImg" in step:
            return int(step["RecResizeImg"]["image_shape"][1])
    return ARCHIVES_HEIGHT
