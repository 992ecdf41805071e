"""Comparing two names word by word, to tell another reading of a name from another person's."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

SAME_WORD = 75  # of two readings of one word
# These would make unlike names look alike.
COMMON_ENDING = re.compile(r"(?<=\w\w)(n?poika|n?tytär|s?son|s?dotter|nen)\W*$")


def name_words(name: str, titles: str = "") -> list[str]:
    left_out = titles.lower().split()
    return [COMMON_ENDING.sub("", word) for word in name.lower().split() if word not in left_out]


def shared_words(words: Sequence[str], among: Sequence[str]) -> int:
    """How many of `words` are in `among`, in the same order: Juho Antinpoika is not Antti Juhonpoika."""
    shared = start = 0
    for word in words:
        for position in range(start, len(among)):
            if fuzz.ratio(word, among[position]) >= SAME_WORD:
                shared, start = shared + 1, position + 1
                break
    return shared


def shared_part(one: Sequence[str], other: Sequence[str]) -> float:
    """The share of the longer name's words that both have."""
    longer = max(len(one), len(other))
    return max(shared_words(one, other), shared_words(other, one)) / longer if longer else 0
