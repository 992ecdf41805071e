"""Pages that were scanned singly: only the file's name tells which side of the opening each is."""

import re
import unicodedata
from dataclasses import replace

from extraction.pipeline.inputs import file_names as names
from records.domain.cells import OpeningCells, Side

WORDS = {Side.LEFT: ("left", "vasen", "vänster"), Side.RIGHT: ("right", "oikea", "höger")}
_SIDES = {word: side for side, words in WORDS.items() for word in (*words, side.value[0])}
_ANY_WORD = "|".join(word for words in WORDS.values() for word in words)
_ENDING = re.compile(rf"(.+?)(?:[ ._-]+({_ANY_WORD})|(?<=\d)(?:[_-]|_1(?=l)|_2(?=r))([lr]))", re.I)


def split_side(name_stem: str) -> tuple[str, Side | None]:
    """`scan_12_left`, `scan_12_L` and ScanTailor's `scan_12_1L` are the left page of `scan_12`."""
    match = _ENDING.fullmatch(names.uncopied(unicodedata.normalize("NFC", name_stem)))
    return (match[1], _SIDES.get((match[2] or match[3]).lower())) if match else (name_stem, None)


def with_named_side(cells: OpeningCells) -> OpeningCells:
    """Tables and headings whose side the picture did not show get the one in its name."""
    side = split_side(names.stem(cells.image))[1]
    if side is None:
        return cells
    return replace(
        cells,
        tables=tuple(replace(table, side=table.side or side) for table in cells.tables),
        headings=tuple(replace(heading, side=heading.side or side) for heading in cells.headings),
    )
