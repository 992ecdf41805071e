"""Read one opening: find its layout, cut out its lines, and read them all in one batch."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from extraction.pipeline.free_text import with_free_text
from extraction.pipeline.layout.dewarping import Page
from extraction.pipeline.layout.drawn_cells import analyse_drawn_cells, with_faded_rows_darkened
from extraction.pipeline.layout.ink import flatten_at, to_grey
from extraction.pipeline.layout.methods import load_analyser
from extraction.pipeline.layout.regions import (
    CellLayout,
    Layout,
    LayoutAnalyser,
    PageLayout,
    Rect,
    TableLayout,
    TextLine,
)
from extraction.pipeline.orienting import find_orientation
from extraction.pipeline.recognition.crops.cutting import KEEP_SHARP, Crop
from extraction.pipeline.recognition.crops.lines import cut_lines
from extraction.pipeline.recognition.crops.sizing import sure_letters
from extraction.pipeline.recognition.dittos import dittos_by_height
from extraction.pipeline.recognition.fusion import aligned, fused
from extraction.pipeline.recognition.readers import Reader
from extraction.pipeline.recognition.readers.remembering import remembering
from extraction.pipeline.shared_device import side_by_side
from records.domain.cells import DITTO, Cell, CellKind, Heading, Line, OpeningCells, Outline, Table
from records.domain.orientation import Orientation
from records.domain.reasons import gettext_noop

SHARPEST = 4.0  # pixels of a crop to one of the layout; a reader would only shrink a larger one
EQUAL_TRUST = 0.5

Crops = dict[TextLine, Crop]
Readings = dict[TextLine, Line]


def read_opening(
    scan: np.ndarray,
    image: str,
    reader: Reader,
    analyser: LayoutAnalyser | None = None,
    usual: Orientation = Orientation.UPRIGHT,
) -> OpeningCells:
    """Read a scan, in grey or BGR, into tables of cells.

    `image` is its file's name, and `usual` what its book's other scans needed to be upright.
    """
    grey = to_grey(scan)
    orientation, layout = find_orientation(grey, analyser or load_analyser(), reader, usual)
    grey = orientation.upright(grey)
    pages, reader = list(layout.pages), remembering(reader)
    readings = _read(pages, _cut(grey, pages, reader), reader)
    tables = [
        _table(page.page, table, read)
        for page, read in zip(pages, readings, strict=True)
        for table in page.tables
    ]
    headings = [
        Heading(page.page.side, read[line])
        for page, read in zip(pages, readings, strict=True)
        for line in page.headings
        if read[line].text
    ]
    opening = OpeningCells(
        image=image,
        tables=tuple(tables),
        headings=tuple(headings),
        width=grey.shape[1],
        height=grey.shape[0],
        key_points=layout.key_points if len(layout.pages) == 2 else (),
        reader=reader.name,
        remark="" if tables else _why_no_table(layout),
        orientation=orientation,
    )
    return with_free_text(opening)


def read_drawn_cells(
    grey: np.ndarray, table: Table, cells: Sequence[Cell], reader: Reader
) -> tuple[Cell, ...]:
    """Read some cells of a repaired table on its upright scan. Gives those that have writing."""
    grey = with_faded_rows_darkened(grey, cells)
    pages = list(analyse_drawn_cells(grey, table, cells).pages)
    (read,) = _read(pages, _cut(grey, pages, reader), reader)
    found = (_cell(pages[0].page, cell, read) for cell in pages[0].tables[0].cells)
    return tuple(
        replace(own, outline=cell.outline) for cell, own in zip(cells, found, strict=True) if own.lines
    )


def _cut(grey: np.ndarray, pages: list[PageLayout], reader: Reader) -> list[Crops]:
    """Cut each page's text lines out of the scan, on white paper and at the size that suits `reader`."""
    if not pages:
        return []
    step = pages[0].page.step
    zoom = min(step, SHARPEST)
    scale = zoom / step
    ink = flatten_at(grey, scale)
    zoom = max(zoom, 2.0)

    def cut_page(page: PageLayout) -> Crops:
        return cut_lines(
            page, page.page.straighten(ink, scale, zoom, fill=255, method=KEEP_SHARP), zoom, reader
        )

    return side_by_side(cut_page, pages)


def _read(pages: list[PageLayout], crops: list[Crops], reader: Reader) -> list[Readings]:
    """Read each line in all its views, which count together. A sideways line keeps the better way up."""
    tries = [
        (index, line, image)
        for index, of_page in enumerate(crops)
        for line, crop in of_page.items()
        for image in (crop.image, *crop.other_views)
    ]
    readings: list[Readings] = [{} for _ in pages]
    for (index, line, _), reading in zip(tries, reader.read([image for *_, image in tries]), strict=True):
        other = readings[index].get(line)
        if other and other.frames and reading.frames and not line.turned:
            readings[index][line] = fused(other, aligned(other, reading), EQUAL_TRUST)
        elif other is None or sure_letters(reading) > sure_letters(other):
            readings[index][line] = replace(
                reading, outline=pages[index].page.to_scan(crops[index][line].corners)
            )
    for page, of_page, read in zip(pages, crops, readings, strict=True):
        for table in page.tables:
            read |= dittos_by_height(table, of_page, read)
    return readings


def _table(page: Page, table: TableLayout, read: Readings) -> Table:
    lefts, tops, rights, bottoms = zip(*(cell.rect for cell in table.cells), strict=True)
    outline = _outline(page, (min(lefts), min(tops), max(rights), max(bottoms)))
    return Table(page.side, tuple(_cell(page, cell, read) for cell in table.cells), outline)


def _cell(page: Page, cell: CellLayout, read: Readings) -> Cell:
    readings = tuple(read[line] for line in cell.lines if read[line].text.strip())
    return Cell(cell.row, cell.column, kind_of(readings), readings, _outline(page, cell.rect))


def kind_of(lines: Sequence[Line]) -> CellKind:
    if not lines:
        return CellKind.EMPTY
    if all(set(line.text) <= {DITTO, " "} for line in lines):
        return CellKind.DITTO
    return CellKind.LINE if len(lines) == 1 else CellKind.LINES


def _outline(page: Page, rect: Rect) -> Outline:
    left, top, right, bottom = rect
    return page.to_scan(np.array([(left, top), (left, bottom), (right, bottom), (right, top)]))


def _why_no_table(layout: Layout) -> str:
    lines = sum(len(page.headings) for page in layout.pages)
    if not layout.pages:
        return gettext_noop("No page was found on the image: it may be a cover.")
    return (
        gettext_noop("There is no filled table: it may be a cover or a title page.")
        if lines
        else gettext_noop("The pages are blank.")
    )
