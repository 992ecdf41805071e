"""Parts two columns that share their cells, because the rule between them was missed or never drawn."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from extraction.pipeline.interpretation.columns.shapes import PAGE_REFERENCE, Shape, shape_of
from extraction.pipeline.interpretation.decoding.confusion_network import cut_line
from extraction.pipeline.interpretation.tables.sheets import Grid, Row, text_of
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer
from extraction.pipeline.interpretation.words.text import UNREAD
from records.domain.cells import DITTO, Cell, CellKind

LEAST_SHARE = 0.45  # of a column's cells; the later lines of long entries have no number
LEAST_ONES = 0.15
LEAST_CELLS = 3
COUNTING_UP = 0.7  # of the steps between running numbers
MOST_CUTS = 4
SAMPLE = 14
_WORD = r"[^\W\d_]"
_FIGURES = r"[0-9][0-9/.,:\- ]*"
# Each ends where the second column begins.
_NUMBER_AND_NAME = re.compile(rf'{_FIGURES}(?=["]? ?{_WORD}{{3}}|")')  # 21 Piika Anna
_SEAMS = [
    # 21 8/11, but not 18 29/5 05 or 1794 22/1
    re.compile(r"(?!1[789][0-9]{2})[0-9]{1,4}[.,]? +(?=[0-9]{1,2} ?/ ?[0-9])(?!.* [0-9]{2}\.?$)"),
    re.compile(rf"[0-9]{{1,2}}/[0-9]{{1,2}}[.,]? +(?=[0-9]{{1,4}}\.? +{_WORD}{{3}})"),  # 8/11 21 Piika
    _NUMBER_AND_NAME,
    re.compile(rf".*{_WORD}{{3}}[^0-9]*(?={_FIGURES}$)"),  # Kuopio 55
]
_MISREAD_NUMBER = re.compile(r"(?=\S{0,3}[0-9])\S{1,6}(?: [0-9]\.?)? +(?=\S*[^\W\d_]|\")")  # 13J0. Piika Anna
_LAST_TALLY = re.compile(rf".*{_WORD}{{3}}[^0-9]*(?=[1-9]\.?$)")  # Renki Juho Aho 1
_TWO_NUMBERS = re.compile(r'(?:[0-9]{1,4}|"|[Dd]:?o)[.,]? +(?=[0-9]{1,4}\.?$)')  # 16 2., Do 3.

Parts = tuple[Cell | None, Cell | None]


def split_shared_columns(grid: Grid) -> Grid:
    column = 0
    for _ in range(grid.width + MOST_CUTS):
        if column >= grid.width:
            break
        if seam := _seam(grid, column):
            parts = [_parts(row.texts[column], row.cells[column], seam) for row in grid.rows]
            grid = insert_column(grid, column, parts)
            column += seam is not _SEAMS[-1]
        else:
            column += 1
    return grid


def _seam(grid: Grid, column: int) -> re.Pattern[str] | None:
    texts = [text for row in grid.rows[: 2 * SAMPLE] if len(text := row.texts[column]) > 2]
    mixed = [text for text in texts if " " in text and (text[0].isdigit() or text.rstrip(".")[-1:].isdigit())]
    least = max(LEAST_CELLS, LEAST_SHARE * len(texts))
    if len(mixed) < least:
        return _LAST_TALLY if grid.scanned and _ends_in_tallies(texts) else None
    mixed = [text for text in mixed if not _is_one_thing(text)]
    for seam in _SEAMS:
        if sum(bool(seam.match(text)) for text in mixed) >= least:
            return seam
    # Two numbers are a stacked date, unless one of them counts up.
    pairs = [list(map(integer, text.split())) for text in mixed if _TWO_NUMBERS.match(text)]
    for numbers in zip(*pairs, strict=False):
        rises = sum(a is not None and b == a + 1 for a, b in itertools.pairwise(numbers))
        if rises >= max(least, COUNTING_UP * len(pairs)):
            return _TWO_NUMBERS
    return None


def _is_one_thing(text: str) -> bool:
    """Whether the parts belong together: `Maj 3`, `fol. 193`, or a date with a ditto for its year."""
    shape = shape_of(text)
    return shape is Shape.MONTH or bool(PAGE_REFERENCE.match(text)) or (shape is Shape.DATE and DITTO in text)


def _ends_in_tallies(texts: list[str]) -> bool:
    """Whether the males have run into the names: fewer than half end in a figure, and most in a one."""
    figures = [text[match.end()] for text in texts if (match := _LAST_TALLY.match(text))]
    return figures.count("1") >= max(LEAST_CELLS, LEAST_ONES * len(texts), len(figures) / 2)


def insert_column(grid: Grid, column: int, parts: Sequence[Parts]) -> Grid:
    """The grid with each row's two parts in place of its cell."""
    head, tail = slice(column), slice(column + 1, None)
    rows = []
    for row, own in zip(grid.rows, parts, strict=True):
        texts = (*row.texts[head], *(text_of(part) if part else "" for part in own), *row.texts[tail])
        rows.append(Row(row.index, texts, row.cells[head] + own + row.cells[tail]))
    per_column = {name: getattr(grid, name) for name in ("headings", "columns_read", "tables")}
    return replace(
        grid, rows=rows, **{name: of[: column + 1] + of[column:] for name, of in per_column.items()}
    )


def _parts(text: str, cell: Cell | None, seam: re.Pattern[str]) -> Parts:
    figures_first = seam not in (_SEAMS[-1], _LAST_TALLY)
    if cell is None or text in ("", UNREAD):
        return cell, None
    if text == DITTO:
        return cell, cell
    if cut := _cut(cell, seam, figures_first):
        return cut
    is_figures = shape_of(text) in (Shape.ONE, Shape.TALLY, Shape.DAY, Shape.NUMBER, Shape.DATE)
    return (cell, None) if is_figures == figures_first else (None, cell)


def _cut(cell: Cell, seam: re.Pattern[str], figures_first: bool) -> tuple[Cell, Cell] | None:
    for index, line in enumerate(cell.lines):
        if match := seam.match(line.text) or (seam is _NUMBER_AND_NAME and _MISREAD_NUMBER.match(line.text)):
            head, tail = cut_line(line, match.end())
            before, after = cell.lines[:index], cell.lines[index + 1 :]
            first, second = (
                ((head,), (*before, tail, *after)) if figures_first else ((*before, head, *after), (tail,))
            )
            return replace(cell, kind=CellKind.LINE, lines=first), replace(
                cell, kind=CellKind.LINE, lines=second
            )
    return None
