"""Where the tables, cells and lines of an opening are, before anything is read.

Positions are in the pixels of a straightened page; `Page.to_scan` leads back to the scan.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from extraction.pipeline.layout.dewarping import Page
from records.domain.cells import Outline

Rect = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True, slots=True)
class Strip:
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
class CellPlan:
    row: int
    column: int
    rect: Rect
    strips: tuple[Strip, ...] = ()  # in reading order; none in an empty cell


@dataclass(frozen=True, slots=True)
class TablePlan:
    cells: tuple[CellPlan, ...]
    pitch: float  # from one line of writing to the next
    heading_rows: int = 0


@dataclass(frozen=True, slots=True)
class PagePlan:
    page: Page
    tables: tuple[TablePlan, ...] = ()
    headings: tuple[Strip, ...] = ()  # writing outside the cells


@dataclass(frozen=True, slots=True)
class Plan:
    key_points: Outline = ()
    pages: tuple[PagePlan, ...] = ()


# Takes the upright scan in grey.
Geometry = Callable[[np.ndarray], Plan]
