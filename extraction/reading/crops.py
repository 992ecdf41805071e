"""Cut the lines of a plan out of the scan, as the readers expect them."""

from dataclasses import dataclass

import cv2
import numpy as np

from extraction.reading.plan import PagePlan, Strip, TablePlan

# A crop's height, in heights of the small letters, and in line pitches where that fits between.
LOWEST, HIGHEST = 3.2, 5.5
PITCHES = 1.3
HEADING = 3.2
# In crop heights:
END_MARGIN = 0.18
ABOVE = 0.54  # capitals rise further than tails fall


@dataclass(frozen=True, slots=True)
class Crop:
    image: np.ndarray
    corners: np.ndarray  # on the straightened page


def cut_lines(plan: PagePlan, ink: np.ndarray, zoom: float) -> dict[Strip, Crop]:
    """A crop for each strip. `ink` is the straightened page, `zoom` times the plan's size."""
    crops = {}
    pitch = plan.tables[0].pitch if plan.tables else plan.page.size[1] / 40
    for table in plan.tables:
        height = _line_height(table, ink, zoom)
        for cell in table.cells:
            for strip in cell.strips:
                if cell.row >= table.heading_rows:
                    crops[strip] = _cut(ink, zoom, strip, height)
                elif strip not in crops:
                    crops[strip] = _cut(ink, zoom, strip, _heading_height(strip, ink, zoom, pitch))
    for strip in plan.headings:
        crops[strip] = _cut(ink, zoom, strip, _heading_height(strip, ink, zoom, 2 * pitch))
    return crops


def _line_height(table: TablePlan, ink: np.ndarray, zoom: float) -> float:
    """One height for the whole table: a ditto or a digit alone does not show the size of the hand."""
    strips = [strip for cell in table.cells if cell.row >= table.heading_rows for strip in cell.strips]
    longest = sorted(strips, key=lambda strip: -strip.length)[:15]
    if not longest:
        return PITCHES * table.pitch
    letters = float(np.median([_letter_height(strip, ink, zoom, table.pitch) for strip in longest]))
    return min(max(PITCHES * table.pitch, LOWEST * letters), HIGHEST * letters)


def _heading_height(strip: Strip, ink: np.ndarray, zoom: float, room: float) -> float:
    letters = _letter_height(strip, ink, zoom, room)
    # Figures and capitals have no small letters: their whole height was measured.
    return letters * (HEADING if strip.length > 8 * letters else 0.75 * HEADING)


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
