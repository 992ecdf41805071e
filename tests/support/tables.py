"""Made-up tables of cells, as text: a row a line, `|` between cells, `¶` between a cell's lines."""

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.book import interpret
from records.domain.cells import Cell, CellKind, Heading, Line, OpeningCells, Side, Table

ROW, COLUMN, PAGE = 40, 100, 2000
PIELAVESI = BookFacts("pielavesi", 1881, 1887)
UNTRANSCRIBED = "…"


def framed(text, doubts=None):
    """A line as a CTC reader gives it. `doubts` has, by position, a second character and its chance."""
    frames = []
    for at, char in enumerate(text):
        other, chance = (doubts or {}).get(at, ("", 0.001))
        frames += [((char, 1 - chance), (other, chance)), (("", 1.0),)]
    return Line(text, 0.9, frames=tuple(frames))


def _box(left, top, right, bottom):
    return (left, top), (left, bottom), (right, bottom), (right, top)


def table(text, side=Side.LEFT, *, top=None, scanned=False, doubts=None):
    """With `top` it has geometry. `doubts` are for `framed`, by the text of the line."""
    cells, left = [], PAGE * (side == Side.RIGHT)
    for row, written in enumerate(text.strip().splitlines()):
        for column, cell in enumerate(map(str.strip, written.split("|"))):
            parts = [] if cell in ("", UNTRANSCRIBED) else cell.split("¶")
            lines = tuple(framed(part, (doubts or {}).get(part)) if scanned else Line(part) for part in parts)
            x, y = left + column * COLUMN, (top or 0) + row * ROW
            outline = () if top is None else _box(x, y, x + COLUMN, y + ROW)
            cells.append(Cell(row, column, CellKind.LINE if cell else CellKind.EMPTY, lines, outline))
    return Table(side, tuple(cells))


def title(text, side=Side.LEFT, top=None):
    return Heading(side, Line(text, outline=() if top is None else _box(100, top, 400, top + 20)))


def opening(*tables, titles=(), number=20):
    tables = tuple(table(one) if isinstance(one, str) else one for one in tables)
    headings = tuple(title(one) if isinstance(one, str) else one for one in titles)
    return OpeningCells(f"book_{number}.jpg", tables, headings)


def book(*pages, first=20):
    return [opening(page, number=number) for number, page in enumerate(pages, first)]


def entries(*tables, titles=(), facts=PIELAVESI):
    return interpret([opening(*tables, titles=titles)], facts).entries


def fields(found, *names):
    return [
        tuple(getattr(e, name) for name in names) if len(names) > 1 else getattr(e, names[0]) for e in found
    ]


PLAIN = """
1 | 3/1  | Piika Anna Laukkanen        | Kuopio    |   | 1
2 | 9/1  | Renki Juho Tikkanen         | Maaninka  | 1 |
3 | 2/2  | Torppari Matti Rönkä perh.  | "         | 2 | 3
4 | 14/2 | Piika Maria Liisa Huttunen  | Kiuruvesi |   | 1
5 | 1/3  | " Eeva Partanen             | Karttula  |   | 1
"""
