"""Reads every line with a fast reader, and those that it doubts again with a slow one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from extraction.pipeline.recognition.readers.protocol import Reader
from records.domain.cells import Line

DOUBTFUL = 0.5


class SecondReading:
    def __init__(self, name: str, first: Reader, second: Reader) -> None:
        self.name, self.first, self.second = name, first, second
        self.version = f"{first.version}+{second.version}"

    def read(self, crops: Sequence[np.ndarray]) -> list[Line]:
        lines = self.first.read(crops)
        # A crop that seems empty is left so: TrOCR invents text for one.
        doubtful = [index for index, line in enumerate(lines) if line.text and line.confidence < DOUBTFUL]
        for index, again in zip(
            doubtful, self.second.read([crops[index] for index in doubtful]), strict=True
        ):
            lines[index] = _better(lines[index], again)
        return lines


def _better(first: Line, second: Line) -> Line:
    if first.text == second.text:
        return replace(first, confidence=max(first.confidence, second.confidence))
    # The first reading's frames go with its text, or a decoder would bring that back.
    return second if second.text and second.confidence > max(first.confidence, DOUBTFUL) else first
