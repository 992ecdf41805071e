"""Read one opening: find its layout, cut out its lines, and read them all in one batch."""

from dataclasses import replace

import cv2
import numpy as np

from extraction.pipeline.layout.dewarping import Page
from extraction.pipeline.layout.ink import flatten, to_grey
from extraction.pipeline.layout.methods import load_geometry
from extraction.pipeline.layout.regions import CellPlan, Geometry, PagePlan, Plan, Rect, Strip, TablePlan
from extraction.pipeline.recognition.crops.cutting import KEEP_SHARP, Crop
from extraction.pipeline.recognition.crops.lines import cut_lines
from extraction.pipeline.recognition.readers import Reader
from records.domain.cells import DITTO, Cell, CellKind, Heading, Line, OpeningCells, Outline, Table

SHARPEST = 4.0  # pixels of a crop to one of the plan; a reader would only shrink a larger one
# More writing than this outside any table is prose, and reading it would only cost time.
MOST_HEADINGS = 12


def read_opening(
    scan: np.ndarray, image: str, reader: Reader, geometry: Geometry | None = None
) -> OpeningCells:
    """The cells of an upright scan, in grey or BGR, whose file is named `image`."""
    grey = to_grey(scan)
    plan = (geometry or load_geometry())(grey)
    pages = [replace(page, headings=page.headings[:MOST_HEADINGS]) for page in plan.pages]
    lines = _read(pages, cut_opening(grey, pages, reader), reader)
    tables = [
        _table(page.page, table, read)
        for page, read in zip(pages, lines, strict=True)
        for table in page.tables
    ]
    headings = [
        Heading(page.page.side, read[strip])
        for page, read in zip(pages, lines, strict=True)
        for strip in page.headings
        if read[strip].text
    ]
    return OpeningCells(
        image=image,
        tables=tuple(tables),
        headings=tuple(headings),
        width=grey.shape[1],
        height=grey.shape[0],
        key_points=plan.key_points if len(plan.pages) == 2 else (),
        reader=reader.name,
        remark="" if tables else _why_no_table(plan),
    )


def cut_opening(grey: np.ndarray, pages: list[PagePlan], reader: Reader) -> list[dict[Strip, Crop]]:
    """The crops of each page, from the scan with its paper flattened, as large as `reader` likes them."""
    if not pages:
        return []
    grid = pages[0].page.grid
    step = float(np.linalg.norm(grid[-1] - grid[0], axis=1).mean()) / len(grid)
    zoom = min(step, SHARPEST)
    scale = zoom / step
    ink = flatten(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    zoom = max(zoom, 2.0)
    return [
        cut_lines(page, page.page.straighten(ink, scale, zoom, fill=255, method=KEEP_SHARP), zoom, reader)
        for page in pages
    ]


def _read(pages: list[PagePlan], crops: list[dict[Strip, Crop]], reader: Reader) -> list[dict[Strip, Line]]:
    # Sideways print runs up or down, as the printer liked: the surer reading is kept.
    tries = [
        (index, strip, image)
        for index, of_page in enumerate(crops)
        for strip, crop in of_page.items()
        for image in ((crop.image, cv2.rotate(crop.image, cv2.ROTATE_180)) if strip.turned else (crop.image,))
    ]
    lines: list[dict[Strip, Line]] = [{} for _ in pages]
    for (index, strip, _), line in zip(tries, reader.read([image for *_, image in tries]), strict=True):
        other = lines[index].get(strip)
        if other is None or line.confidence * len(line.text) > other.confidence * len(other.text):
            lines[index][strip] = replace(
                line, outline=pages[index].page.to_scan(crops[index][strip].corners)
            )
    return lines


def _table(page: Page, table: TablePlan, read: dict[Strip, Line]) -> Table:
    lefts, tops, rights, bottoms = zip(*(cell.rect for cell in table.cells), strict=True)
    outline = _outline(page, (min(lefts), min(tops), max(rights), max(bottoms)))
    return Table(page.side, tuple(_cell(page, cell, read) for cell in table.cells), outline)


def _cell(page: Page, cell: CellPlan, read: dict[Strip, Line]) -> Cell:
    lines = tuple(read[strip] for strip in cell.strips if read[strip].text.strip())
    if not lines:
        kind = CellKind.EMPTY
    elif all(set(line.text) <= {DITTO, " "} for line in lines):
        kind = CellKind.DITTO
    else:
        kind = CellKind.LINE if len(lines) == 1 else CellKind.LINES
    return Cell(cell.row, cell.column, kind, lines, _outline(page, cell.rect))


def _outline(page: Page, rect: Rect) -> Outline:
    left, top, right, bottom = rect
    return page.to_scan(np.array([(left, top), (left, bottom), (right, bottom), (right, top)]))


def _why_no_table(plan: Plan) -> str:
    lines = sum(len(page.headings) for page in plan.pages)
    if not plan.pages:
        return "No page was found on the image: it may be a cover."
    if lines > MOST_HEADINGS:
        return "There is writing but no filled table: free text is not read."
    return "There is no filled table: it may be a cover or a title page." if lines else "The pages are blank."
