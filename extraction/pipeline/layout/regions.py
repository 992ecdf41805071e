"""The layout of an opening: where its tables, cells and text lines are, before anything is read.

Positions are in the pixels of a straightened page; `Page.to_scan` leads back to the scan.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from extraction.pipeline.layout.dewarping import Page
from records.domain.cells import Outline

Rect = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True, slots=True)
class TextLine:
    """One line of writing: the middle of its small letters, from end to end."""

    left: float
    right: float
    y: float  # halfway along
    slope: float = 0.0
    # Printed sideways, as headings of narrow columns are. The other fields then have x and y swapped.
    turned: bool = False

    @property
    def length(self) -> float:
        return self.right - self.left

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    def y_at(self, x: float) -> float:
        """The height of the writing at x, or of its nearer end."""
        return self.y + self.slope * (min(max(x, self.left), self.right) - self.x)


@dataclass(frozen=True, slots=True)
class CellLayout:
    row: int
    column: int
    rect: Rect
    lines: tuple[TextLine, ...] = ()  # in reading order; none in an empty cell


@dataclass(frozen=True, slots=True)
class TableLayout:
    cells: tuple[CellLayout, ...]
    pitch: float  # from one line of writing to the next
    heading_rows: int = 0


@dataclass(frozen=True, slots=True)
class PageLayout:
    page: Page
    tables: tuple[TableLayout, ...] = ()
    headings: tuple[TextLine, ...] = ()  # writing outside the cells


@dataclass(frozen=True, slots=True)
class Layout:
    key_points: Outline = ()
    pages: tuple[PageLayout, ...] = ()


# Takes the upright scan in grey.
LayoutAnalyser = Callable[[np.ndarray], Layout]
