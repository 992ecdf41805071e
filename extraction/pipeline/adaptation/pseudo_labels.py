"""The lines of a book whose text interpreting has settled, for its reader to learn from (self-training)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from extraction.pipeline.interpretation.entry import CellAddress, Entry
from extraction.pipeline.interpretation.places.spellings import ways_to_write
from records.domain.cells import Cell, Line, OpeningCells, Outline
from records.domain.gazetteer import Gazetteer
from records.domain.roles import Role

LIKELY_WORD, SURE_PLACE, SURE_LINE = 0.5, 0.9, 0.8
LIKE_PLACE = 55  # likeness, of 100, between a reading and the spelling that it is taken for
PLACES = (Role.PLACE, Role.PLACE_IN, Role.PLACE_OUT)
NUMBERS = (Role.NUMBER, Role.NUMBER_IN, Role.NUMBER_OUT)


@dataclass(frozen=True, slots=True)
class PseudoLabel:
    outline: Outline
    words: tuple[str, ...]
    sure: tuple[bool, ...]  # for each word; the others are only there to show where these are
    mended: bool  # the reader gave something else, so there is something to learn


def pseudo_labels(
    openings: Sequence[OpeningCells], entries: Sequence[Entry], gazetteer: Gazetteer
) -> list[list[PseudoLabel]]:
    """For each opening: typed lines, decoded names, linked places, and figures that fit their sequence.

    Other lines that the reader is sure of are there as it read them, so that it does not unlearn them.
    """
    cells = list(map(cells_by_address, openings))
    spellings = cache(lambda place_id: ways_to_write(gazetteer, place_id))
    found: list[dict[Outline, PseudoLabel]] = [{} for _ in openings]
    for entry in entries:
        for role, addresses in entry.cells.items():
            own = (cells[entry.opening].get(address) for address in addresses)
            lines = [line for cell in own if cell for line in cell.lines]
            if role == Role.NAME:
                labels = list(_of_name(entry, lines))
            elif len(lines) == 1 and lines[0].text == entry.written.get(role):
                text = (
                    _place(entry, lines[0], spellings(entry.place_id))
                    if role in PLACES
                    else _figures(entry, role, lines[0])
                )
                labels = [_whole(lines[0], text)] if text else []
            else:
                labels = []
            labels = [_whole(line, line.text) for line in lines if line.confidence >= SURE_LINE] + labels
            found[entry.opening] |= {label.outline: label for label in labels}
    for own_cells, labelled in zip(cells, found, strict=True):
        for cell in own_cells.values():
            # Lines that share an outline cannot be told apart on the scan.
            if len({line.outline for line in cell.lines}) == len(cell.lines):
                labelled |= {line.outline: _whole(line, line.text) for line in cell.lines if line.typed}
    return [[label for label in own.values() if label.outline and any(label.sure)] for own in found]


def cells_by_address(opening: OpeningCells) -> dict[CellAddress, Cell]:
    return {
        (at, cell.row, cell.column): cell for at, table in enumerate(opening.tables) for cell in table.cells
    }


def _whole(line: Line, text: str) -> PseudoLabel:
    return PseudoLabel(line.outline, (text,), ("?" not in text,), line.typed or text != line.text)


def _of_name(entry: Entry, lines: Sequence[Line]) -> Iterator[PseudoLabel]:
    """Each decoded word goes to the line that it was read on. A word that is on two lines is left out."""
    read = " ".join(line.text for line in lines)
    line_at = [index for index, line in enumerate(lines) for _ in line.text + " "]
    decoded = " ".join(word.text for word in entry.name_readings)
    source = {
        block.a + step: line_at[block.b + step]
        for block in Levenshtein.editops(decoded, read).as_matching_blocks()
        for step in range(block.size)
    }
    on_lines = [
        {source[at] for at in range(*match.span()) if at in source} for match in re.finditer(r"\S+", decoded)
    ]
    for index, line in enumerate(lines):
        own = [(word, on) for word, on in zip(entry.name_readings, on_lines, strict=True) if index in on]
        words = tuple(word.text for word, _ in own)
        # Anything else in the line, such as a number or a place, would be taught as nothing.
        if abs(len(" ".join(words)) - len(line.text)) <= 2 + len(line.text) // 5:
            sure = tuple(word.probability >= LIKELY_WORD and len(on) == 1 for word, on in own)
            yield PseudoLabel(line.outline, words, sure, " ".join(words) != line.text)


def _place(entry: Entry, line: Line, spellings: list[str]) -> str:
    if (entry.place_confidence or 0) < SURE_PLACE or "place_id" in entry.doubtful:
        return ""
    nearest = process.extractOne(
        line.text, spellings, scorer=fuzz.ratio, processor=str.lower, score_cutoff=LIKE_PLACE
    )
    return nearest[0][0].upper() + nearest[0][1:] + "." * line.text.endswith(".") if nearest else ""


def _figures(entry: Entry, role: str, line: Line) -> str:
    """The settled value, if the reading is at most one figure from it. A ditto is not."""
    if role in NUMBERS:
        fields = ["number"]
    else:
        fields = {Role.DAY.value: ["day"], Role.DATE.value: ["day", "month"]}.get(role, [])
    values = [getattr(entry, field) for field in fields]
    if not fields or None in values or not entry.doubtful.keys().isdisjoint(fields):
        return ""
    text, read = "/".join(map(str, values)), line.text.rstrip(".,")
    if len(read) != len(text) or Levenshtein.distance(read, text) > (len(text) > 1):
        return ""
    return text + line.text[len(read) :]
