"""PAGE XML into tables of cells."""

import io
import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import TypeAlias
from urllib.parse import unquote

from lxml import etree

from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.formats.pagexml import custom
from records.domain.cells import (
    DITTO,
    Cell,
    CellKind,
    Heading,
    Line,
    OpeningCells,
    Outline,
    Side,
    Table,
    bounds,
)

READER = "PAGE XML"
RIGHT_PAGE_START = 0.35  # of the width: the gutter is seldom in the very middle
SINGLE_PAGE_SHAPE = 0.85  # width to height; openings are wider
MAX_COORDINATE = 1_000_000
_SAFE = {"resolve_entities": False, "no_network": True, "load_dtd": False, "remove_comments": True}
_KINDS = {name: kind for kind, name in custom.CELL_TYPES.items()}

Element: TypeAlias = etree._Element


class NotPageError(InputError):
    """Well-formed XML of another kind, such as the METS file beside an export."""


def scan_name(start: bytes) -> str:
    """The image that a PAGE file names, given the file or its first few thousand bytes."""
    try:
        for index, (_, element) in enumerate(etree.iterparse(io.BytesIO(start), events=["start"], **_SAFE)):
            if index == 0:
                _check_root(element)
            if element.tag.endswith("}Page") or element.tag == "Page":
                return PureWindowsPath(element.get("imageFilename", "")).name
    except etree.XMLSyntaxError:
        pass  # reading the whole file says what is wrong with it
    return ""


def read_page(content: bytes, image: str = "", size: tuple[int, int] | None = None) -> OpeningCells:
    """Read one opening. With `size`, outlines are scaled to a scan of that width and height."""
    page, sheet = open_page(content, size)
    tables, headings = sheet.regions(page)
    own = custom.parse(page.get("custom"), "muutto")
    return OpeningCells(
        image=image or PureWindowsPath(page.get("imageFilename", "")).name,
        tables=tuple(tables),
        headings=tuple(headings),
        width=sheet.width,
        height=sheet.height,
        key_points=sheet.points(own.get("keyPoints", ""), page),
        reader=unquote(own.get("reader", READER)),
        remark=unquote(own.get("remark", "")) or ("" if tables else "the PAGE XML has no table"),
    )


def open_page(content: bytes, size: tuple[int, int] | None) -> tuple[Element, "Sheet"]:
    try:
        root = etree.fromstring(content, etree.XMLParser(**_SAFE))
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is not well-formed XML ({error.msg})") from error
    _check_root(root)
    if (dtd := root.getroottree().docinfo.internalDTD) is not None and dtd.entities():
        raise InputError("it declares XML entities, which PAGE XML does not use")
    page = root.find("{*}Page")
    if page is None:
        raise InputError("it has no Page element")
    stated = _integer(page, "imageWidth", 0, MAX_COORDINATE), _integer(page, "imageHeight", 0, MAX_COORDINATE)
    width, height = size or stated
    return page, Sheet(width, height, *((width / stated[0], height / stated[1]) if all(stated) else (1, 1)))


