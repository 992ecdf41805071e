"""The words of a name, in the form in which they are compared."""

from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from records.domain.folding import CACHED_WORDS, fold_spelling
from records.search.forms import TITLE, groups_near, groups_of, surname_forms
from records.search.rarity import known_rarity, rarity
from records.search.spelling import shape, written_words

SHORTEST = 3  # letters; an initial says too little
START = 3  # letters of a surname's shape that make a blocking key


class Word(NamedTuple):
    text: bytes = b""
    code: int = 0  # equal for the forms of one name
    other: int = 0  # a second name that a given name may be a form of; the start of a surname
    known: bool = False  # a listed name, letter for letter
    rarity: float = 0  # minus the logarithm of its share of all people


def code_of(text: str) -> int:
    """A positive 31-bit hash, or 0 for no text."""
    return crc32(text.encode()) >> 1 | 1 if text else 0


@lru_cache(CACHED_WORDS)
def given_words(text: str) -> tuple[Word, Word]:
    first, second, *_ = *(_listed(word, patronymic=False) for word in _folded(text)), Word(), Word()
    return first, second


@lru_cache(CACHED_WORDS)
def patronymic_word(text: str) -> Word:
    return _listed(word, patronymic=True) if (word := letters(text)) else Word()


@lru_cache(CACHED_WORDS)
def surname_word(text: str) -> Word:
    """Of several words, the last. The ending -nen is left out, since so many surnames have it."""
    if not (words := _folded(text)):
        return Word()
    usual = min(surname_forms(words[-1]), key=lambda form: (not form.endswith("nen"), -len(form), form))
    stem = usual.removesuffix("nen") or usual
    looks = shape(stem)
    return Word(
        stem.encode(), code_of(looks), code_of(looks[:START]), bool(known_rarity(usual)), rarity(usual)
    )


@lru_cache(CACHED_WORDS)
def letters(text: str) -> str:
    return fold_spelling("".join(written_words(text)))


def parts_of(given: str, patronymic: str, surname: str, cell: str) -> tuple[str, str, str]:
    """The three parts of a name, also where misreading has kept the interpreter from telling them apart."""
    if not (given or patronymic or surname):
        return _by_the_list(cell)
    if not given and " " in surname:
        given, _, surname = surname.rpartition(" ")
    elif not surname and " " in given and not groups_of(letters(given.rpartition(" ")[2])):
        given, _, surname = given.rpartition(" ")
    return given, patronymic, surname


def _by_the_list(cell: str) -> tuple[str, str, str]:
    words = [word for word in _folded(cell) if not any(group.startswith(TITLE) for group in groups_of(word))]
    patronymics = [word for word in words if groups_of(word) and all("/" in g for g in groups_of(word))]
    given = [word for word in words if word not in patronymics]
    surname = given.pop() if given and not groups_of(given[-1]) else ""
    return " ".join(given), "".join(patronymics[:1]), surname


def _folded(text: str) -> list[str]:
    return [fold_spelling(word) for word in written_words(text) if len(word) >= SHORTEST]


@lru_cache(CACHED_WORDS)
def _listed(folded: str, patronymic: bool) -> Word:
    """A given name, or the father's in a patronymic. A word that is not listed is taken for the nearest."""
    exact = groups_of(folded)
    groups = (g for g in exact or groups_near(folded) if not g.startswith(TITLE) and ("/" in g) == patronymic)
    names = sorted({(rarity(fold_spelling(name := group.partition("/")[0])), name) for group in groups})
    if not names:
        return Word(folded.encode(), code_of(folded), code_of(folded), False, rarity(folded))
    first, second = (names * 2)[:2]
    return Word(folded.encode(), code_of(first[1]), code_of(second[1]), bool(exact), first[0])
