"""Carries the columns of one opening to others on the same form (CENSUS-HWR: SIFT and RANSAC)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from extraction.pipeline.layout.dewarping import Page
from extraction.pipeline.layout.ink import flatten_at
from records.domain.cells import OpeningCells, Side, Table, bounds

AREA = 2000 * 1500  # pixels at which small print still has corners
PAGE_ZOOM = 2.5  # which brings a straightened page to about that scale
FEATURES = 4000
TOP_SHARE = 0.3  # of a page: the print is there, and below it only handwriting, which never repeats
DISTINCT = 0.75  # Lowe's ratio
TOLERANCE = 2.5  # pixels of the straightened page
LEAST_MATCHES = 25
LEAST_SPREAD = 0.5  # of the table's width, that the matches must cover


@dataclass(frozen=True, slots=True)
class _Features:
    points: np.ndarray
    descriptors: np.ndarray


class Template:
    """An opening whose columns are right, because somebody marked them or its neighbours agree."""

    def __init__(self, grey: np.ndarray, cells: OpeningCells) -> None:
        grey = cells.orientation.upright(grey)
        scale = min((AREA / grey.size) ** 0.5, 1)
        ink = flatten_at(grey, scale)
        self._pages: dict[Side | None, tuple[_Features, np.ndarray]] = {}
        for side, table in main_tables(cells).items():
            left, top, right, bottom = bounds(table.outline)
            start, end, low = (
                max(round(at * scale), 0) for at in (left, right, top + TOP_SHARE * (bottom - top))
            )
            self._pages[side] = _features(ink[:low, start:end], scale, start), _edge_tops(table)

    def edges_on(self, page: Page, grey: np.ndarray) -> list[float] | None:
        """Carry the column edges to another scan's page. None if that page is not of the same form."""
        if page.side not in self._pages:
            return None
        own, edges = self._pages[page.side]
        scale = min((AREA / grey.size) ** 0.5, 1)
        ink = page.straighten(flatten_at(grey, scale), scale, PAGE_ZOOM, fill=255)
        found = _features(ink[: round(1.3 * TOP_SHARE * len(ink))], PAGE_ZOOM)
        if min(len(own.points), len(found.points)) < LEAST_MATCHES:
            return None
        pairs = cv2.BFMatcher().knnMatch(own.descriptors, found.descriptors, k=2)
        matches = [best for best, second in pairs if best.distance < DISTINCT * second.distance]
        if len(matches) < LEAST_MATCHES:
            return None
        source = own.points[[match.queryIdx for match in matches]]
        target = found.points[[match.trainIdx for match in matches]]
        # The matches lie in one band, too narrow to settle a projection.
        transform, agreeing = cv2.estimateAffine2D(source, target, ransacReprojThreshold=TOLERANCE)
        if transform is None or agreeing.sum() < LEAST_MATCHES:
            return None
        if np.ptp(source[agreeing.ravel() > 0, 0]) < LEAST_SPREAD * np.ptp(edges[:, 0]):
            return None
        xs = edges @ transform[0, :2] + transform[0, 2]
        return sorted(set(np.clip(xs, 0, page.size[0] - 1).tolist()))


def _features(ink: np.ndarray, scale: float, left: int = 0) -> _Features:
    """Of a picture's top, or of the part of it that begins at `left`."""
    if not ink.size:
        return _Features(np.empty((0, 2)), np.empty(0))
    found, descriptors = cv2.SIFT.create(FEATURES).detectAndCompute(ink, None)
    points = np.array([(point.pt[0] + left, point.pt[1]) for point in found], np.float32).reshape(-1, 2)
    return _Features(points / scale, descriptors)


def _edge_tops(table: Table) -> np.ndarray:
    """Find where each column edge meets the first row that has every column."""
    rows = [
        [cell for cell in table.cells if cell.row == row and cell.outline] for row in range(table.row_count)
    ]
    boxes = sorted(bounds(cell.outline) for cell in max(rows, key=len))
    return np.array([box[:2] for box in boxes] + [(boxes[-1][2], boxes[-1][1])], np.float32)


def main_tables(cells: OpeningCells) -> dict[Side | None, Table]:
    """The largest table of each page."""
    drawn = (table for table in cells.tables if table.outline and table.column_count > 1)
    return {table.side: table for table in sorted(drawn, key=lambda table: len(table.cells))}


def odd_openings(columns: Sequence[dict[Side | None, int]]) -> Iterator[tuple[int, int]]:
    """Find each opening whose count of columns differs from both neighbours', and its template."""
    for index, (before, own, after) in enumerate(zip(columns, columns[1:], columns[2:], strict=False), 1):
        if own and before == after and any(before.get(side, count) != count for side, count in own.items()):
            yield index, index - 1


def column_counts(cells: OpeningCells) -> dict[Side | None, int]:
    return {side: table.column_count for side, table in main_tables(cells).items()}
