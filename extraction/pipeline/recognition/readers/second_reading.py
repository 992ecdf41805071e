"""Reads every line with a fast reader, and the words that it doubts again with a slow one."""

from collections.abc import Sequence

import numpy as np

from extraction.pipeline.recognition.fusion import Pairs, aligned, fused, trust_in_second
from extraction.pipeline.recognition.readers.protocol import Reader
from records.domain.cells import Line

DOUBTFUL = 0.5
FEWEST_LETTERS = 3
TRIAL_LINES = 16
LEAST_TRUST = 0.3  # a second reader that is so much the worse one only adds noise


class SecondReading:
    def __init__(self, name: str, first: Reader, second: Reader) -> None:
        self.name, self.first, self.second = name, first, second
        self.version = f"{first.version}+{second.version}"

    def read(self, crops: Sequence[np.ndarray]) -> list[Line]:
        """A few doubtful lines show whether the second reader is worth asking about the rest."""
        lines = self.first.read(crops)
        doubtful = [index for index, line in enumerate(lines) if _needs_second(line)]

        def read_again(indexes: list[int]) -> dict[int, Pairs]:
            again = self.second.read([crops[index] for index in indexes])
            return {index: aligned(lines[index], line) for index, line in zip(indexes, again, strict=True)}

        both = read_again(doubtful[:: len(doubtful) // TRIAL_LINES + 1])
        if trust_in_second(both.values()) < LEAST_TRUST:
            return lines
        both |= read_again([index for index in doubtful if index not in both])
        trust = trust_in_second(both.values())
        return [fused(line, both.get(index, []), trust) for index, line in enumerate(lines)]


def first_of(reader: Reader) -> Reader:
    """The reader to try crops with."""
    return reader.first if isinstance(reader, SecondReading) else reader


def _needs_second(line: Line) -> bool:
    """Only words do. Other readers know no stacked dates or dittos, and TrOCR invents text for a blank."""
    return line.confidence < DOUBTFUL and sum(map(str.isalpha, line.text)) >= FEWEST_LETTERS
