"""Cuts the text lines of a page's layout out of the scan, as the readers expect them."""

from collections import Counter, defaultdict
from dataclasses import replace

import cv2
import numpy as np

from extraction.pipeline.layout.regions import PageLayout, TextLine
from extraction.pipeline.layout.segmentation import runs
from extraction.pipeline.layout.text_lines import part
from extraction.pipeline.recognition.crops.cutting import DARK, Crop, cut
from extraction.pipeline.recognition.crops.short_lines import Stacks
from extraction.pipeline.recognition.crops.sizing import Fit, best_fit
from extraction.pipeline.recognition.readers import Reader
from extraction.pipeline.recognition.readers.second_reading import first_of
from extraction.pipeline.shared_device import side_by_side

# A crop's height, in heights of the small letters, and in line pitches where that fits between.
LOWEST, HIGHEST = 3.2, 5.5
PITCHES = 1.3
HEADING, SMALL_HEADING = 3.2, 4.0
COARSE_PRINT = 11  # pixels of the small letters
BLUR, SHARPENING = 0.11, 2.0  # an unsharp mask: its radius in those letters, and its amount
MOST_TITLES = 12  # more lines on a page with no table are running text
WIDEST_PITCH = 1 / 28  # of the page: rows further apart than this do not make the writing larger
# In crop heights:
HEADING_MARGIN = 0.35
TITLE_TAIL = 2.5  # a printed title often ends in a year that is written faintly
WIDEST_GAP = 0.9
SHORT = 1.1  # a line no longer than this may be a stacked date
TITLE = 3.0
TRIAL, TRIAL_LINE = 24.0, 6.0  # the least writing that settles a column's fit, and the most from one line


def cut_lines(layout: PageLayout, ink: np.ndarray, zoom: float, reader: Reader) -> dict[TextLine, Crop]:
    """Cut crops to suit `reader` from `ink`: the straightened page, `zoom` times the layout's size."""
    crops: dict[TextLine, Crop] = {}
    reader = first_of(reader)
    pitch = layout.tables[0].pitch if layout.tables else layout.page.size[1] / 40
    for table in layout.tables:
        columns: dict[int, list[TextLine]] = defaultdict(list)
        for cell in table.cells:
            if cell.row >= table.heading_rows:
                columns[cell.column] += cell.lines
                continue
            crops |= {line: _heading(ink, zoom, line, pitch) for line in cell.lines if line not in crops}
        filled = Counter(cell.row for cell in table.cells if cell.lines)
        beside = {line: filled[cell.row] for cell in table.cells for line in cell.lines}
        crops |= _cut_columns(ink, zoom, list(columns.values()), beside, table.pitch, reader)
    if not layout.tables and len(layout.headings) > MOST_TITLES:
        lines = list(layout.headings)
        crops |= _cut_columns(ink, zoom, [lines], dict.fromkeys(lines, 1), _pitch(lines) or pitch, reader)
    for line in (line for line in layout.headings if line not in crops):
        height = HEADING * _letter_height(line, ink, zoom, 2 * pitch)
        longer = _with_tail(line, ink, zoom, height) if line.length > TITLE * height else line
        crops[line] = cut(ink, zoom, longer, height, HEADING_MARGIN)
    return {
        line: Crop(closed_up(crop.image), crop.corners, tuple(map(closed_up, crop.other_views)))
        for line, crop in crops.items()
    }


def _pitch(lines: list[TextLine]) -> float:
    """The usual step from a long line to the next."""
    longest = max(line.length for line in lines)
    steps = np.diff(sorted(line.y for line in lines if line.length > longest / 2))
    return float(np.median(steps)) if len(steps) > 2 else 0


def _heading(ink: np.ndarray, zoom: float, line: TextLine, pitch: float) -> Crop:
    """Small print in a coarse scan blurs into blots, so it is also shown less enlarged, and sharpened."""
    letters = _letter_height(line, ink, zoom, pitch)
    crop = cut(ink, zoom, line, HEADING * letters, HEADING_MARGIN)
    if line.turned or letters * zoom > COARSE_PRINT:
        return crop
    image = cut(ink, zoom, line, SMALL_HEADING * letters, HEADING_MARGIN).image
    blurred = cv2.GaussianBlur(image, (0, 0), BLUR * letters * zoom)
    return replace(crop, other_views=(cv2.addWeighted(image, 1 + SHARPENING, blurred, -SHARPENING, 0),))


