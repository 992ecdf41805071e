"""Layout analysis for cells that a person drew: finds only the text lines in them."""

from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np

from extraction.pipeline.layout.dewarping import Page
from extraction.pipeline.layout.net.segmenter import NetSegmenter
from extraction.pipeline.layout.regions import CellLayout, Layout, PageLayout, TableLayout, TextLine
from extraction.pipeline.layout.segmentation import working_copy
from extraction.pipeline.layout.text_lines import cut_at_edges, join, line_pitch, trace
from records.domain.cells import Cell, Outline, Table, bounds
from records.domain.repairs.geometry import centre, column_edges, row_edges, x_at, y_at

FADED = 0.15  # of the paper's brightness: a row whose darkest ink differs less has its contrast raised
INK_SHARE = 2.0  # per cent of a written row
INSET = 0.15  # of a row's height, left out at its top and bottom where the neighbours' tails reach
LEAST_CONTRAST = 2.0  # grey levels


def analyse_drawn_cells(grey: np.ndarray, table: Table, cells: Sequence[Cell]) -> Layout:
    """One page with one table, of those of the table's cells that are given."""
    writing = NetSegmenter()(working_copy(grey)).writing
    scale = writing.shape[1] / grey.shape[1]
    lines = trace(writing)
    pitch = line_pitch(lines, len(writing))
    found = []
    edges = column_edges(table)
    for cell in cells:
        top, bottom = row_edges([cell])
        xs = [x_at(edge, centre(cell.outline)[1]) for edge in edges]
        own: list[TextLine] = []
        for line in lines:
            for column, part in cut_at_edges(line, [x * scale for x in xs], pitch):
                if column == cell.column and y_at(top, part.x / scale) <= part.y / scale < y_at(
                    bottom, part.x / scale
                ):
                    own.append(part)
        left, upper, right, lower = (side * scale for side in bounds(cell.outline))
        found.append(CellLayout(cell.row, cell.column, (left, upper, right, lower), tuple(join(own, pitch))))
    places = np.stack(np.meshgrid(*map(np.arange, writing.shape[::-1])), axis=-1)
    page = Page(None, ((places + 0.5) / scale - 0.5).astype(np.float32))
    return Layout(pages=(PageLayout(page, (TableLayout(tuple(found), pitch),)),))


def with_faded_rows_darkened(grey: np.ndarray, cells: Sequence[Cell]) -> np.ndarray:
    rows: dict[int, list[Outline]] = defaultdict(list)
    for cell in cells:
        rows[cell.row].append(cell.outline)
    grey = grey.copy()
    for outlines in rows.values():
        left, top, right, bottom = (max(side, 0) for side in bounds(sum(outlines, ())))
        if not (row := grey[top:bottom, left:right]).size:
            continue
        inset = int(INSET * len(row))
        smooth = cv2.GaussianBlur(row, (3, 3), 0).astype(np.float32)
        ink, paper = np.percentile(smooth[inset : len(row) - inset], (INK_SHARE, 50))
        if LEAST_CONTRAST < paper - ink < FADED * paper:
            row[:] = np.clip((smooth - ink) / (paper - ink), 0.15, 1) * paper
    return grey
