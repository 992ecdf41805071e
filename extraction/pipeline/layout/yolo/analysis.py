"""Finds a scan's layout with YOLO: key points, then tables, cells and years, then cell types.

The paper splits lines with Mask R-CNN. Here OpenCV traces them, and the cell types say which to keep.
"""

from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from extraction.pipeline.layout import text_lines
from extraction.pipeline.layout.dewarping import Page, deskew
from extraction.pipeline.layout.ink import flatten_at
from extraction.pipeline.layout.opencv import segment
from extraction.pipeline.layout.regions import CellLayout, Layout, PageLayout, Rect, TableLayout, TextLine
from extraction.pipeline.layout.segmentation import working_copy
from extraction.pipeline.layout.tables import WORD_GAP
from extraction.pipeline.layout.yolo import key_points
from extraction.pipeline.layout.yolo.grid import find_edges
from extraction.pipeline.layout.yolo.networks import CELLS, STAGES, Network
from records.domain.cells import CellKind, Outline

LEAST_BOX = 0.25
LEAST_CELLS = 4
CELL_MARGIN = 0.12  # of a cell's shorter side: the classifier sees writing that runs over the rule


def view(page: Page, grey: np.ndarray, zoom: float) -> np.ndarray:
    """Straighten the page as the networks see it, in training and in use."""
    scale = min(1.0, zoom / page.step)
    return page.straighten(flatten_at(grey, scale), scale, zoom, fill=255)


def cell_picture(picture: np.ndarray, box: np.ndarray) -> np.ndarray:
    left, top, right, bottom = box.tolist()
    margin = CELL_MARGIN * min(right - left, bottom - top)
    size = max(round(right - left + 2 * margin), 1), max(round(bottom - top + 2 * margin), 1)
    return cv2.getRectSubPix(picture, size, ((left + right) / 2, (top + bottom) / 2))


def whole_scan(grey: np.ndarray) -> np.ndarray:
    height, width = grey.shape
    return np.array([[(0, 0), (width, 0)], [(0, height), (width, height)]], np.float32)


class YoloAnalyser:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.opening, self.patches, self.tables, self.cells = (
            Network(folder, stage, device) for stage in STAGES
        )

    def __call__(self, grey: np.ndarray) -> Layout:
        rough = key_points.find_roughly(grey, self.opening)
        points = None if rough is None else key_points.refine(grey, rough, self.patches)
        writing = segment(working_copy(grey)).writing
        scale = writing.shape[1] / grey.shape[1]
        pages = deskew(whole_scan(grey) if points is None else points.reshape(2, 3, 2), scale)
        layouts = (
            self._layout(page, view(page, grey, 2), text_lines.trace(page.straighten(writing, scale)))
            for page in pages
        )
        return Layout(_outline(points), tuple(layouts))

    def rough_key_points(self, grey: np.ndarray) -> Outline:
        return _outline(key_points.find_roughly(grey, self.opening))

    def _layout(self, page: Page, picture: np.ndarray, lines: list[TextLine]) -> PageLayout:
        zoom = picture.shape[1] / page.size[0]
        found = {name: boxes / zoom for name, boxes in self.tables.boxes(picture, LEAST_BOX).items()}
        pitch = text_lines.line_pitch(lines, page.size[1])
        tables: list[TableLayout] = []
        free = found["cell"]
        # Cells are found more surely than their table, so those left over are tried as one more.
        for box in (*found["table"], np.array([0, 0, *page.size])):
            own = _within(box, (free[:, :2] + free[:, 2:]) / 2)
            cells, free = free[own], free[~own]
            if len(cells) < LEAST_CELLS:
                continue
            xs, ys = find_edges(cells, 0), find_edges(cells, 1)
            if len(xs) < 3 or len(ys) < 2 or any(_overlaps(table, ys) for table in tables):
                continue
            above = [top for _, top, _, bottom in found["header"] if top < ys[0] - pitch / 2 < bottom + pitch]
            ys = [max(above), *ys] if above else ys
            if table := self._table(picture, zoom, lines, xs, ys, pitch, heading_rows=int(bool(above))):
                tables.append(table)
        tables.sort(key=lambda table: table.cells[0].rect[1])
        years = [_across(box) for box in found["year"]]
        first = tables[0].cells[0].rect[1] if tables else page.size[1]
        titles = [
            line
            for line in lines
            if line.y < first and not any(_within(box, np.array([line.x, line.y])) for box in found["year"])
        ]
        return PageLayout(page, tuple(tables), (*years, *text_lines.join(titles, pitch, WORD_GAP * pitch)))

    def _table(
        self,
        picture: np.ndarray,
        zoom: float,
        lines: list[TextLine],
        xs: list[float],
        ys: list[float],
        pitch: float,
        heading_rows: int,
    ) -> TableLayout | None:
        pieces = defaultdict(list)
        for line in lines:
            for column, piece in text_lines.cut_at_edges(line, xs, pitch):
                pieces[int(np.searchsorted(ys, piece.y)) - 1, column].append(piece)
        rects = {
            (row, column): (left, top, right, bottom)
            for row, (top, bottom) in enumerate(pairwise(ys))
            for column, (left, right) in enumerate(pairwise(xs))
        }
        pictures = [cell_picture(picture, zoom * np.array(rect)) for rect in rects.values()]
        kinds = (CellKind(CELLS.classes[index]) for index in self.cells.classify(pictures).argmax(axis=1))
        cells = []
        for ((row, column), rect), kind in zip(rects.items(), kinds, strict=True):
            traced = text_lines.join(pieces[row, column], pitch)
            kept = traced if row < heading_rows else _of_kind(kind, traced, rect, pitch)
            cells.append(CellLayout(row, column, rect, tuple(kept)))
        last = max((cell.row for cell in cells if cell.lines), default=-1)
        written = tuple(cell for cell in cells if cell.row <= last)
        return TableLayout(written, pitch, heading_rows) if last >= heading_rows else None


def _of_kind(kind: CellKind, traced: list[TextLine], rect: Rect, pitch: float) -> list[TextLine]:
    if kind == CellKind.EMPTY:
        return []
    if not traced:  # the paper reads the whole cell as one line
        return [_across(np.array(rect))]
    if kind == CellKind.LINES or rect[3] - rect[1] > 2 * pitch:
        return traced
    return [max(traced, key=lambda line: line.length)]


def _across(box: np.ndarray) -> TextLine:
    left, top, right, bottom = box.tolist()
    inset = min(bottom - top, right - left) / 5  # a crop adds margins of its own
    return TextLine(left + inset, right - inset, (top + bottom) / 2)


def _within(box: np.ndarray, points: np.ndarray) -> np.ndarray:
    return np.asarray(((points >= box[:2]) & (points <= box[2:])).all(axis=-1))


def _overlaps(table: TableLayout, ys: list[float]) -> bool:
    return min(table.cells[-1].rect[3], ys[-1]) - max(table.cells[0].rect[1], ys[0]) > (ys[-1] - ys[0]) / 4


def _outline(points: np.ndarray | None) -> Outline:
    return () if points is None else tuple((round(x), round(y)) for x, y in points.tolist())
