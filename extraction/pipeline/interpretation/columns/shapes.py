"""What a cell looks like before its column is known."""

import re
from enum import Enum, auto
from functools import lru_cache

from extraction.pipeline.interpretation.dates.parsing import FIRST_YEAR, LAST_YEAR, PLAIN_DATE, parse_date
from extraction.pipeline.interpretation.words.dittos_and_numbers import integer
from extraction.pipeline.interpretation.words.lexicon import MARITAL, MONTHS, Kind, classify, month_named
from extraction.pipeline.interpretation.words.text import CACHED_TEXTS, UNREAD, words
from records.domain.cells import DITTO
from records.domain.folding import fold_letters

LARGEST_TALLY = 9
LONGEST_MONTH, LONGEST_MARK, LONGEST_WORD = 12, 3, 13  # letters
LONGEST_REFERENCE = 12  # characters
PAGE_REFERENCE = re.compile(r"^(?:p|pag|f|fol|s|si[dv]u?|lehti)\b\W*[0-9]", re.IGNORECASE)
_STROKE = re.compile(r"[lI/|!iJ\\][.,]?")
_DIGIT = re.compile(r"[0-9]")
_DATE_MARKS = re.compile(r"[0-9?]\.?\s*[/.]\s*[0-9?]|[0-9]-[0-9]{1,2}[- ][0-9]|^[0-9]{1,2} [0-9]{1,2}\b")
_MISREAD_DATE = re.compile(r"/.{1,4}[ .][0-9]{2}|[0-9]/[^ ]{1,2} [0-9]")
_SPREADSHEET_DATE = re.compile(r"[0-9]{1,2}[.-][^\W\d]{3,6}\.?")  # 3/4, as Excel saves it
_LONG_NUMBER = re.compile(r"(?<![0-9])[0-9]{3}(?![0-9])")


class Shape(Enum):
    NONE = auto()  # blank, a ditto, or too little to tell
    MARK = auto()  # a character or two that are no number: most often a misread stroke
    ONE = auto()
    TALLY = auto()  # 2 to 9
    DAY = auto()  # 10 to 31
    YEAR = auto()
    NUMBER = auto()
    REFERENCE = auto()  # 3-625, fol. 193
    DATE = auto()
    MONTH = auto()
    MARITAL = auto()
    TITLE = auto()
    WORD = auto()
    PHRASE = auto()
    NAME = auto()

    __hash__ = object.__hash__  # Enum's own is slow, and shapes are counted by the million


WORDY = (Shape.WORD, Shape.PHRASE, Shape.TITLE, Shape.NAME, Shape.MARITAL)


@lru_cache(CACHED_TEXTS)
def shape_of(text: str) -> Shape:
    if (number := integer(text)) is not None:
        if number <= 31:
            return Shape.ONE if number == 1 else Shape.TALLY if number <= LARGEST_TALLY else Shape.DAY
        return Shape.YEAR if FIRST_YEAR <= number <= LAST_YEAR else Shape.NUMBER
    if _STROKE.fullmatch(text):
        return Shape.ONE
    if ((plain := PLAIN_DATE.fullmatch(text)) and int(plain[2]) <= 12) or (
        _SPREADSHEET_DATE.fullmatch(text) and month_named(text)
    ):
        return Shape.DATE
    if PAGE_REFERENCE.match(text) and len(text) <= LONGEST_REFERENCE and not _DATE_MARKS.search(text):
        return Shape.REFERENCE
    found = words(text)
    letters = sum(map(len, found))
    if 0 < letters <= LONGEST_MONTH and len(found) <= 2 and _names_month(max(found, key=len), text):
        return Shape.MONTH
    digits = len(_DIGIT.findall(text))
    if digits and letters <= digits + 2:
        date = parse_date(text)
        marked = (date and date.month and _DATE_MARKS.search(text)) or _MISREAD_DATE.search(text)
        if marked and not _LONG_NUMBER.search(text):
            return Shape.DATE
        if text.startswith(DITTO) and date and date.day and digits <= 2:
            return Shape.DAY
        return Shape.REFERENCE
    if letters > 2:
        return _shape_of_words(found)
    return (
        Shape.MARK if 0 < len(text) <= LONGEST_MARK and text != DITTO and UNREAD not in text else Shape.NONE
    )


def _names_month(word: str, text: str) -> bool:
    """Whether the word is a month and no given name: Maria is within a letter of one, and August is both."""
    return bool(month_named(text)) and (
        classify(word).kind != Kind.GIVEN
        or (fold_letters(word) in MONTHS.exact and " " not in text.strip("0123456789. "))
    )


def _shape_of_words(found: list[str]) -> Shape:
    kinds = []
    for text in found[:8]:
        kinds.append(word := classify(text))
        if word.kind in (Kind.GIVEN, Kind.PATRONYMIC) and (word.exact or len(found) > 1):
            return Shape.NAME
    longer = [word for word in found if len(word) > 2]
    if 0 < len(longer) <= 2 and MARITAL.near(fold_letters(longer[0])):
        return Shape.MARITAL
    if any(
        word.kind in (Kind.TITLE, Kind.RELATION) and (word.exact or len(found) == 1) for word in kinds[:2]
    ):
        return Shape.TITLE if len(found) <= 2 else Shape.NAME
    long_words = sum(len(word) > LONGEST_MARK for word in found)
    return (
        Shape.PHRASE
        if long_words > 2 or (long_words == 2 and sum(map(len, found)) > LONGEST_WORD)
        else Shape.WORD
    )
