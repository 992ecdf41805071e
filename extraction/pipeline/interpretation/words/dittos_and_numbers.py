"""Dittos and plain numbers, in the forms that clerks wrote and readers misread."""

import re
from functools import lru_cache

from extraction.pipeline.interpretation.words.lexicon import DITTOS, SHORTEST_MISSPELLED
from extraction.pipeline.interpretation.words.text import CACHED_CELLS
from records.domain.folding import fold_letters

TWO_STROKES = 11  # what a ditto, or a one and the rule beside it, is read as
LONGEST_DITTO = 14  # characters
_STROKES = "\"'`´’‘”“„‚〃«»″′,"
_DITTO_MARK = re.compile(rf"[-–—_.~ ]*[{_STROKES}][-–—_.~ {_STROKES}]*")
_DITTO_WORDS = frozenset(DITTOS.exact) | {"d", "s", "dodo"}
_LIKE_DIGITS = str.maketrans("lI/|!ijJ\\()tOoSsZzbGgqB", "11111111111100552266998")
_INTEGER = re.compile(r"(?:n[:.]? ?[or]o?[:. ]*)?[^\w?]*([0-9]{1,5})[^\w?]*", re.IGNORECASE)
_DIGIT = re.compile(r"[0-9]")
_AROUND = " .,:;-–—_'`*~"


@lru_cache(CACHED_CELLS)
def is_ditto(text: str, typed: bool = False) -> bool:
    """Whether the text is a ditto. What a person typed is not taken for a misspelled word for one."""
    if len(text) > LONGEST_DITTO:
        return False
    if _DITTO_MARK.fullmatch(text):
        return True
    if _DIGIT.search(text):
        return False
    folded = fold_letters(text)
    return folded in _DITTO_WORDS or (
        not typed
        and len(folded) >= SHORTEST_MISSPELLED
        and folded[:2] in ("sa", "di")
        and bool(DITTOS.near(folded))
    )


@lru_cache(CACHED_CELLS)
def integer(text: str) -> int | None:
    """A cell that holds one whole number, as written."""
    match = _INTEGER.fullmatch(text)
    return int(match[1]) if match else None


@lru_cache(CACHED_CELLS)
def misread_integer(text: str) -> int | None:
    """The same for a column known to hold numbers, where `l` and `/` are 1 and `o` is 0."""
    if (number := integer(text)) is not None:
        return number
    bare = text.strip(_AROUND).replace(" ", "")
    if len(bare) > 1 and not _DIGIT.search(bare) and bare.strip("lI/|"):
        return None
    return integer(bare.translate(_LIKE_DIGITS))
