"""Rewrites ALTO, as eScriptorium, kraken and Transkribus export it, as PAGE elements."""

import math
from statistics import fmean

from lxml import etree

from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.formats.pagexml.elements import Element, add_child, is_a

READER = "ALTO"


def as_page(root: Element) -> Element:
    sheets = root.findall("{*}Layout/{*}Page")
    if len(sheets) != 1:
        raise InputError(f"it has {len(sheets)} Page elements: export one ALTO file for each image")
    size = sheets[0] if sheets[0].get("WIDTH") else next(sheets[0].iter("{*}PrintSpace"), sheets[0])
    page = etree.Element(
        "Page",
        imageFilename=(root.findtext("{*}Description/{*}sourceImageInformation/{*}fileName") or "").strip(),
        imageWidth=str(round(_number(size, "WIDTH"))),
        imageHeight=str(round(_number(size, "HEIGHT"))),
    )
    _add_blocks(page, sheets[0])
    return page


def _add_blocks(parent: Element, source: Element) -> None:
    for block in source.iterchildren("{*}*"):
        if is_a(block, "TextBlock"):
            region = _add(parent, "TextRegion", block)
            for line in block.iterchildren("{*}TextLine"):
                _add_line(region, line)
        else:
            is_table = is_a(block, "ComposedBlock") and block.get("TYPE", "").lower() == "table"
            _add_blocks(_add(parent, "TableRegion", block) if is_table else parent, block)


def _add_line(region: Element, source: Element) -> None:
    line = _add(region, "TextLine", source)
    if len((baseline := source.get("BASELINE", "")).replace(",", " ").split()) > 2:  # once only a height
        add_child(line, "Baseline", source, points=baseline)
    strings = source.findall("{*}String")
    for string in strings:
        _add_text(_add(line, "Word", string), [string])
    _add_text(line, strings, "".join(mark.get("CONTENT", "") for mark in source.iterchildren("{*}HYP")))


def _add_text(parent: Element, strings: list[Element], ending: str = "") -> None:
    confidence = fmean([_number(string, "WC") for string in strings if string.get("WC")] or [1])
    reading = add_child(parent, "TextEquiv", parent, conf=str(round(confidence, 4)))
    add_child(reading, "Unicode", parent).text = (
        " ".join(each.get("CONTENT", "") for each in strings) + ending
    )


def _add(parent: Element, tag: str, source: Element) -> Element:
    element = add_child(parent, tag, source)
    if (polygon := source.find("{*}Shape/{*}Polygon")) is not None and polygon.get("POINTS"):
        add_child(element, "Coords", polygon, points=polygon.get("POINTS"))
    elif source.get("WIDTH"):
        left, top = _number(source, "HPOS"), _number(source, "VPOS")
        right, bottom = left + _number(source, "WIDTH"), top + _number(source, "HEIGHT")
        add_child(
            element, "Coords", source, points=f"{left},{top} {left},{bottom} {right},{bottom} {right},{top}"
        )
    return element


def _number(element: Element, name: str) -> float:
    text = element.get(name, "").strip() or "0"
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise InputError(f"line {element.sourceline}: {name} is {text[:20]!r}, not a number")
