"""Tables of cells as PAGE XML, from which `read_page` gives the same cells back."""

import re
from datetime import UTC, datetime
from enum import StrEnum
from typing import TypeAlias
from urllib.parse import quote

from lxml import etree

from extraction.pipeline.inputs.formats.pagexml import custom
from records.domain.cells import Cell, Line, OpeningCells, Outline, Table

XSI = "http://www.w3.org/2001/XMLSchema-instance"
NO_OUTLINE = "0,0 0,0"  # the schema demands points, and the release's CSV files have none
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Element: TypeAlias = etree._Element


class Dialect(StrEnum):
    TRANSKRIBUS = "transkribus"  # TableCell, as in the paper's files
    STANDARD = "standard"  # TextRegion with TableCellRole


NAMESPACES = {
    Dialect.TRANSKRIBUS: "http://schema.primaresearch.org/PAGE/gts/pagecontent/2013-07-15",
    Dialect.STANDARD: "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15",
}


def write_page(cells: OpeningCells, dialect: Dialect = Dialect.TRANSKRIBUS, scan_name: str = "") -> bytes:
    namespace = NAMESPACES[dialect]
    root = etree.Element(f"{{{namespace}}}PcGts", nsmap={None: namespace, "xsi": XSI})
    root.set(f"{{{XSI}}}schemaLocation", f"{namespace} {namespace}/pagecontent.xsd")
    metadata = _add(root, "Metadata")
    now = datetime.now(UTC).isoformat(timespec="seconds")
    for name, text in (("Creator", "Muutto"), ("Created", now), ("LastChange", now)):
        _add(metadata, name).text = text
    own = {
        "reader": quote(cells.reader),
        "remark": quote(cells.remark),
        "keyPoints": " ".join(f"{x},{y}" for x, y in cells.key_points),
    }
    page = _add(
        root,
        "Page",
        imageFilename=scan_name or cells.image,
        imageWidth=cells.width,
        imageHeight=cells.height,
        custom=custom.write(muutto=own),
    )
    for index, heading in enumerate(cells.headings):
        groups = custom.write(structure={"type": "heading"}, muutto={"side": heading.side or "none"})
        region = _outlined(page, "TextRegion", heading.line.outline, id=f"h{index}", custom=groups)
        _add_lines(region, (heading.line,))
    for index, table in enumerate(cells.tables):
        _add_table(page, index, table, dialect)
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def _add_table(page: Element, index: int, table: Table, dialect: Dialect) -> None:
    region = _outlined(
        page,
        "TableRegion",
        table.outline,
        id=f"t{index}",
        rows=table.row_count,
        columns=table.column_count,
        custom=custom.write(readingOrder={"index": index}, muutto={"side": table.side or "none"}),
    )
    for number, cell in enumerate(table.cells):
        _add_cell(region, f"t{index}c{number}", cell, dialect)


def _add_cell(table: Element, name: str, cell: Cell, dialect: Dialect) -> None:
    groups = custom.write(
        structure={"type": custom.CELL_TYPES[cell.kind]},
        muutto={"text": custom.text_mark(cell.lines), "corrected": "true" if cell.corrected else ""},
    )
    spans = {"rowSpan": cell.row_span, "colSpan": cell.column_span}
    if dialect == Dialect.STANDARD:
        region = _outlined(table, "TextRegion", cell.outline, id=name, custom=groups)
        _add(_add(region, "Roles"), "TableCellRole", rowIndex=cell.row, columnIndex=cell.column, **spans)
        _add_lines(region, cell.lines)
        return
    region = _outlined(
        table, "TableCell", cell.outline, id=name, row=cell.row, col=cell.column, **spans, custom=groups
    )
    _add_lines(region, cell.lines)
    if len(cell.outline) == 4:
        _add(region, "CornerPts").text = "0 1 2 3"


def _add_lines(region: Element, lines: tuple[Line, ...]) -> None:
    for index, line in enumerate(lines):
        groups = custom.write(readingOrder={"index": index}, muutto={"frames": custom.pack_frames(line)})
        element = _outlined(region, "TextLine", line.outline, id=f"{region.get('id')}l{index}", custom=groups)
        reading = _add(element, "TextEquiv", conf="" if line.confidence >= 1 else float(line.confidence))
        _add(reading, "Unicode").text = _NOT_IN_XML.sub("", line.text)


def _outlined(parent: Element, tag: str, outline: Outline, **attributes: object) -> Element:
    element = _add(parent, tag, **attributes)
    # PAGE has no negative coordinates, and a page's edge may lie outside the picture.
    _add(element, "Coords", points=" ".join(f"{max(x, 0)},{max(y, 0)}" for x, y in outline) or NO_OUTLINE)
    return element


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    values = {name: _NOT_IN_XML.sub("", str(value)) for name, value in attributes.items() if value != ""}
    return etree.SubElement(parent, f"{parent.tag.rpartition('}')[0]}}}{tag}", values)
