"""The base of the CTC readers, which batches lines by width and runs the batches side by side."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np

from extraction.pipeline.processes import usable_threads
from extraction.pipeline.recognition.ctc_decoding import decode_all
from extraction.pipeline.recognition.readers.protocol import hash_files
from extraction.pipeline.shared_device import is_shared, open_net
from records.domain.cells import Line

# A CPU is fastest while a batch stays in its cache; a GPU wants all it can get.
CPU_BATCH_PIXELS = 48 * 2048
CUDA_BATCH_PIXELS = 48 * 32768
# A GPU has a session for each width, so it gets few.
CUDA_WIDTHS = (128, 256, 512, 1024, 2048, 4352)
CALLS_TO_SHARED_DEVICE = 16  # at once


def scale_to_height(crop: np.ndarray, height: int, widest: int) -> np.ndarray:
    """Scale a crop in proportion, but squeeze one that would be wider than `widest`."""
    if not crop.size:
        return np.full((height, 1), 255, np.uint8)
    width = min(max(round(crop.shape[1] * height / crop.shape[0]), 1), widest)
    method = cv2.INTER_AREA if crop.shape[0] > height else cv2.INTER_CUBIC
    return cv2.resize(crop, (width, height), interpolation=method)


class CtcReader(ABC):
    height: int
    widest: int
    classes: Sequence[str]
    suits_half_precision = False

    def __init__(self, name: str, model: Path, device: str, threads: int | None) -> None:
        self.name = name
        self.version = hash_files([model])
        self.net = open_net(model, device, half=self.suits_half_precision)
        threads = CALLS_TO_SHARED_DEVICE if is_shared() else threads or usable_threads()
        self._map = ThreadPoolExecutor(threads).map if threads > 1 else map
        self.batch_pixels = CPU_BATCH_PIXELS if device == "cpu" else CUDA_BATCH_PIXELS
        self._widths = () if device == "cpu" else CUDA_WIDTHS

    @abstractmethod
    def padded_width(self, width: int) -> int:
        """Round a width up for batching, by the line alone, so that it reads the same in any batch."""

    @abstractmethod
    def probabilities(self, lines: Sequence[np.ndarray], width: int) -> np.ndarray:
        """Run the model on scaled lines, padded to `width`. Gives lines x frames x classes."""

    def read(self, crops: Sequence[np.ndarray]) -> list[Line]:
        scaled = [scale_to_height(crop, self.height, self.widest) for crop in crops]

        def read_batch(batch: tuple[int, list[int]]) -> dict[int, Line]:
            width, indexes = batch
            outputs = self.probabilities([scaled[index] for index in indexes], width)
            return dict(zip(indexes, decode_all(outputs, self.classes), strict=True))

        lines: dict[int, Line] = {}
        for read in self._map(read_batch, self._batches(scaled)):
            lines |= read
        return [lines.get(index, Line("", 1.0)) for index in range(len(crops))]

    def _batches(self, scaled: Sequence[np.ndarray]) -> Iterator[tuple[int, list[int]]]:
        by_width = defaultdict(list)
        for index, line in enumerate(scaled):
            if np.ptp(line):  # a net may see a figure in a sliver of bare paper
                least = self.padded_width(line.shape[1])
                by_width[next((width for width in self._widths if width >= least), least)].append(index)
        for width, indexes in sorted(by_width.items(), reverse=True):
            size = max(1, self.batch_pixels // (width * self.height))
            for start in range(0, len(indexes), size):
                yield width, indexes[start : start + size]
