"""The tokens by which a record or a person is found. This module needs no Django.

    =wäisänen   a word or a number, as written
    vaisanen    the same in folded spelling
    +juho       a listed name or title, in any of its forms
    ~juho       a word that may be a misreading of one, or has one as a runner-up
    ?vaisanen   any other runner-up: what the reader thinks that a word may also be
    o:  v:      a word of the occupation, of the village or farm
    @pielavesi  whose book it is

Common names have thousands of misreadings, too many to look up one by one, so those are
recognised here, once. A search looks up the misreadings of other words in the vocabulary.
"""

from collections.abc import Iterable
from enum import Enum, auto
from itertools import pairwise

from records.domain.folding import fold_spelling
from records.search.forms import groups_near, groups_of, joined_patronymic
from records.search.spelling import written_words

WRITTEN, LISTED, MISREAD, OCCUPATION, VILLAGE, PARISH = "=", "+", "~", "o:", "v:", "@"
RUNNER_UP = "?"
MARKS = "=+~?:@"  # a token with none of them is a word in folded spelling
MOST_WORDS = 300  # of one cell; a page read as one cell must not overflow the index


class Kind(Enum):
    """What a word is to its entry."""

    NAME = auto()
    RUNNER_UP = auto()
    AROUND = auto()  # in another cell than the name's

    __hash__ = object.__hash__  # Enum's own is slow, and every word of a book is hashed with its kind


def name_words(text: str) -> list[str]:
    words = written_words(text)[:MOST_WORDS]
    if len(words) < 2:
        return words
    return words + [joined for pair in pairwise(words) if (joined := joined_patronymic(*pair))]


def name_tokens(word: str) -> set[str]:
    if groups_of(folded := fold_spelling(word)):
        return _plain_tokens(word)
    return {WRITTEN + word, folded, *[MISREAD + group for group in groups_near(folded)]}


def _plain_tokens(word: str) -> set[str]:
    folded = fold_spelling(word)
    return {WRITTEN + word, folded, *(LISTED + group for group in groups_of(folded))}


def word_tokens(word: str, kind: Kind) -> set[str]:
    if word.isdecimal():
        return {WRITTEN + word}
    if kind is Kind.RUNNER_UP:
        folded = fold_spelling(word)
        return {MISREAD + group for group in groups_of(folded)} or {RUNNER_UP + folded}
    return name_tokens(word) if kind is Kind.NAME else _plain_tokens(word)


def bare_word(listed: str) -> str:
    """A word of the vocabulary without its mark."""
    return listed.removeprefix(RUNNER_UP)


def occupation_tokens(word: str) -> set[str]:
    folded = fold_spelling(word)
    return {OCCUPATION + folded, *(OCCUPATION + LISTED + group for group in groups_of(folded))}


def village_tokens(word: str) -> set[str]:
    return {VILLAGE + (word if word.isdecimal() else fold_spelling(word))}


def quote(token: str) -> str:
    """Quotes a token as a lexeme of a tsvector or a tsquery."""
    return "'" + token.replace("\\", "\\\\").replace("'", "''") + "'"


def vector(tokens: Iterable[str], place: str = "") -> str:
    return " ".join(quote(token) + place for token in sorted(tokens) if token)
