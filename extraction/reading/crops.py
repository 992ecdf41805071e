"""Cut the lines of a plan out of the scan, as the readers expect them."""

from collections import defaultdict
from dataclasses import dataclass, replace

import cv2
import numpy as np

from extraction.reading.fitting import Fit, best_fit
from extraction.reading.marks import runs
from extraction.reading.plan import PagePlan, Strip
from extraction.reading.readers import Reader
from extraction.reading.strips import part

# A crop's height, in heights of the small letters, and in line pitches where that fits between.
LOWEST, HIGHEST = 3.2, 5.5
PITCHES = 1.3
HEADING = 3.2
# In crop heights:
END_MARGIN = 0.18
HEADING_MARGIN = 0.35
TITLE_TAIL = 2.5  # a printed title often ends in a year that is written faintly
WIDEST_GAP = 0.9
SHORT = 1.1  # a line no longer than this may be a stacked date
TITLE = 3.0
TRIAL, TRIAL_LINE = 24.0, 6.0  # the least writing that settles a column's fit, and the most from one line
TALLEST_STACK = 1.9
STACK_GAP = 0.16
ABOVE = 0.54  # capitals rise further than tails fall
DARK = 170  # of 255


@dataclass(frozen=True, slots=True)
class Crop:
    image: np.ndarray
    corners: np.ndarray  # on the straightened page


def cut_lines(plan: PagePlan, ink: np.ndarray, zoom: float, reader: Reader) -> dict[Strip, Crop]:
    """Crops to suit `reader`, from `ink`: the straightened page, `zoom` times the plan's size."""
    crops = {}
    pitch = plan.tables[0].pitch if plan.tables else plan.page.size[1] / 40
    for table in plan.tables:
        columns: dict[int, list[Strip]] = defaultdict(list)
        for cell in table.cells:
            if cell.row >= table.heading_rows:
                columns[cell.column] += cell.strips
                continue
            for strip in cell.strips:
                crops[strip] = _cut(
                    ink, zoom, strip, HEADING * _letter_height(strip, ink, zoom, pitch), HEADING_MARGIN
                )
        height = _line_height(
            [strip for column in columns.values() for strip in column], ink, zoom, table.pitch
        )
        for column in columns.values():
            crops |= _cut_column(ink, zoom, column, height, reader)
    for strip in plan.headings:
        height = HEADING * _letter_height(strip, ink, zoom, 2 * pitch)
        longer = _with_tail(strip, ink, zoom, height) if strip.length > TITLE * height else strip
        crops[strip] = _cut(ink, zoom, longer, height, HEADING_MARGIN)
    return {strip: replace(crop, image=closed_up(crop.image)) for strip, crop in crops.items()}


def _cut_column(
    ink: np.ndarray, zoom: float, column: list[Strip], height: float, reader: Reader
) -> dict[Strip, Crop]:
    """Each column has its own fit, since a clerk cramps his hand in a narrow one."""

    def cut(strip: Strip, fit: Fit) -> Crop:
        crop = _cut(ink, zoom, strip, height / fit.size)
        method = cv2.INTER_AREA if fit.stretch < 1 else cv2.INTER_CUBIC
        return replace(crop, image=cv2.resize(crop.image, None, fx=fit.stretch, fy=1, interpolation=method))

    words = [strip for strip in column if strip.length >= SHORT * height]
    starts = [part(strip, strip.left, min(strip.right, strip.left + TRIAL_LINE * height)) for strip in words]
    trials = int(sum(strip.length for strip in starts) / (TRIAL * height))
    fit = best_fit(lambda fit: [cut(s, fit).image for s in starts[::trials]], reader) if trials else Fit()
    return {s: cut(s, fit) if s in words else _cut_whole(ink, zoom, s, height, column) for s in column}


def closed_up(line: np.ndarray) -> np.ndarray:
    """Without its wide blanks, which cost time and make a reader lose the next word's first letter."""
    keep = np.ones(line.shape[1], bool)
    half = round(WIDEST_GAP * len(line) / 2)
    for start, end in runs(~_written(line)):
        keep[start + half : max(end - half, 0)] = False
    return line[:, keep]