@dataclass(frozen=True, slots=True)
class Sheet:
    """Reads a page's elements in the pixels of its scan."""

    width: int
    height: int
    x_scale: float
    y_scale: float

    def regions(self, page: Element) -> tuple[list[Table], list[Heading]]:
        tables, headings, cell_count = [], [], 0
        for region in page.iter("{*}TableRegion", "{*}TextRegion"):
            if _is(region, "TextRegion"):
                if cell_position(region) is None:
                    headings += self.headings(region, self.lines(region))
                continue
            cells = sorted(self.cells(region), key=lambda cell: (cell.row, cell.column))
            grid = Table(None, tuple(cells))  # a few far-apart cells make a large one
            cell_count += max(len(cells), grid.row_count * grid.column_count)
            if cell_count > limits.MAX_CELLS:
                raise InputError(f"it has more than {limits.MAX_CELLS:,} cells, which is the limit")
            # Annotators draw titles and column headings as tables of one cell or none.
            if len(cells) > 1 or custom.parse(region.get("custom"), "muutto"):
                outline = self.outline(region) or _around([p for cell in cells for p in cell.outline])
                tables.append(Table(self.side(region, outline), tuple(cells), outline))
            else:
                headings += self.headings(region, cells[0].lines if cells else self.lines(region))
        if not any("muutto" in region.get("custom", "") for region in page.iter("{*}TableRegion")):
            tables.sort(key=lambda table: (table.side == Side.RIGHT, bounds(table.outline or ((0, 0),))[1]))
        return tables, headings

    def headings(self, region: Element, lines: tuple[Line, ...]) -> list[Heading]:
        return [Heading(self.side(region, line.outline), line) for line in lines if line.text]

    def cells(self, region: Element) -> Iterator[Cell]:
        for element in region.iterchildren("{*}TableCell", "{*}TextRegion"):
            if (position := cell_position(element)) is None:
                continue
            row, column = ("row", "col") if position is element else ("rowIndex", "columnIndex")
            own = custom.parse(element.get("custom"), "muutto")
            stated = _KINDS.get(custom.parse(element.get("custom"), "structure").get("type", ""))
            lines = self.lines(element)
            unedited = "text" in own and own["text"] == custom.text_mark(lines)
            kind = stated if stated and unedited else _kind(stated, lines)
            if kind == CellKind.DITTO and not lines and not unedited:
                lines = (Line(DITTO, outline=self.outline(element)),)
            yield Cell(
                row=_integer(position, row, None, limits.MAX_ROWS),
                column=_integer(position, column, None, limits.MAX_COLUMNS),
                kind=kind,
                lines=lines,
                outline=self.outline(element),
                row_span=max(1, _integer(position, "rowSpan", 1, limits.MAX_ROWS)),
                column_span=max(1, _integer(position, "colSpan", 1, limits.MAX_COLUMNS)),
                corrected="corrected" in own,
            )

    def lines(self, region: Element) -> tuple[Line, ...]:
        elements = sorted(region.iterchildren("{*}TextLine"), key=_reading_order)
        lines = []
        for element in elements:
            text, confidence = _text(element)
            text = text or " ".join(_text(word)[0] for word in element.iterchildren("{*}Word"))
            own = custom.parse(element.get("custom"), "muutto")
            frames = custom.unpack_frames(own["frames"], text) if "frames" in own else ()
            if (text := " ".join(text.split())) or frames:
                lines.append(Line(text, confidence, self.outline(element), frames))
        if lines:
            return tuple(lines)
        text, confidence = _text(region)
        parts = (" ".join(part.split()) for part in text.splitlines())
        return tuple(Line(part, confidence, self.outline(region)) for part in parts if part)

    def outline(self, element: Element) -> Outline:
        coords = element.find("{*}Coords")
        if coords is None:
            return ()
        older = (f"{point.get('x')},{point.get('y')}" for point in coords.iterchildren("{*}Point"))
        return self.points(coords.get("points") or " ".join(older), coords)

    def points(self, text: str, element: Element) -> Outline:
        try:
            numbers = [float(number) for number in text.replace(",", " ").split()]
            if not all(abs(number) <= MAX_COORDINATE for number in numbers):
                raise ValueError
            numbers = numbers if any(numbers) else []
            pairs = zip(numbers[::2], numbers[1::2], strict=True)
            return tuple((round(x * self.x_scale), round(y * self.y_scale)) for x, y in pairs)
        except ValueError:
            raise InputError(
                f"line {element.sourceline}: {text[:40]!r} is not a list of x,y points"
            ) from None

    def side(self, region: Element, outline: Outline) -> Side | None:
        if stated := custom.parse(region.get("custom"), "muutto").get("side"):
            return next((side for side in Side if side == stated), None)
        if not outline or self.width <= SINGLE_PAGE_SHAPE * self.height:
            return None
        left, _, right, _ = bounds(outline)
        return Side.RIGHT if left > RIGHT_PAGE_START * self.width and left + right > self.width else Side.LEFT


def _check_root(root: Element) -> None:
    if not _is(root, "PcGts"):
        raise NotPageError(f"not PAGE XML: its root element is {root.tag.rpartition('}')[2]}")


def _is(element: Element, name: str) -> bool:
    return element.tag.rpartition("}")[2] == name


def cell_position(element: Element) -> Element | None:
    return element if _is(element, "TableCell") else element.find("{*}Roles/{*}TableCellRole")


def _kind(stated: CellKind | None, lines: tuple[Line, ...]) -> CellKind:
    """Where type and text disagree the text is right. A typed cell may be untranscribed."""
    text = "".join(line.text for line in lines)
    if not text:
        return stated or CellKind.EMPTY
    if text == DITTO or (stated == CellKind.DITTO and not any(c.isalnum() for c in text)):
        return CellKind.DITTO
    return CellKind.LINES if len(lines) > 1 or stated == CellKind.LINES else CellKind.LINE


def _text(element: Element) -> tuple[str, float]:
    readings = element.findall("{*}TextEquiv")
    if not readings:
        return "", 1.0
    best = min(readings, key=lambda reading: reading.get("index", "").zfill(6))
    try:
        confidence = float(best.get("conf", 1))
    except ValueError:
        confidence = math.nan
    if not 0 <= confidence <= 1:
        raise InputError(f"line {best.sourceline}: conf is {best.get('conf')!r}, not a number from 0 to 1")
    text = best.findtext("{*}Unicode") or best.findtext("{*}PlainText") or ""
    return unicodedata.normalize("NFC", text), confidence


def _reading_order(line: Element) -> str:
    return custom.parse(line.get("custom"), "readingOrder").get("index", "").zfill(6)


def _integer(element: Element, name: str, default: int | None, limit: int) -> int:
    text = element.get(name, "").strip()
    if not text and default is not None:
        return default
    if not (text.isdecimal() and len(text) < 10 and int(text) <= limit):
        raise InputError(
            f"line {element.sourceline}: {name} is {text[:20]!r}, not a number from 0 to {limit:,}"
        )
    return int(text)


def _around(points: list[tuple[int, int]]) -> Outline:
    if not points:
        return ()
    left, top, right, bottom = bounds(tuple(points))
    return (left, top), (right, top), (right, bottom), (left, bottom)
