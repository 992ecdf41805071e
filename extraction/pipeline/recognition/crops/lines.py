"""Cut the lines of a plan out of the scan, as the readers expect them."""

from collections import defaultdict
from dataclasses import replace

import cv2
import numpy as np

from extraction.pipeline.layout.regions import PagePlan, Strip
from extraction.pipeline.layout.segmentation import runs
from extraction.pipeline.layout.text_lines import part
from extraction.pipeline.recognition.crops.cutting import DARK, Crop, cut
from extraction.pipeline.recognition.crops.short_lines import Stacks
from extraction.pipeline.recognition.crops.sizing import Fit, best_fit
from extraction.pipeline.recognition.readers import Reader

# A crop's height, in heights of the small letters, and in line pitches where that fits between.
LOWEST, HIGHEST = 3.2, 5.5
PITCHES = 1.3
HEADING = 3.2
WIDEST_PITCH = 1 / 28  # of the page: rows further apart than this do not make the writing larger
# In crop heights:
HEADING_MARGIN = 0.35
TITLE_TAIL = 2.5  # a printed title often ends in a year that is written faintly
WIDEST_GAP = 0.9
SHORT = 1.1  # a line no longer than this may be a stacked date
TITLE = 3.0
TRIAL, TRIAL_LINE = 24.0, 6.0  # the least writing that settles a column's fit, and the most from one line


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
                crops[strip] = cut(
                    ink, zoom, strip, HEADING * _letter_height(strip, ink, zoom, pitch), HEADING_MARGIN
                )
        crops |= _cut_columns(ink, zoom, list(columns.values()), table.pitch, reader)
    for strip in plan.headings:
        height = HEADING * _letter_height(strip, ink, zoom, 2 * pitch)
        longer = _with_tail(strip, ink, zoom, height) if strip.length > TITLE * height else strip
        crops[strip] = cut(ink, zoom, longer, height, HEADING_MARGIN)
    return {strip: replace(crop, image=closed_up(crop.image)) for strip, crop in crops.items()}


def _cut_columns(
    ink: np.ndarray, zoom: float, columns: list[list[Strip]], pitch: float, reader: Reader
) -> dict[Strip, Crop]:
    """Each column has its own fit, since a clerk cramps his hand in a narrow one."""
    strips = [strip for column in columns for strip in column]
    height = _line_height(strips, ink, zoom, pitch)
    fullest = max(columns, key=lambda column: sum(strip.length for strip in column), default=[])
    first = _fit(ink, zoom, [strip for strip in fullest if strip.length >= SHORT * height], height, reader)
    if first.size > 1:  # the hand is small, also in the columns that have too little to try
        height, first = height / first.size, replace(first, size=1)
    words = {strip for strip in strips if strip.length >= SHORT * height}
    stacks = Stacks(ink, zoom, height, pitch, list(words), reader)
    crops: dict[Strip, Crop] = {}
    for column in columns:
        own = [strip for strip in column if strip in words]
        fit = first if column is fullest else _fit(ink, zoom, own, height, reader)
        crops |= {strip: _fitted(ink, zoom, strip, height, fit) for strip in own}
        crops |= stacks.cut([strip for strip in column if strip not in words], column)
    return crops


def _fit(ink: np.ndarray, zoom: float, words: list[Strip], height: float, reader: Reader) -> Fit:
    starts = [part(strip, strip.left, min(strip.right, strip.left + TRIAL_LINE * height)) for strip in words]
    if not (trials := int(sum(strip.length for strip in starts) / (TRIAL * height))):
        return Fit()
    return best_fit(lambda fit: [_fitted(ink, zoom, s, height, fit).image for s in starts[::trials]], reader)


def _fitted(ink: np.ndarray, zoom: float, strip: Strip, height: float, fit: Fit) -> Crop:
    crop = cut(ink, zoom, strip, height / fit.size)
    method = cv2.INTER_AREA if fit.stretch < 1 else cv2.INTER_CUBIC
    return replace(crop, image=cv2.resize(crop.image, None, fx=fit.stretch, fy=1, interpolation=method))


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
    words = runs(np.r_[True, _written(cut(ink, zoom, tail, height, margin=0).image)], 0.5 * height * zoom)
    more = (words[0][1] - 1) / zoom
    return replace(strip, right=strip.right + more, y=strip.y + strip.slope * more / 2)


def _line_height(strips: list[Strip], ink: np.ndarray, zoom: float, pitch: float) -> float:
    """One height for the whole table: a ditto or a digit alone does not show the size of the hand."""
    longest = sorted(strips, key=lambda strip: -strip.length)[:15]
    if not longest:
        return PITCHES * pitch
    letters = float(np.median([_letter_height(strip, ink, zoom, pitch) for strip in longest]))
    return min(max(PITCHES * pitch, LOWEST * letters), HIGHEST * letters)


def _letter_height(strip: Strip, ink: np.ndarray, zoom: float, room: float) -> float:
    top, bottom = letter_band(cut(ink, zoom, strip, room, margin=0, above=0.5).image)
    return max((bottom - top) / zoom, min(room, WIDEST_PITCH * len(ink) / zoom) / 8)


def letter_band(line: np.ndarray) -> tuple[int, int]:
    """Top and bottom of the small letters: the band, near the middle, where strokes are densest."""
    # Counting strokes crossed rather than ink leaves horizontal rules out.
    crossings = np.abs(np.diff(line.astype(np.float32), axis=1)).sum(axis=1)
    middle, near = len(crossings) // 2, max(len(crossings) // 6, 1)
    peak = middle - near + int(crossings[middle - near : middle + near].argmax())
    thin = np.flatnonzero(crossings < 0.55 * crossings[peak])
    return int(thin[thin < peak].max(initial=-1)) + 1, int(thin[thin > peak].min(initial=len(crossings)))
