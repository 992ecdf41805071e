"""PAGE XML, or ALTO, into tables of cells."""

import io
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from extraction.pipeline.free_text import with_free_text
from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.formats.grids.from_lines import phrases_of, tables_of
from extraction.pipeline.inputs.formats.grids.outlines import around
from extraction.pipeline.inputs.formats.pagexml import alto, custom
from extraction.pipeline.inputs.formats.pagexml.elements import (
    MAX_COORDINATE,
    Element,
    Sheet,
    cell_position,
    cells_in,
    check_length,
    integer,
    is_a,
    loose_regions,
)
from extraction.pipeline.inputs.formats.pagexml.origin import Origin, unpack_origin
from extraction.pipeline.inputs.formats.pagexml.rearranging import rearrange
from records.domain.cells import DITTO, Cell, CellKind, Heading, Line, OpeningCells, Side, Table, bounds
from records.domain.orientation import Orientation
from records.domain.reasons import gettext_noop

READER = "PAGE XML"
_SAFE = {
    "resolve_entities": False,
    "no_network": True,
    "load_dtd": False,
    "remove_comments": True,
    "remove_pis": True,
}
_KINDS = {name: kind for kind, name in custom.CELL_TYPES.items()}


class NotPageError(InputError):
    """Well-formed XML of another kind, such as the METS file beside an export."""


class Head(NamedTuple):
    scan_name: str = ""  # the image that the file names
    origin: Origin | None = None


def read_head(start: bytes) -> Head:
    """What a PAGE or ALTO file says of itself, given the file or its first few thousand bytes."""
    try:
        events = etree.iterparse(io.BytesIO(start), events=["start", "end"], **_SAFE)
        for index, (event, element) in enumerate(events):
            if index == 0:
                _check_root(element)
            if is_a(element, "Page"):
                packed = custom.parse(element.get("custom"), "muutto").get("origin")
                name = PureWindowsPath(element.get("imageFilename", "")).name
                return Head(name, unpack_origin(packed) if packed else None)
            if event == "end" and is_a(element, "fileName"):
                return Head(PureWindowsPath((element.text or "").strip()).name)
    except etree.XMLSyntaxError:
        pass  # reading the whole file says what is wrong with it
    return Head()


def read_page(content: bytes, image: str = "", size: tuple[int, int] | None = None) -> OpeningCells:
    """Read one opening. With `size`, outlines are scaled to a scan of that width and height."""
    page, sheet = open_page(content, size)
    own = custom.parse(page.get("custom"), "muutto")
    tables, headings = _regions(page, sheet)
    if not (tables or own):
        tables, headings = _tables_of_lines(page, sheet) or (tables, headings)
    outside = sum(len(heading.line.text) + 1 for heading in headings)
    limits.check_count(outside, limits.MAX_HEADING_TEXT, "characters outside its tables")
    reader = unquote(
        own.get("reader", READER if is_a(page.getroottree().getroot(), "PcGts") else alto.READER)
    )
    opening = OpeningCells(
        image=image or PureWindowsPath(page.get("imageFilename", "")).name,
        tables=tuple(tables),
        headings=tuple(headings),
        width=sheet.width,
        height=sheet.height,
        key_points=sheet.points(own.get("keyPoints", ""), page),
        reader=reader,
        orientation=_orientation(page),
        remark=unquote(own.get("remark", "")) or ("" if own and tables else _remark(tables, headings)),
    )
    return opening if own else with_free_text(opening)


def open_page(content: bytes, size: tuple[int, int] | None) -> tuple[Element, Sheet]:
    try:
        root = etree.fromstring(content, etree.XMLParser(**_SAFE))
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is not well-formed XML ({error.msg})") from error
    _check_root(root)
    if (dtd := root.getroottree().docinfo.internalDTD) is not None and dtd.entities():
        raise InputError("it declares XML entities, which PAGE XML does not use")
    for what, tags in (("cells", ("TableCell", "TextRegion", "TextBlock")), ("lines of text", ("TextLine",))):
        limits.check_count(
            sum(1 for _ in root.iter(*(f"{{*}}{tag}" for tag in tags))), limits.MAX_CELLS, what
        )
    page = alto.as_page(root) if is_a(root, "alto") else root.find("{*}Page")
    if page is None:
        raise InputError("it has no Page element")
    stated = integer(page, "imageWidth", 0, MAX_COORDINATE), integer(page, "imageHeight", 0, MAX_COORDINATE)
    width, height = _orientation(page).size(size) if size else stated
    sheet = Sheet(width, height, *((width / stated[0], height / stated[1]) if all(stated) else (1, 1)))
    rearrange(page, sheet)
    return page, sheet


def _orientation(page: Element) -> Orientation:
    """What makes the scan fit the outlines, in a file that Muutto wrote."""
    stated = custom.parse(page.get("custom"), "muutto").get("orientation", "0")
    if stated not in map(str, range(sum(Orientation) + 1)):
        raise InputError(f"its orientation is {stated[:20]!r}, not a number from 0 to {sum(Orientation)}")
    return Orientation(int(stated))


