"""Cuts a column's short lines, some of which may be dates with the day over the month.

Such a date is taller than a line, and is often found as only its upper or lower half, or as both apart.
The reader is shown it unstacked and in a few taller views, and the surest reading as a date is kept.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from extraction.pipeline.layout.regions import TextLine
from extraction.pipeline.layout.segmentation import runs
from extraction.pipeline.recognition.crops.cutting import DARK, Crop, cut
from extraction.pipeline.recognition.crops.stacked_dates import unstacked
from extraction.pipeline.recognition.readers import Reader

DATE = re.compile(r"([1-9]|[12][0-9]|3[01])/([1-9]|1[012])\.?")
HALVES = 0.72  # line pitches: two lines nearer than this are no two entries
FAR_HALVES, FULLEST_SECOND_ROW = 1.15, 2  # nor are these, if one's row has no more written cells
# In the heights of a line's crop:
TALLEST = 1.9
GAP = 0.16  # between a figure and the bar
LOWEST_INK = 0.52  # of a stack; one figure is lower
BESIDE = 0.16
CLEARANCE = 0.15  # from the middle of the next entry's line
VIEWS = ((-0.2, 1.15), (0.2, 1.15))  # how far down, and how tall
GLANCE, TRIAL, LEAST_DATES = 3, 5, 2  # a few of a column's marks show whether it has such dates
AS_STACKED = 0.4  # of its confidence: a reader is less often right than it thinks of a stack
LEAST_CONFIDENCE, SURE = 0.2, 0.5
LEAST_SHARE = 0.2  # of a column's marks must surely be dates: now and then one figure parts into two


class _View(NamedTuple):
    trust: float
    crop: Crop


_Suspect = tuple[list[TextLine], "_Stack"]  # one line or two halves, and the ink around them


class _Stack(NamedTuple):
    line: TextLine
    highest: float  # of the room between the entries above and below
    lowest: float
    top: float  # of the ink
    bottom: float


class _Date(NamedTuple):
    trust: float
    confidence: float
    crop: Crop


@dataclass(frozen=True, slots=True)
class Stacks:
    ink: np.ndarray
    zoom: float
    height: float  # of a line's crop
    pitch: float
    beside: Mapping[TextLine, int]  # how many cells of each line's row are written
    reader: Reader

    def cut(self, short: list[TextLine], column: list[TextLine]) -> dict[TextLine, Crop]:
        """Cut the short lines. Of two that prove to be one date, the one in the emptier row is blanked."""
        crops = {line: cut(self.ink, self.zoom, line, self.height) for line in short}
        suspects = self._suspects(short, column, HALVES * self.pitch)
        dates = self._dates(suspects[:GLANCE])
        dates += self._dates(suspects[GLANCE:TRIAL]) if any(dates) else []
        if _count_sure(dates) < LEAST_DATES:
            return crops
        dates += self._dates(suspects[TRIAL:])
        if _count_sure(dates) < LEAST_SHARE * len(short):
            return crops
        # Among such dates, two figures that are none by themselves may be one, though further apart.
        dated = {half for (halves, _), date in zip(suspects, dates, strict=True) if date for half in halves}
        rest = self._suspects([line for line in short if line not in dated], column, FAR_HALVES * self.pitch)
        rest = [(halves, stack) for halves, stack in rest if len(halves) == 2 and self._one_entry(halves)]
        dates += self._dates(rest)
        for ((line, *other), _), date in zip(suspects + rest, dates, strict=True):
            if date:
                crops[line] = date.crop
                crops |= {half: replace(date.crop, image=np.full((4, 4), 255, np.uint8)) for half in other}
        return crops

    def _suspects(self, short: list[TextLine], column: list[TextLine], reach: float) -> list[_Suspect]:
        """Pair each line with the nearest within reach. The likeliest dates come first."""
        suspects: list[_Suspect] = []
        free = sorted(short, key=lambda line: -self.beside.get(line, 0))
        while free:
            line = free.pop(0)
            near = sorted(
                (one for one in free if abs(one.y - line.y) < reach), key=lambda one: abs(one.y - line.y)
            )
            halves = [line, *near[:1]]
            if stack := self._stack(halves, [other.y for other in column if other not in halves]):
                suspects.append((halves, stack))
                free = [other for other in free if other not in halves]
        return sorted(suspects, key=lambda suspect: (-len(suspect[0]), -suspect[0][0].length))

    def _one_entry(self, halves: list[TextLine]) -> bool:
        return self.beside.get(halves[1], 0) <= FULLEST_SECOND_ROW

    def _stack(self, halves: list[TextLine], others: list[float]) -> _Stack | None:
        """Find what may be a stacked date. None where the ink is no taller than a figure."""
        y = sum(half.y for half in halves) / len(halves)
        whole = TextLine(min(half.left for half in halves), max(half.right for half in halves), y)
        # A day above a rule and the next entry's day below it would pass for a date.
        reach = TALLEST * self.height / 2
        highest = max([y - reach, *(other + CLEARANCE * self.height for other in others if other < y)])
        lowest = min([y + reach, *(other - CLEARANCE * self.height for other in others if other > y)])
        top, bottom = self._inked(whole, highest, lowest)
        return (
            None if bottom - top < LOWEST_INK * self.height else _Stack(whole, highest, lowest, top, bottom)
        )

    def _views(self, stack: _Stack) -> list[_View]:
        (whole, highest, lowest, top, bottom), y = stack, stack.line.y
        spans = [((top + bottom) / 2, max(1.1 * (bottom - top), self.height))]
        spans += [(y + down * self.height, tall * self.height) for down, tall in VIEWS]
        crops = [
            cut(self.ink, self.zoom, replace(whole, y=middle), tall, above=0.5) for middle, tall in spans
        ]
        views = [
            _View(AS_STACKED, crop)
            for crop, (middle, tall) in zip(crops, spans, strict=True)
            if highest <= middle - 0.4 * tall and middle + 0.4 * tall <= lowest
        ]
        margin = BESIDE * self.height / (lowest - highest)
        window = cut(self.ink, self.zoom, replace(whole, y=highest), lowest - highest, margin, above=0).image
        images = unstacked(window, (y - highest) * self.zoom, self.height * self.zoom)
        return [*views, *(_View(1.0, replace(crops[0], image=image)) for image in images)]

    def _inked(self, line: TextLine, highest: float, lowest: float) -> tuple[float, float]:
        """Find the top and bottom of the ink that the line lies in."""
        window = cut(self.ink, self.zoom, replace(line, y=highest), lowest - highest, margin=0, above=0)
        dark = window.image < (DARK + 255) // 2
        inked = dark[:, dark.mean(axis=0) < 0.8].sum(axis=1) > 0  # without upright rules
        for start, end in runs(inked, GAP * self.height * self.zoom):
            top, bottom = highest + start / self.zoom, highest + end / self.zoom
            if top < line.y < bottom:
                return top, bottom
        return line.y, line.y

    def _dates(self, stacks: list[_Suspect]) -> list[_Date | None]:
        suspects = [self._views(stack) for _, stack in stacks]
        readings = iter(self.reader.read([view.crop.image for views in suspects for view in views]))
        best = []
        for views in suspects:
            dates = [
                _Date(view.trust, line.confidence, view.crop)
                for view, line in zip(views, readings, strict=False)
                if DATE.fullmatch(line.text) and line.confidence and line.confidence >= LEAST_CONFIDENCE
            ]
            best.append(max(dates, key=lambda date: date.trust * date.confidence, default=None))
        return best


def _count_sure(dates: list[_Date | None]) -> int:
    return sum(date.confidence >= SURE for date in dates if date)
