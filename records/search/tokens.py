"""The tokens by which a record is found. This module needs no Django.

    =wäisänen   a word of the name, as written
    vaisanen    the same in folded spelling
    +juho       a listed name or title, in any of its forms
    ~juho       an unlisted word that may be a misreading of one
    o:  v:      a word of the occupation, of the village
    @pielavesi  whose book it is

Common names have thousands of misreadings, too many to look up one by one, so those are
recognised here, once. A search looks up the misreadings of other words in the vocabulary.
"""

from collections.abc import Iterable
from itertools import pairwise

from records.domain.folding import fold_spelling
from records.search.forms import groups_near, groups_of, joined_patronymic
from records.search.spelling import written_words

WRITTEN, LISTED, MISREAD, OCCUPATION, VILLAGE, PARISH = "=", "+", "~", "o:", "v:", "@"
MOST_WORDS = 300  # of one cell; a page read as one cell must not overflow the index


def name_words(text: str) -> list[str]:
    words = written_words(text)[:MOST_WORDS]
    return words + [joined for pair in pairwise(words) if (joined := joined_patronymic(*pair))]


def name_tokens(word: str) -> set[str]:
    folded = fold_spelling(word)
    groups = {LISTED + g for g in groups_of(folded)} or {MISREAD + g for g in groups_near(folded)}
    return {WRITTEN + word, folded, *groups}


def occupation_tokens(word: str) -> set[str]:
    folded = fold_spelling(word)
    return {OCCUPATION + folded, *(OCCUPATION + LISTED + group for group in groups_of(folded))}


def village_tokens(word: str) -> set[str]:
    return {VILLAGE + fold_spelling(word)}


def quote(token: str) -> str:
    """Quotes a token as a lexeme of a tsvector or a tsquery."""
    return "'" + token.replace("\\", "\\\\").replace("'", "''") + "'"


def vector(tokens: Iterable[str]) -> str:
    return " ".join(quote(token) for token in sorted(tokens) if token)
