"""An opening as it is drawn, flat: its ink, and the truth about it."""

from collections import defaultdict
from dataclasses import dataclass, field
from random import Random

import cv2
import numpy as np

from extraction.pipeline.layout.regions import Rect
from extraction.training.handwriting import Writing
from extraction.training.handwriting.writing import stamp
from records.domain.cells import Side

# For each segmentation map, its lines or areas as arrays of x and y.
Shapes = dict[str, list[np.ndarray]]
MIDDLE = 0.55  # of a line, in x-heights above the baseline
SUBPIXEL = 4  # bits


@dataclass(frozen=True, slots=True)
class WrittenLine:
    text: str
    rect: Rect


@dataclass(frozen=True, slots=True)
class WrittenCell:
    row: int
    column: int
    rect: Rect
    lines: tuple[WrittenLine, ...]


@dataclass
class WrittenTable:
    side: Side
    cells: list[WrittenCell] = field(default_factory=list)


class Sheet:
    def __init__(self, width: int, height: int, gutter: float | None, rng: Random) -> None:
        self.width, self.height, self.gutter, self.rng = width, height, gutter, rng
        self.ink = np.zeros((height, width), np.uint8)
        self.rules = np.zeros((height, width), np.uint8)
        self.shapes: Shapes = defaultdict(list)
        self.tables: list[WrittenTable] = []
        self.headings: list[WrittenLine] = []

    def label(self, name: str, *points: tuple[float, float]) -> None:
        self.shapes[name].append(np.array(points, np.float32))

    def label_area(self, name: str, rect: Rect) -> None:
        left, top, right, bottom = rect
        self.label(name, (left, top), (right, top), (right, bottom), (left, bottom))

    def write(
        self, writing: Writing, left: float, baseline: float, slope: float = 0, strength: float = 1
    ) -> Rect:
        """Put writing on the sheet, and label its middle."""
        ink = writing.ink if strength >= 1 else cv2.convertScaleAbs(writing.ink, alpha=strength)
        height, width = ink.shape
        top, rise = baseline - writing.baseline, slope * width
        if abs(rise) >= 1:
            shear = np.array([[1, 0, 0], [slope, 1, max(-rise, 0)]])
            ink = cv2.warpAffine(ink, shear, (width, height + int(abs(rise)) + 1))
            top -= max(-rise, 0)
        stamp(self.ink, ink, round(left), round(top))
        # A ditto or a dash may lie wholly above or below the usual middle.
        middle = baseline - MIDDLE * writing.x_height
        middle = min(max(middle, top + 0.3 * height), top + 0.7 * height) if width < 3 * height else middle
        inset = min(0.5 * writing.x_height, width / 3)
        self.label("writing", (left + inset, middle), (left + width - inset, middle + rise))
        return left, top, left + width, top + len(ink)

    def write_title(self, text: str, writing: Writing, left: float, baseline: float) -> None:
        self.headings.append(WrittenLine(text, self.write(writing, left, baseline)))
        self.shapes["title"].append(self.shapes["writing"][-1])

    def write_turned(self, writing: Writing, x: float, y: float, upwards: bool) -> Rect:
        """Put writing on the sheet sideways, with its middle at x and y."""
        ink = cv2.rotate(writing.ink, cv2.ROTATE_90_COUNTERCLOCKWISE if upwards else cv2.ROTATE_90_CLOCKWISE)
        to_middle = writing.baseline - MIDDLE * writing.x_height
        left, top = x - (to_middle if upwards else ink.shape[1] - to_middle), y - writing.width / 2
        stamp(self.ink, ink, round(left), round(top))
        self.label("turned", (x, top + 2), (x, top + writing.width - 2))
        return left, top, left + ink.shape[1], top + writing.width

    def rule(
        self,
        start: tuple[float, float],
        end: tuple[float, float],
        strength: float,
        width: int = 1,
        wobble: float = 0,
    ) -> np.ndarray:
        """Draw a rule, wobbling by so many pixels, and return its points."""
        points = np.linspace(start, end, 9)
        points += np.array([[self.rng.gauss(0, wobble), self.rng.gauss(0, wobble)] for _ in points])
        if strength > 0:
            fixed = np.rint(points * 2**SUBPIXEL).astype(np.int32)
            cv2.polylines(self.rules, [fixed], False, (255 * min(strength, 1),), width, cv2.LINE_AA, SUBPIXEL)
        return points.astype(np.float32)