def _cut_columns(
    ink: np.ndarray,
    zoom: float,
    columns: list[list[TextLine]],
    beside: dict[TextLine, int],
    pitch: float,
    reader: Reader,
) -> dict[TextLine, Crop]:
    """Cut each column's lines at a size of its own, since a clerk cramps his hand in a narrow one."""
    lines = [line for column in columns for line in column]
    height = _line_height(lines, ink, zoom, pitch)
    fullest = max(columns, key=lambda column: sum(line.length for line in column), default=[])
    first = _fit(ink, zoom, [line for line in fullest if line.length >= SHORT * height], height, reader)
    if first.size > 1:  # the hand is small, also in the columns that have too little to try
        height, first = height / first.size, replace(first, size=1)
    words = {line for line in lines if line.length >= SHORT * height}
    stacks = Stacks(ink, zoom, height, pitch, beside, reader)

    def cut_column(column: list[TextLine]) -> dict[TextLine, Crop]:
        own = [line for line in column if line in words]
        fit = first if column is fullest else _fit(ink, zoom, own, height, reader)
        fitted = {line: _fitted(ink, zoom, line, height, fit) for line in own}
        return fitted | stacks.cut([line for line in column if line not in words], column)

    return {line: crop for crops in side_by_side(cut_column, columns) for line, crop in crops.items()}


def _fit(ink: np.ndarray, zoom: float, words: list[TextLine], height: float, reader: Reader) -> Fit:
    starts = [part(line, line.left, min(line.right, line.left + TRIAL_LINE * height)) for line in words]
    if not (trials := int(sum(line.length for line in starts) / (TRIAL * height))):
        return Fit()
    return best_fit(lambda fit: [_fitted(ink, zoom, s, height, fit).image for s in starts[::trials]], reader)


def _fitted(ink: np.ndarray, zoom: float, line: TextLine, height: float, fit: Fit) -> Crop:
    crop = cut(ink, zoom, line, height / fit.size)
    method = cv2.INTER_AREA if fit.stretch < 1 else cv2.INTER_CUBIC
    return replace(crop, image=cv2.resize(crop.image, None, fx=fit.stretch, fy=1, interpolation=method))


def closed_up(image: np.ndarray) -> np.ndarray:
    """Remove a crop's wide blanks, which cost time and make a reader lose the next word's first letter."""
    keep = np.ones(image.shape[1], bool)
    half = round(WIDEST_GAP * len(image) / 2)
    for start, end in runs(~_written(image)):
        keep[start + half : max(end - half, 0)] = False
    return image[:, keep]


def _written(image: np.ndarray) -> np.ndarray:
    """Mask the pixel columns that have more ink than a level rule has."""
    middle = image[len(image) // 4 : -(len(image) // 4)] < (DARK + 255) // 2
    return np.asarray(middle.sum(axis=0) > 0.07 * len(image))


def _with_tail(line: TextLine, ink: np.ndarray, zoom: float, height: float) -> TextLine:
    tail = replace(line, left=line.right, right=line.right + TITLE_TAIL * height, y=line.y_at(line.right))
    words = runs(np.r_[True, _written(cut(ink, zoom, tail, height, margin=0).image)], 0.5 * height * zoom)
    more = (words[0][1] - 1) / zoom
    return replace(line, right=line.right + more, y=line.y + line.slope * more / 2)


def _line_height(lines: list[TextLine], ink: np.ndarray, zoom: float, pitch: float) -> float:
    """Choose one crop height for the table: a ditto or a digit alone does not show the hand's size."""
    longest = sorted(lines, key=lambda line: -line.length)[:15]
    if not longest:
        return PITCHES * pitch
    letters = float(np.median([_letter_height(line, ink, zoom, pitch) for line in longest]))
    return min(max(PITCHES * pitch, LOWEST * letters), HIGHEST * letters)


def _letter_height(line: TextLine, ink: np.ndarray, zoom: float, room: float) -> float:
    top, bottom = letter_band(cut(ink, zoom, line, room, margin=0, above=0.5).image)
    return max((bottom - top) / zoom, min(room, WIDEST_PITCH * len(ink) / zoom) / 8)


def letter_band(image: np.ndarray) -> tuple[int, int]:
    """Find the top and bottom of the small letters: the band near the middle where strokes are densest."""
    # Counting strokes crossed rather than ink leaves horizontal rules out.
    crossings = np.abs(np.diff(image.astype(np.float32), axis=1)).sum(axis=1)
    middle, near = len(crossings) // 2, max(len(crossings) // 6, 1)
    peak = middle - near + int(crossings[middle - near : middle + near].argmax())
    thin = np.flatnonzero(crossings < 0.55 * crossings[peak])
    return int(thin[thin < peak].max(initial=-1)) + 1, int(thin[thin > peak].min(initial=len(crossings)))
