"""What single PAGE elements say: their outlines, text and places in a table."""

import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from lxml import etree

from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.formats.pagexml import custom
from records.domain.cells import Line, Outline, Side, bounds

RIGHT_PAGE_START = 0.35  # of the width: the gutter is seldom in the very middle
SINGLE_PAGE_SHAPE = 0.85  # width to height; openings are wider
LINE_HEIGHT = 0.016  # of the page's, for a line that has only a baseline
MAX_COORDINATE = 1_000_000
REGIONS = "{*}TableCell", "{*}TextRegion"

Element: TypeAlias = etree._Element


@dataclass(frozen=True, slots=True)
class Sheet:
    """Reads a page's elements in the pixels of its scan."""

    width: int
    height: int
    x_scale: float
    y_scale: float

    @property
    def is_opening(self) -> bool:
        return self.width > SINGLE_PAGE_SHAPE * self.height

    def lines(self, region: Element) -> tuple[Line, ...]:
        """The region's lines, with those of the regions inside it; failing those, its own text."""
        lines: list[Line] = []
        for element in sorted(region.iterchildren("{*}TextLine", "{*}TextRegion"), key=_reading_order):
            lines += (
                self.lines(element) if is_a(element, "TextRegion") else filter(None, [self.line(element)])
            )
        if lines:
            return tuple(lines)
        text, confidence = _text(region)
        parts = (" ".join(part.split()) for part in text.splitlines())
        return tuple(Line(part, confidence, self.outline(region)) for part in parts if part)

    def line(self, element: Element) -> Line | None:
        """A TextLine or a Word, unless it is empty."""
        text, confidence = _text(element)
        text = text or " ".join(_text(word)[0] for word in element.iterchildren("{*}Word"))
        own = custom.parse(element.get("custom"), "muutto")
        frames = custom.unpack_frames(own["frames"], text) if "frames" in own else ()
        if (
            "conf" in own
            and custom.schema_confidence(exact := _confidence(own["conf"], element)) == confidence
        ):
            confidence = exact
        if not ((text := " ".join(text.split())) or frames):
            return None
        check_length(text, element, "a line")
        return Line(
            text, confidence, () if "outline" in own else self.outline(element), frames, "typed" in own
        )

    def words(self, line: Element) -> list[Line]:
        """A line's words, if each has an outline."""
        words = [word for element in line.iterchildren("{*}Word") if (word := self.line(element))]
        return words if all(word.outline for word in words) else []

    def outline(self, element: Element) -> Outline:
        if outline := self._listed(element.find("{*}Coords")):
            return outline
        baseline, rise = self._listed(element.find("{*}Baseline")), max(1, round(LINE_HEIGHT * self.height))
        return baseline + tuple((x, y - rise) for x, y in reversed(baseline))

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
        return self.side_at(outline)

    def side_at(self, outline: Outline) -> Side | None:
        if not (outline and self.is_opening):
            return None
        left, _, right, _ = bounds(outline)
        return Side.RIGHT if left > RIGHT_PAGE_START * self.width and left + right > self.width else Side.LEFT

    def _listed(self, coords: Element | None) -> Outline:
        if coords is None:
            return ()
        older = (f"{point.get('x')},{point.get('y')}" for point in coords.iterchildren("{*}Point"))
        return self.points(coords.get("points") or " ".join(older), coords)


def is_a(element: Element, name: str) -> bool:
    return element.tag.rpartition("}")[2] == name


def add_child(parent: Element, tag: str, source: Element, **attributes: str) -> Element:
    """Adds an element whose faults are reported at the line of `source`."""
    child = etree.SubElement(parent, tag, attributes)
    child.sourceline = min(source.sourceline or 0, 65_534)
    return child


def cell_position(element: Element) -> Element | None:
    """The element that gives a cell's row and column."""
    if (role := element.find("{*}Roles/{*}TableCellRole")) is not None:
        return role
    return element if is_a(element, "TableCell") and {"row", "col"} & set(element.keys()) else None


def cells_in(region: Element) -> Iterator[Element]:
    """A table's cells, also where each row is a region around its own."""
    for child in region.iterchildren(*REGIONS):
        yield from cells_in(child) if cell_position(child) is None else [child]


def loose_regions(parent: Element) -> Iterator[Element]:
    """The outermost regions of text that are neither cells nor around any."""
    for child in parent.iterchildren("{*}*"):
        if is_a(child, "TextLine") or cell_position(child) is not None:
            continue
        if (is_a(child, "TextRegion") or is_a(child, "TableCell")) and next(cells_in(child), None) is None:
            yield child
        else:
            yield from loose_regions(child)


def integer(element: Element, name: str, default: int | None, limit: int) -> int:
    text = element.get(name, "").strip()
    if not text and default is not None:
        return default
    if not (text.isdecimal() and len(text) < 10 and int(text) <= limit):
        raise InputError(
            f"line {element.sourceline}: {name} is {text[:20]!r}, not a number from 0 to {limit:,}"
        )
    return int(text)


def check_length(text: str, element: Element, what: str) -> None:
    limits.check_count(len(text), limits.MAX_TEXT, "characters", f"line {element.sourceline}: {what}")


def _text(element: Element) -> tuple[str, float]:
    readings = element.findall("{*}TextEquiv")
    if not readings:
        return "", 1.0
    best = min(readings, key=lambda reading: reading.get("index", "").zfill(6))
    text = best.findtext("{*}Unicode") or best.findtext("{*}PlainText") or ""
    return unicodedata.normalize("NFC", text), _confidence(best.get("conf", "1"), best)


def _confidence(text: str, element: Element) -> float:
    try:
        confidence = float(text)
    except ValueError:
        confidence = math.nan
    if not 0 <= confidence <= 1:
        raise InputError(f"line {element.sourceline}: conf is {text[:20]!r}, not a number from 0 to 1")
    return confidence


def _reading_order(line: Element) -> str:
    return custom.parse(line.get("custom"), "readingOrder").get("index", "").zfill(6)
