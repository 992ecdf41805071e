"""Tables of cells as PAGE XML, from which `read_page` gives the same cells back."""

import re
from datetime import UTC, datetime
from enum import StrEnum
from typing import TypeAlias
from urllib.parse import quote

from lxml import etree

from extraction.pipeline.inputs.formats.grids.outlines import corner_indexes, corners
from extraction.pipeline.inputs.formats.pagexml import custom
from extraction.pipeline.inputs.formats.pagexml.origin import Origin
from records.domain.cells import Cell, Line, OpeningCells, Outline, Point, Table, bounds

XSI = "http://www.w3.org/2001/XMLSchema-instance"
NO_OUTLINE = ((0, 0),) * 4  # the schema demands points, and the release's CSV files have none
BASELINE_DEPTH = 0.72  # of a line's height, from its top: descenders take the rest
SIDEWAYS = 2  # a word that is this many times higher than wide runs up the page
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Element: TypeAlias = etree._Element


class Dialect(StrEnum):
    TRANSKRIBUS = "transkribus"  # TableCell, as in the paper's files
    STANDARD = "standard"  # TextRegion with TableCellRole
    FLAT = "flat"  # the same, but beside its table: kraken sees no region inside another


NAMESPACES = {
    Dialect.TRANSKRIBUS: "http://schema.primaresearch.org/PAGE/gts/pagecontent/2013-07-15",
    Dialect.STANDARD: "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15",
    Dialect.FLAT: "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15",
}


def write_page(
    cells: OpeningCells,
    dialect: Dialect = Dialect.TRANSKRIBUS,
    scan_name: str = "",
    origin: Origin | None = None,
    dates: tuple[datetime, datetime] | None = None,
) -> bytes:
    """`dates` are when the cells were made and last changed; by default, now."""
    namespace = NAMESPACES[dialect]
    root = etree.Element(f"{{{namespace}}}PcGts", nsmap={None: namespace, "xsi": XSI})
    root.set(f"{{{XSI}}}schemaLocation", f"{namespace} {namespace}/pagecontent.xsd")
    metadata = _add(root, "Metadata")
    _add(metadata, "Creator").text = "Muutto"
    for name, date in zip(("Created", "LastChange"), dates or [datetime.now(UTC)] * 2, strict=True):
        _add(metadata, name).text = date.astimezone(UTC).isoformat(timespec="seconds")
    own = {
        "reader": quote(cells.reader),
        "remark": quote(cells.remark),
        "orientation": int(cells.orientation) or "",
        "keyPoints": " ".join(f"{x},{y}" for x, y in cells.key_points),
        "origin": origin.pack() if origin else "",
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
        _add_lines(region, (heading.line,), ())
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
    own = {
        "text": custom.text_mark(cell.lines),
        "corrected": "true" if cell.corrected else "",
        "confirmed": custom.pack_lines(cell.confirmed),
        "mark": custom.pack_mark(cell.mark),
        "table": table.get("id") if dialect == Dialect.FLAT else "",
    }
    groups = custom.write(structure={"type": custom.CELL_TYPES[cell.kind]}, muutto=own)
    spans = {"rowSpan": cell.row_span, "colSpan": cell.column_span}
    if dialect != Dialect.TRANSKRIBUS:
        parent = table.getparent() if dialect == Dialect.FLAT else table
        region = _outlined(parent, "TextRegion", cell.outline, id=name, custom=groups)
        _add(_add(region, "Roles"), "TableCellRole", rowIndex=cell.row, columnIndex=cell.column, **spans)
        _add_lines(region, cell.lines, cell.outline)
        return
    region = _outlined(
        table, "TableCell", cell.outline, id=name, row=cell.row, col=cell.column, **spans, custom=groups
    )
    _add_lines(region, cell.lines, cell.outline)
    _add(region, "CornerPts").text = " ".join(map(str, corner_indexes(cell.outline or NO_OUTLINE)))


def _add_lines(region: Element, lines: tuple[Line, ...], around: Outline) -> None:
    for index, line in enumerate(lines):
        confidence = custom.schema_confidence(line.confidence)
        own = {
            "frames": custom.pack_frames(line),
            "conf": "" if line.confidence in (confidence, 1) else float(line.confidence),
            "outline": "borrowed" if around and not line.outline else "",
            "typed": "true" if line.typed else "",
        }
        groups = custom.write(readingOrder={"index": index}, muutto=own)
        outline = line.outline or _band(around, index / len(lines), (index + 1) / len(lines))
        element = _outlined(region, "TextLine", outline, id=f"{region.get('id')}l{index}", custom=groups)
        _add(element, "Baseline", points=_points(_baseline(outline or NO_OUTLINE, line.text)))
        reading = _add(element, "TextEquiv", conf="" if line.confidence >= 1 else confidence)
        _add(reading, "Unicode").text = _NOT_IN_XML.sub("", line.text)


def _band(outline: Outline, top: float, bottom: float) -> Outline:
    """The part of an outline between two shares of its height."""
    if not outline:
        return ()
    top_left, bottom_left, bottom_right, top_right = corners(outline)
    return (
        _between(top_left, bottom_left, top),
        _between(top_left, bottom_left, bottom),
        _between(top_right, bottom_right, bottom),
        _between(top_right, bottom_right, top),
    )


def _baseline(outline: Outline, text: str) -> Outline:
    """Estimated from the outline, which is all that a line keeps."""
    left, top, right, bottom = bounds(outline)
    if len(text) > 3 and bottom - top > SIDEWAYS * (right - left):
        x = round(left + BASELINE_DEPTH * (right - left))
        return (x, bottom), (x, top)
    return _band(outline, 0, BASELINE_DEPTH)[1:3]


def _between(start: Point, end: Point, share: float) -> Point:
    return round(start[0] + share * (end[0] - start[0])), round(start[1] + share * (end[1] - start[1]))


def _outlined(parent: Element, tag: str, outline: Outline, **attributes: object) -> Element:
    element = _add(parent, tag, **attributes)
    _add(element, "Coords", points=_points(outline * 2 if len(outline) == 1 else outline or NO_OUTLINE))
    return element


def _points(outline: Outline) -> str:
    """PAGE has no negative coordinates, and a page's edge may lie outside the picture."""
    return " ".join(f"{max(x, 0)},{max(y, 0)}" for x, y in outline)


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    values = {name: _NOT_IN_XML.sub("", str(value)) for name, value in attributes.items() if value != ""}
    return etree.SubElement(parent, f"{parent.tag.rpartition('}')[0]}}}{tag}", values)
