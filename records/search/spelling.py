"""Splits text into words, and finds the words that look alike on the page."""

import re
import unicodedata
from functools import lru_cache

from records.domain.folding import CACHED_WORDS, fold_spelling, without_accents

LONGEST_WORD = 40
LONGEST_ORDER = 40
STAR = "*"

# A colon or an apostrophe shortens a word (Joh:son), and a question mark is an unread letter.
_INSIDE_WORD = re.compile(r"[:'’´`?](?<=[^\W\d_].)[:'’´`?]*(?=[^\W\d_])")
_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"(?<![0-9])0*([0-9]{1,6})(?![0-9])")
_NUMBER_SIGN = re.compile(r"\b(?:no|nro|nr|n)\W*(?=[0-9])")
_QUERY_WORD = re.compile(rf"((?:[^\W\d_]|\*)+)|{_NUMBER.pattern}")
# In the order of bytes, capitals come before small letters. The alphabet ends in å, ä and ö, and W is V.
_LAST_LETTERS = {"å": "a", "ä": "b", "æ": "b", "ö": "c", "ø": "c", "w": "V", "ü": "Y", " ": "-"}
NAMELESS = "z"

# Letters that a reader mistakes for one another in these hands.
LOOK_ALIKES = ("ao", "ei", "numv", "rs", "ltf", "hkb", "gjy", "d", "p")
_SHAPES = str.maketrans({letter: group[0] for group in LOOK_ALIKES for letter in group})


def written_words(text: str) -> list[str]:
    """The words of a text, without case or punctuation."""
    words = _WORD.findall(plain := _plain(text)) if text else []
    return [word[:LONGEST_WORD] for word in words] if words and len(plain) > LONGEST_WORD else words


def written_numbers(text: str) -> list[str]:
    return _NUMBER.findall(text)


def query_words(text: str) -> list[str]:
    """The words of a query with their stars, and its numbers."""
    text = re.sub(r"\*+", STAR, _NUMBER_SIGN.sub("", _plain(text)))
    return [word[:LONGEST_WORD] or number for word, number in _QUERY_WORD.findall(text)]


def _plain(text: str) -> str:
    return _INSIDE_WORD.sub("", unicodedata.normalize("NFKC", text).casefold())


def name_order(surname: str, given_names: str) -> str:
    """A key that sorts by surname and given names, and can stand in an address. No surname comes last."""
    return f"{_in_order(surname) or NAMELESS}--{_in_order(given_names) or NAMELESS}"[:LONGEST_ORDER]


@lru_cache(CACHED_WORDS)
def _in_order(name: str) -> str:
    return "".join(map(_letter_in_order, " ".join(written_words(name))))


@lru_cache(maxsize=1000)
def _letter_in_order(letter: str) -> str:
    return _LAST_LETTERS.get(letter) or re.sub("[^A-Z]", "", without_accents(letter).upper())


def folded_text(text: str) -> str:
    return " ".join(fold_spelling(word) for word in written_words(text))


@lru_cache(CACHED_WORDS)
def shape(folded: str) -> str:
    return folded.translate(_SHAPES)


def shapes_near(folded: str) -> set[str]:
    """The shapes of all words that differ by look-alike letters, and by one other slip."""
    whole = shape(folded)
    letters = [group[0] for group in LOOK_ALIKES]
    near = {whole}
    for cut in range(len(whole) + 1):
        head, tail = whole[:cut], whole[cut:]
        near.add(head + tail[1:])
        near.add(head + tail[1:2] + tail[:1] + tail[2:])
        near.update(head + letter + rest for letter in letters for rest in (tail, tail[1:]))
    return near


def slips_allowed(folded: str) -> int:
    """How many letters may be wrong before a word is more likely another word."""
    return 0 if len(folded) < 3 else 1 if len(folded) < 6 else 2 if len(folded) < 11 else 3
