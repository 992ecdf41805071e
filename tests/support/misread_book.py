"""A page as a reader might read it before and after it has learned the hand."""

from dataclasses import replace

from extraction.pipeline.book import interpret_book
from records.domain.gazetteer import load
from tests.support.tables import PIELAVESI, opening, table

CLEAR = """
11 | 3/1  | Piika Anna Laukkanen    | Kuopio    |   | 1
12 | 9/1  | Renki Juho Tikkanen     | Maaninka  | 1 |
13 | 2/2  | Torppari Matti Rönkä    | Karttula  | 1 |
14 | 14/2 | Piika Maria Huttunen    | Kiuruvesi |   | 1
15 | 1/3  | Piika Eeva Partanen     | Karttula  |   | 1
16 | 8/3  | Renki Antti Korhonen    | Kuopio    | 1 |
17 | 19/3 | Renki Pekka Savolainen  | Maaninka  | 1 |
"""
MISREAD = CLEAR.replace("Piika Anna Laukkanen", "Püka Anna Xqvzbkg").replace("Kiuruvesi", "Kinruvesi")


def page(text):
    """Each line has its cell's outline."""
    grid = table(text, top=100, scanned=True)
    cells = (
        replace(cell, lines=tuple(replace(line, outline=cell.outline) for line in cell.lines))
        for cell in grid.cells
    )
    return opening(replace(grid, cells=tuple(cells)), titles=["Seurakunnasta muuttaneet vuonna 1883"])


def interpret(cells):
    return interpret_book(cells, [()] * len(cells), PIELAVESI, load(), embargo=False)
