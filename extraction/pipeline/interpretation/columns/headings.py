"""Column headings: telling them from entries, and what they say."""

from extraction.pipeline.interpretation.columns.shapes import Shape, shape_of
from extraction.pipeline.interpretation.tables.sheets import Row
from extraction.pipeline.interpretation.words.lexicon import WORDS
from extraction.pipeline.interpretation.words.phrases import Phrases
from records.domain.roles import Role

HEADING_ROWS = 8  # a printed heading is up to this many lines of writing
SAMPLE_ROWS = 14
WORDS_OVER, OF_FIGURES = 0.6, 0.7  # shares of columns that are headed, and of a column's cells
SURE = 5.0  # strength at which a phrase is no accident
PLAINLY = 3 * SURE  # of a whole row

# "From" is the other end of an arrival, but the home village of a departure; "to" the other way about.
HEADINGS = Phrases({Role(role): listed for role, listed in WORDS["headings"].items()})
_FIGURES = (Shape.ONE, Shape.TALLY, Shape.DAY, Shape.NUMBER, Shape.DATE, Shape.REFERENCE)


def split_headings(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows of column headings at the top of a table, and the rest."""
    last = 0 if _has_words_over_figures(rows) else -1
    for index, row in enumerate(rows[:HEADING_ROWS]):
        shapes = [shape_of(text) for text in row.texts]
        figures = sum(shape in _FIGURES for shape in shapes)
        if figures > 2 or (figures and Shape.NAME in shapes and not is_heading(row)):
            break
        if is_heading(row, least=SURE * (1 + figures + (Shape.NAME in shapes))):
            last = index
    return rows[: last + 1], rows[last + 1 :]


def _has_words_over_figures(rows: list[Row]) -> bool:
    """Whether the top row has words over columns of figures, as even badly read headings do."""
    over = [
        sum(map(str.isalpha, top)) > 2
        for top, *texts in zip(*(row.texts for row in rows[:SAMPLE_ROWS]), strict=True)
        if top and _are_figures([shape for shape in map(shape_of, texts) if shape is not Shape.NONE])
    ]
    return sum(over) >= max(2, WORDS_OVER * len(over)) and Shape.NAME not in map(shape_of, rows[0].texts)


def _are_figures(shapes: list[Shape]) -> bool:
    return len(shapes) > 2 and sum(shape in _FIGURES for shape in shapes) > OF_FIGURES * len(shapes)


def is_heading(row: Row, least: float = PLAINLY) -> bool:
    return heading_strength(row) >= least


def heading_strength(row: Row) -> float:
    return sum(max(HEADINGS.find(text).values(), default=0) for text in row.texts if len(text) > 1)
