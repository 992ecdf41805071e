"""Splits text into words, and finds the words that look alike on the page."""

import re
import unicodedata

from records.domain.folding import fold_spelling

LONGEST_WORD = 40

# A colon or an apostrophe shortens a word (Joh:son), and a question mark is an unread letter.
_INSIDE_WORD = re.compile(r"(?<=[^\W\d_])[:'’´`?]+(?=[^\W\d_])")
_WORD = re.compile(r"[^\W\d_]+")

# Letters that a reader mistakes for one another in these hands.
LOOK_ALIKES = ("ao", "ei", "numv", "rs", "ltf", "hkb", "gjy", "d", "p")
_SHAPES = str.maketrans({letter: group[0] for group in LOOK_ALIKES for letter in group})


def written_words(text: str) -> list[str]:
    """The words of a text, without case or punctuation."""
    text = _INSIDE_WORD.sub("", unicodedata.normalize("NFKC", text).casefold())
    return [word[:LONGEST_WORD] for word in _WORD.findall(text)]


def folded_text(text: str) -> str:
    return " ".join(fold_spelling(word) for word in written_words(text))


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
