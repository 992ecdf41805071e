"""The clerk's carried totals: Siirto, Transport, Summa, Yhteensä."""

from rapidfuzz import fuzz, process

from extraction.pipeline.interpretation.columns.shapes import Shape, shape_of
from extraction.pipeline.interpretation.tables.sheets import Row
from extraction.pipeline.interpretation.words.lexicon import TOTALS
from extraction.pipeline.interpretation.words.text import words
from records.domain.folding import fold_letters

MOST_LETTERS = 36
LEAST_LIKENESS = 76
_WORDS = list(TOTALS.exact)


def names_total(row: Row) -> bool:
    """Whether the row has a word for a total, which may be cut between cells: `Trans|port`."""
    shapes = [shape_of(text) for text in row.texts]
    letters = "".join(map(fold_letters, row.texts)) if Shape.NAME not in shapes else ""
    if not 2 <= len(letters) <= MOST_LETTERS:
        return False
    first_words = [fold_letters(word) for text in row.texts for word in words(text)][:2]
    return any(word in TOTALS.exact and len(word) > 2 for word in first_words) or bool(
        process.extractOne(letters, _WORDS, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS)
    )