def _written(line: np.ndarray) -> np.ndarray:
    """The columns with more ink than a level rule has."""
    middle = line[len(line) // 4 : -(len(line) // 4)] < (DARK + 255) // 2
    return np.asarray(middle.sum(axis=0) > 0.07 * len(line))


def _with_tail(strip: Strip, ink: np.ndarray, zoom: float, height: float) -> Strip:
    tail = replace(
        strip, left=strip.right, right=strip.right + TITLE_TAIL * height, y=strip.y_at(strip.right)
    )
    words = runs(np.r_[True, _written(_cut(ink, zoom, tail, height, margin=0).image)], 0.5 * height * zoom)
    more = (words[0][1] - 1) / zoom
    return replace(strip, right=strip.right + more, y=strip.y + strip.slope * more / 2)


def _cut_whole(ink: np.ndarray, zoom: float, strip: Strip, height: float, column: list[Strip]) -> Crop:
    """A day written over its month can be taller than a line, and is then cut taller."""
    room = min((abs(other.y - strip.y) for other in column if other is not strip), default=np.inf)
    if room > height:
        tallest = min(TALLEST_STACK * height, 2 * room - height)
        dark = _cut(ink, zoom, strip, tallest, margin=0, above=0.5).image < DARK
        inked = dark[:, dark.mean(axis=0) < 0.8].sum(axis=1) > 0  # without upright rules
        for top, bottom in runs(inked, STACK_GAP * height * zoom):
            if top < len(dark) / 2 < bottom and bottom - top > 0.85 * height * zoom:
                middle = replace(strip, y=strip.y + (top + bottom) / 2 / zoom - tallest / 2)
                return _cut(ink, zoom, middle, max(1.1 * (bottom - top) / zoom, height), above=0.5)
    return _cut(ink, zoom, strip, height)


def _line_height(strips: list[Strip], ink: np.ndarray, zoom: float, pitch: float) -> float:
    """One height for the whole table: a ditto or a digit alone does not show the size of the hand."""
    longest = sorted(strips, key=lambda strip: -strip.length)[:15]
    if not longest:
        return PITCHES * pitch
    letters = float(np.median([_letter_height(strip, ink, zoom, pitch) for strip in longest]))
    return min(max(PITCHES * pitch, LOWEST * letters), HIGHEST * letters)


def _letter_height(strip: Strip, ink: np.ndarray, zoom: float, room: float) -> float:
    top, bottom = letter_band(_cut(ink, zoom, strip, room, margin=0, above=0.5).image)
    return max((bottom - top) / zoom, room / 8)


def letter_band(line: np.ndarray) -> tuple[int, int]:
    """Top and bottom of the small letters: the band, near the middle, where strokes are densest."""
    # Counting strokes crossed rather than ink leaves horizontal rules out.
    crossings = np.abs(np.diff(line.astype(np.float32), axis=1)).sum(axis=1)
    middle, near = len(crossings) // 2, max(len(crossings) // 6, 1)
    peak = middle - near + int(crossings[middle - near : middle + near].argmax())
    thin = np.flatnonzero(crossings < 0.55 * crossings[peak])
    return int(thin[thin < peak].max(initial=-1)) + 1, int(thin[thin > peak].min(initial=len(crossings)))


def _cut(
    ink: np.ndarray,
    zoom: float,
    strip: Strip,
    height: float,
    margin: float = END_MARGIN,
    above: float = ABOVE,
) -> Crop:
    left, right = strip.left - margin * height, strip.right + margin * height
    top = strip.y + strip.slope * (left - strip.x) - above * height
    to_page = np.array([[1, 0, left], [strip.slope, 1, top]])
    if strip.turned:
        # Read downwards; `opening` tries the other way round too.
        to_page = np.array([[strip.slope, -1, top + height], [1, 0, left]])
    corners = (
        np.array([[0, 0, 1], [right - left, 0, 1], [right - left, height, 1], [0, height, 1]]) @ to_page.T
    )
    to_ink = np.hstack([to_page[:, :2], (to_page[:, 2:] + 0.5) * zoom - 0.5])
    size = max(round((right - left) * zoom), 4), max(round(height * zoom), 4)
    image = cv2.warpAffine(
        ink, to_ink, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderValue=(255,)
    )
    return Crop(image, corners)
