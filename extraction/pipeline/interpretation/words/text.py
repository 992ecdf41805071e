"""Splits a cell's text into words, joins its lines, and tells a blank."""

import re
from collections.abc import Iterable

from records.domain.folding import CACHED_WORDS

UNREAD = "?"  # what transcribers write for the illegible; here also a cell with ink and no text
CACHED_TEXTS = CACHED_WORDS
CACHED_CELLS = 1 << 13  # for answers that are quick to work out again
HYPHENS = "-=¬‐"
DASHES = "-–—_=.·~ "

_WORDS = re.compile(r"[^\W\d_]+(?:[:?]+[^\W\d_]+)*")


def words(text: str) -> list[str]:
    """The text's words. A contraction such as H:fors is one."""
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
