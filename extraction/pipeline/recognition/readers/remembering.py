"""Spares a reader the crops that it has already seen, as it has those that won a trial."""

from collections.abc import Sequence

import numpy as np

from extraction.pipeline.recognition.readers.protocol import Reader
from extraction.pipeline.recognition.readers.second_reading import SecondReading
from records.domain.cells import Line


def remembering(reader: Reader) -> Reader:
    """The same reader, for one opening. It keeps every crop."""
    if isinstance(reader, SecondReading):
        return SecondReading(reader.name, _Remembering(reader.first), reader.second)
    return _Remembering(reader)


class _Remembering:
    def __init__(self, reader: Reader) -> None:
        self._reader, self.name, self.version = reader, reader.name, reader.version
        self._lines: dict[tuple[int, bytes], Line] = {}

    def read(self, crops: Sequence[np.ndarray]) -> list[Line]:
        keys = [(len(crop), crop.tobytes()) for crop in crops]
        new = {key: crop for key, crop in zip(keys, crops, strict=True) if key not in self._lines}
        self._lines.update(zip(new, self._reader.read(list(new.values())), strict=True))
        return [self._lines[key] for key in keys]
