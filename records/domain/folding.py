"""Folds text, so that two spellings of a word compare equal."""

import re
import unicodedata
from functools import lru_cache

# Of each cache that has words for keys. A worker has some thirty, and a misread word seldom comes again.
CACHED_WORDS = 1 << 14

_OLD_SPELLING = {
    "ck": "k", "ch": "k", "ph": "f", "th": "t", "dh": "d", "gh": "g", "dt": "t", "fv": "v", "fw": "v",
    "hv": "v", "hw": "v", "qu": "kv", "tz": "ts", "w": "v", "c": "k", "q": "k", "x": "ks", "z": "s",
    "æ": "a", "ø": "o",
}  # fmt: skip
_OLD_LETTERS = re.compile("|".join(_OLD_SPELLING))
_DOUBLED = re.compile(r"(.)(?=\1)")
_SAME_LETTERS = str.maketrans("wczq", "vksk")
_NOT_LETTERS = re.compile(r"[^a-z]+")


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join([c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)])


def plain(text: str) -> str:
    """In lower case and without accents: Hämeenlinna is hameenlinna."""
    return without_accents(text).lower()


@lru_cache(CACHED_WORDS)
def fold_letters(text: str) -> str:
    """For the interpreter: plain letters only, with V for W and K for C. Cursive ii reads as ü."""
    accents_apart = unicodedata.normalize("NFKD", text.lower().replace("ü", "ii"))
    return _NOT_LETTERS.sub("", accents_apart).translate(_SAME_LETTERS)


@lru_cache(CACHED_WORDS)
def fold_spelling(word: str) -> str:
    """For search: one spelling for Wäisänen and Vaisanen, or Erick and Eerik. A change needs `reindex`."""
    return _DOUBLED.sub("", _OLD_LETTERS.sub(lambda old: _OLD_SPELLING[old[0]], without_accents(word)))
