"""Pastes real handwriting into synthetic pages. Layout needs the look of a line, not its words."""

from collections import defaultdict
from pathlib import Path
from random import Random

import cv2
import numpy as np
from pyarrow import parquet

from extraction.pipeline.recognition.crops.lines import letter_band
from extraction.training.handwriting import Hand, Writing

LETTER_WIDTH = 1.5  # in x-heights
SHORTEST_TEXT = 5
LEAST_LINES = 8  # of one page, for a hand
SHORTEST_LINE = 6  # in its heights


class BorrowedHand:
    """Writes a stretch of one real page's lines in place of any word; `pen` writes figures and marks."""

    def __init__(self, lines: list[bytes], pen: Hand) -> None:
        self.lines, self.pen = [_writing(line) for line in lines], pen
        self.x_height = float(np.median([line.x_height for line in self.lines]))

    def write(self, text: str, rng: Random) -> Writing:
        if len(text) < SHORTEST_TEXT or not any(map(str.isalpha, text)):
            return self.pen.write(text, rng)
        line = rng.choice(self.lines)
        width = min(round(len(text) * LETTER_WIDTH * self.x_height), line.width)
        left = rng.randint(0, line.width - width)
        ink = line.ink[:, left : left + width]
        middle = round(line.baseline - line.x_height / 2)
        written = np.flatnonzero(ink[max(middle - 4, 0) : middle + 4].max(axis=0) > 100)
        if len(written) < width / 5:
            return self.pen.write(text, rng)
        return Writing(ink[:, written[0] : written[-1] + 1], middle + self.x_height / 2, self.x_height)


def pages_of_lines(folder: Path) -> list[list[bytes]]:
    """Load each page's long lines from Parquet files with the columns `jpeg`, `text` and `page`."""
    pages = defaultdict(list)
    for path in sorted(folder.glob("*.parquet")):
        for line in parquet.read_table(path, columns=["jpeg", "text", "page"]).to_pylist():
            if len(line["text"]) > 3 * SHORTEST_LINE:
                pages[path, line["page"]].append(line["jpeg"])
    return [lines for lines in pages.values() if len(lines) >= LEAST_LINES]


def _writing(encoded: bytes) -> Writing:
    grey = cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert grey is not None
    dark, paper = np.percentile(grey, (2, 60))
    top, bottom = letter_band(grey)
    # The lines above and below fade out, since nothing marks them.
    fade = np.interp(np.arange(len(grey)), np.array([0, 0.14, 0.88, 1]) * len(grey), (0, 1, 1, 0))
    ink = np.clip((0.95 * paper - grey) / max(paper - dark, 1), 0, 1) * fade[:, None]
    return Writing((255 * ink).astype(np.uint8), bottom, max(bottom - top, len(grey) / 6))
