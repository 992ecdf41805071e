"""Finds how a scan must be turned, mirrored or inverted to be read.

Ink is the thinner of a page's two shades, which tells a negative. For the rest, a few text lines are read
each way round, and the reader is far surer of one. The built-in reader does that whichever one reads the
book, so that the thresholds hold for all.
"""

import math
import statistics
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from extraction.pipeline.layout.dewarping import Page
from extraction.pipeline.layout.ink import flatten
from extraction.pipeline.layout.regions import Layout, LayoutAnalyser, TextLine
from extraction.pipeline.recognition.crops.lines import letter_band
from extraction.pipeline.recognition.crops.sizing import doubt
from extraction.pipeline.recognition.readers import BUILTIN, Reader
from extraction.pipeline.recognition.readers.builtin import SHIPPED_FOLDER, BuiltinReader
from extraction.pipeline.recognition.readers.second_reading import first_of
from records.domain.orientation import Orientation

RECENT_SCANS = 3  # of a book, whose fault the next one is expected to share
FLIPS = (Orientation.UPRIGHT, Orientation.MIRROR, Orientation.FLIP, Orientation.MIRROR | Orientation.FLIP)

# The reader's doubt of a letter. The right way round it is mostly 0.2 to 0.8, and any other way over 0.7.
PLAIN, LEGIBLE = 0.55, 1.1
CLEARLY_LESS = 0.8  # of the doubt that the next best way leaves
LEAST_LETTERS = 25

SAMPLED_LINES = 12
GLANCE = 2  # every other one is enough to confirm the usual way
ROOM, LENGTH = 2.0, 6.0  # of a sample, in line pitches
ROOM_PIXELS = 96
LINE_HEIGHT = 4.3  # in heights of the small letters
LOWEST, HIGHEST = 0.4, 0.8  # the same, as a share of the room
LINES_A_PAGE = 40  # where no table gives the pitch
SHADE_SAMPLES = 600  # along the longer side
WIDEST_STROKE = 5  # in those samples


def usual_orientation(earlier: Sequence[Orientation]) -> Orientation:
    """What a book's next scan is likely to need, given what those before it needed."""
    return statistics.mode(earlier[-RECENT_SCANS:] or [Orientation.UPRIGHT])


def find_orientation(
    grey: np.ndarray, analyser: LayoutAnalyser, reader: Reader, usual: Orientation
) -> tuple[Orientation, Layout]:
    """Find what makes a scan upright, and its layout then.

    The `usual` way is tried first, so a scan that is like its book is analysed only once. A scan that
    is legible no way round, such as a blank one, is taken to be like its book.
    """
    judge = first_of(reader) if first_of(reader).name == BUILTIN else _builtin()
    layout = cache(lambda way: analyser(way.upright(grey)))

    def doubts(way: Orientation, flips: Sequence[Orientation], every: int = 1) -> dict[Orientation, float]:
        """Lines lie in the same places however a page is flipped, so one layout serves for all flips."""
        lines = _samples(way.upright(grey), layout(way), every)
        return {way ^ flip: _doubt([flip.upright(line) for line in lines], judge) for flip in flips}

    shade = Orientation.INVERT if _is_negative(grey) else Orientation.UPRIGHT
    for first in dict.fromkeys((usual & ~Orientation.INVERT | shade, usual)):
        found = doubts(first, FLIPS[:1], GLANCE)
        if found[first] > PLAIN:
            found |= doubts(first, FLIPS[1:], GLANCE)
        if _clear_best(found) != first:
            found = doubts(first, FLIPS) | doubts(first ^ Orientation.TRANSPOSE, FLIPS)
        if (best := _clear_best(found)) is not None:
            return best, layout(best)
    return usual, layout(usual)


@cache
def _builtin() -> Reader:
    return BuiltinReader(BUILTIN, SHIPPED_FOLDER, threads=1)


def _is_negative(grey: np.ndarray) -> bool:
    """Whether the fine marks are lighter than what lies around them."""
    step = max(1, max(grey.shape) // SHADE_SAMPLES)
    small = np.ascontiguousarray(grey[::step, ::step])
    marks = small.astype(np.float32) - cv2.medianBlur(small, WIDEST_STROKE)
    return bool((marks * marks * marks).sum() > 0)


def _doubt(lines: Sequence[np.ndarray], judge: Reader) -> float:
    read = judge.read(lines)
    return doubt(read) if sum(len(line.text) for line in read) >= LEAST_LETTERS else math.inf


def _clear_best(doubts: dict[Orientation, float]) -> Orientation | None:
    best, *others = sorted(doubts, key=doubts.__getitem__)
    clear = all(doubts[best] < CLEARLY_LESS * doubts[other] for other in others)
    return best if clear and doubts[best] < LEGIBLE else None


def _samples(grey: np.ndarray, layout: Layout, every: int) -> list[np.ndarray]:
    """The middles of the longest lines."""
    lines = []
    for page in layout.pages:
        pitch = page.tables[0].pitch if page.tables else page.page.size[1] / LINES_A_PAGE
        written = (line for table in page.tables for cell in table.cells for line in cell.lines)
        level = (line for line in dict.fromkeys((*written, *page.headings)) if not line.turned)
        lines += [(page.page, line, pitch) for line in level]
    lines.sort(key=lambda found: -found[1].length)
    return [_sample(grey, *found) for found in lines[:SAMPLED_LINES:every]]


def _sample(grey: np.ndarray, page: Page, line: TextLine, pitch: float) -> np.ndarray:
    """Cut straight from the scan, with as much room below the letters as above: either may be up."""
    half, room = min(line.length + pitch / 2, LENGTH * pitch) / 2, ROOM * pitch
    left, right = line.x - half, line.x + half
    corners = [(x, line.y_at(x) + down * room / 2) for x, down in ((left, -1), (right, -1), (left, 1))]
    width = round(2 * half * ROOM_PIXELS / room)
    to_scan = cv2.getAffineTransform(
        np.array([(0, 0), (width, 0), (0, ROOM_PIXELS)], np.float32),
        np.array(page.to_scan(np.array(corners)), np.float32),
    )
    flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
    ink = flatten(cv2.warpAffine(grey, to_scan, (width, ROOM_PIXELS), flags=flags, borderMode=border))
    top, bottom = letter_band(ink)
    height = min(max(LINE_HEIGHT * (bottom - top), LOWEST * ROOM_PIXELS), HIGHEST * ROOM_PIXELS)
    return ink[max(round((top + bottom - height) / 2), 0) : round((top + bottom + height) / 2)]