def _check_root(root: Element) -> None:
    if not (is_a(root, "PcGts") or is_a(root, "alto")):
        raise NotPageError(f"not PAGE XML or ALTO: its root element is {root.tag.rpartition('}')[2]}")


def _regions(page: Element, sheet: Sheet) -> tuple[list[Table], list[Heading]]:
    tables, headings, cell_count, loose = [], [], 0, set(loose_regions(page))
    for region in page.iter("{*}TableRegion", "{*}TextRegion", "{*}TableCell"):
        lines = sheet.lines(region) if region in loose else ()
        if is_a(region, "TableRegion"):
            cells = sorted((_cell(cell, sheet) for cell in cells_in(region)), key=lambda c: (c.row, c.column))
            grid = Table(None, tuple(cells))  # a few far-apart cells make a large one
            cell_count += max(len(cells), grid.row_count * grid.column_count)
            limits.check_count(cell_count, limits.MAX_CELLS, "cells")
            # Annotators draw titles and column headings as tables of one cell or none.
            if len(cells) > 1 or custom.parse(region.get("custom"), "muutto"):
                outline = sheet.outline(region) or around(cell.outline for cell in cells)
                tables.append(Table(sheet.side(region, outline), tuple(cells), outline))
            elif cells:
                lines = cells[0].lines
            elif region.find("{*}TextRegion") is None:
                lines = sheet.lines(region)
        for line in filter(lambda line: line.text, lines):
            check_length(line.text, region, "a heading")
            headings.append(Heading(sheet.side(region, line.outline), line))
    if not any("muutto" in region.get("custom", "") for region in page.iter("{*}TableRegion")):
        tables.sort(key=lambda table: (table.side == Side.RIGHT, bounds(table.outline or ((0, 0),))[1]))
    return tables, headings


def _cell(element: Element, sheet: Sheet) -> Cell:
    position = cell_position(element)
    assert position is not None
    row, column = ("row", "col") if position is element else ("rowIndex", "columnIndex")
    own = custom.parse(element.get("custom"), "muutto")
    stated = _KINDS.get(custom.parse(element.get("custom"), "structure").get("type", ""))
    lines = sheet.lines(element)
    check_length(" ".join(line.text for line in lines), element, "a cell")
    unedited = "text" in own and own["text"] == custom.text_mark(lines)
    kind = stated if stated and unedited else _kind(stated, lines)
    if kind == CellKind.DITTO and not lines and not unedited:
        lines = (Line(DITTO, outline=sheet.outline(element)),)
    return Cell(
        row=integer(position, row, None, limits.MAX_ROWS),
        column=integer(position, column, None, limits.MAX_COLUMNS),
        kind=kind,
        lines=lines,
        outline=sheet.outline(element),
        row_span=max(1, integer(position, "rowSpan", 1, limits.MAX_ROWS)),
        column_span=max(1, integer(position, "colSpan", 1, limits.MAX_COLUMNS)),
        corrected="corrected" in own,
        confirmed=custom.unpack_lines(own["confirmed"], lines) if "confirmed" in own else (),
        mark=custom.unpack_mark(own["mark"]) if "mark" in own else None,
    )


def _kind(stated: CellKind | None, lines: tuple[Line, ...]) -> CellKind:
    """Where type and text disagree the text is right. A typed cell may be untranscribed."""
    text = "".join(line.text for line in lines)
    if not text:
        return stated or CellKind.EMPTY
    if text == DITTO or (stated == CellKind.DITTO and not any(c.isalnum() for c in text)):
        return CellKind.DITTO
    return CellKind.LINES if len(lines) > 1 or stated == CellKind.LINES else CellKind.LINE


def _tables_of_lines(page: Element, sheet: Sheet) -> tuple[list[Table], list[Heading]] | None:
    tables, rest = tables_of(list(_phrases(page, sheet)), sheet.width if sheet.is_opening else None)
    for cell in (cell for table in tables for cell in table.cells):
        limits.check_count(len(cell.text), limits.MAX_TEXT, "characters", "a cell")
    return (tables, [Heading(sheet.side_at(line.outline), line) for line in rest]) if tables else None


def _phrases(page: Element, sheet: Sheet) -> Iterator[Line]:
    for element in page.iter("{*}TextLine"):
        if line := sheet.line(element):
            yield from phrases_of(line, sheet.words(element))


def _remark(tables: list[Table], headings: list[Heading]) -> str:
    """Why the opening can give no records, where the file itself shows that."""
    if any(cell.text not in ("", DITTO) for table in tables for cell in table.cells):
        return ""
    if tables:
        return gettext_noop(
            "The cells of its tables hold no text. Add its scan with it, and the scan is read."
        )
    if headings:
        return gettext_noop("It has no table, and its lines of text do not stand in rows and columns.")
    return gettext_noop("It has neither a table nor any text. Add its scan with it, and the scan is read.")
