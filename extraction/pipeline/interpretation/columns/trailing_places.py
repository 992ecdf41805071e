"""Gives the parishes a column of their own, where they stand after the names with no rule between."""

import re
from collections.abc import Sequence
from dataclasses import replace

from extraction.pipeline.interpretation.columns.splitting import insert_column
from extraction.pipeline.interpretation.decoding.confusion_network import cut_line
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.tables.sheets import Grid, framed
from extraction.pipeline.interpretation.words.lexicon import Kind, classify
from records.domain.cells import DITTO, Cell, CellKind

LEAST_SHARE = 0.45  # of the last words; a quarter of surnames pass for parishes
LEAST_CELLS = 4
LIKELY = 0.3  # for one word, in a column of parishes
TWO_WORDS = 85  # likeness, out of 100, to a name such as Gustaf Adolfs
SAMPLE = 24
_LAST = re.compile(
    r'(?<=\w{2})\W* +((?:(?:från|till) )?[^\W\d]{3}\S*(?: [a-zäö]{2,3}\.?| maaseurakunta)?|")$'
)


def part_places(grids: Sequence[Grid], name: int, linker: Linker) -> list[Grid]:
    """The grids of one layout with their name column parted; none, unless it ends in parishes."""
    ends = [[_parted(row.cells[name], linker) for row in grid.rows] for grid in grids]
    words = [end[1] for of_grid in ends for end in of_grid if end and end[1].text != DITTO]
    sample = _chances(words[:: len(words) // SAMPLE + 1], linker)
    if sum(sample) < max(LEAST_CELLS, LEAST_SHARE * len(sample)):
        return []
    likely = {word: chance > LIKELY for word, chance in zip(words, _chances(words, linker), strict=True)}
    parted = []
    for grid, of_grid in zip(grids, ends, strict=True):
        parts = [
            end if end and likely.get(end[1], True) else (row.cells[name], None)
            for row, end in zip(grid.rows, of_grid, strict=True)
        ]
        parted.append(insert_column(grid, name, parts))
    return parted


def _parted(cell: Cell | None, linker: Linker) -> tuple[Cell, Cell] | None:
    """The cell without the end of its first line, which may be a parish, and that end."""
    last = _LAST.search(cell.lines[0].text) if cell and cell.lines else None
    if not (cell and last and (framed(cell) or cell.corrected)):
        return None
    line, start = cell.lines[0], last.start(1)
    before = line.text[:start].rstrip().rfind(" ") + 1
    both = linker.likeness(line.text[before:], TWO_WORDS) if before else 0
    if both > TWO_WORDS and not linker.likeness(line.text[start:], both):
        start = before
    head, tail = cut_line(line, start)
    return replace(cell, lines=(head, *cell.lines[1:])), replace(cell, kind=CellKind.LINE, lines=(tail,))


def _chances(words: Sequence[Cell], linker: Linker) -> list[float]:
    """That each word is a parish. Lovisa and Kristina are parishes too, but seldom at the end of a name."""
    chances = linker.parish_chances([(word.text, word.lines) for word in words]) if words else []
    names = (classify(word.text) for word in words)
    return [
        chance * (not name.exact or name.kind != Kind.GIVEN)
        for chance, name in zip(chances, names, strict=True)
    ]
