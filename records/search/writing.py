"""What an entry may say, word by word, and whose each word is. This module needs no Django.

The index and the ranking both read an entry through it.
"""

from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from records.domain.folding import CACHED_WORDS
from records.search.spelling import written_numbers, written_words
from records.search.tokens import MOST_WORDS, name_words

LEAST_RUNNER_UP = 0.02
RECORD_FIELDS = (
    *("name_text", "name_plain", "name_readings", "title", "given_names", "patronymic", "surname"),
    *("village", "farm", "house_number", "notes", "year", "birth_year"),
    *("place_id", "place_text", "birth_place_id", "birth_place_text"),
)
PERSON_FIELDS = ("id", "title", "given_names", "patronymic", "surname", "birth_year")


class Part(StrEnum):
    """Of a name. The values are the weights that mark them in a person's tsvector."""

    GIVEN = "A"
    PATRONYMIC = "B"
    SURNAME = "C"
    OTHER = "D"


PARTS = {"given_names": Part.GIVEN, "patronymic": Part.PATRONYMIC, "surname": Part.SURNAME}
_OF_A_PERSON = (*PARTS.items(), ("title", Part.OTHER))


class Word(NamedTuple):
    text: str  # without case or punctuation
    part: Part = Part.OTHER
    probability: float = 1.0  # that it is read rightly
    runners_up: tuple[tuple[str, float], ...] = ()
    plain: str = ""  # what it reads letter by letter, if that differs


class Writing(NamedTuple):
    people: list[list[Word]]  # each one's own words
    shared: list[Word]  # the rest of the name cell
    around: list[str]  # the words and numbers of the entry's other cells


def writing_of(record: Any, persons: Sequence[Any]) -> Writing:
    """Takes anything that has the `RECORD_FIELDS` and the `PERSON_FIELDS`. `persons` is not empty."""
    cell = _cell_words(record)
    people = [_own_words(person, cell) for person in persons]
    owned = {word.text for words in people for word in words}
    shared = [word for text, word in cell.items() if text not in owned]
    unlinked = (
        "" if record.place_id else record.place_text,
        "" if record.birth_place_id else record.birth_place_text,
    )
    texts = " ".join((record.village, record.farm, record.house_number, record.notes))
    around = [
        *written_words(" ".join((texts, *unlinked)))[:MOST_WORDS],
        *written_numbers(f"{record.year or ''} {texts} {record.name_text}")[:MOST_WORDS],
    ]
    return Writing(people, shared, around)


def _cell_words(record: Any) -> dict[str, Word]:
    texts = name_words(record.name_text)
    words = {text: Word(text) for text in texts}
    for reading in record.name_readings[:MOST_WORDS]:
        if len(own := written_words(reading["text"])) == 1 and own[0] in words:
            others = tuple(
                (other, probability)
                for text, probability in reading["runners_up"]
                for other in written_words(text)
                if probability >= LEAST_RUNNER_UP
            )
            words[own[0]] = Word(own[0], Part.OTHER, reading["probability"], others)
    if record.name_plain:
        plain = name_words(record.name_plain)
        for text, other in zip(texts if len(texts) == len(plain) else plain, plain, strict=True):
            if other not in words:
                words[text] = words.get(text, Word(text, probability=0))._replace(plain=other)
    return words


def _own_words(person: Any, cell: dict[str, Word]) -> list[Word]:
    words = [
        word if (read := cell.get(word.text, word))[2:] == word[2:] else read._replace(part=part)
        for field, part in _OF_A_PERSON
        if (text := getattr(person, field))
        for word in _words(text, part)
    ]
    return [*words, Word(str(person.birth_year))] if person.birth_year else words


@lru_cache(CACHED_WORDS)
def _words(text: str, part: Part) -> list[Word]:
    return [Word(word, part) for word in name_words(text)]
