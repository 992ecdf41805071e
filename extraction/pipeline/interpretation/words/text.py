"""The small marks of the page, and the folding under which two spellings are one."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

UNREAD = "?"  # what transcribers write for the illegible; here also a cell with ink and no text
CACHED_TEXTS = 1 << 16
HYPHENS = "-=¬‐"
DASHES = "-–—_=.·~ "

_SAME_LETTERS = str.maketrans("wczq", "vksk")
_NOT_LETTERS = re.compile(r"[^a-z]+")
_WORDS = re.compile(r"[^\W\d_]+(?:[:?]+[^\W\d_]+)*")


@lru_cache(CACHED_TEXTS)
def fold(text: str) -> str:
    """Letters only, without case or accents, and with V for W and K for C. Cursive ii reads as ü."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKD", text.lower().replace("ü", "ii"))).translate(
        _SAME_LETTERS
    )


def words(text: str) -> list[str]:
    """A contraction such as H:fors is one word."""
    return _WORDS.findall(text)


def join_lines(lines: Iterable[str]) -> str:
    """Joins the lines of a cell or an entry, mending the words that were cut between them."""
    joined = ""
    for line in lines:
        if not joined or not line:
            joined = joined or line
        elif joined[-1] in HYPHENS and joined[-2:-1].isalpha() and line[0].islower():
            joined = joined[:-1] + line
        else:
            joined = f"{joined} {line}"
    return joined


def is_blank(text: str) -> bool:
    return not text.strip(DASHES)
