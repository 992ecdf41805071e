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
    return sum(any(fuzz.ratio(word, other) >= SAME_WORD for other in among) for word in words)


def shared_part(one: Sequence[str], other: Sequence[str]) -> float:
    """The share of the longer name's words that both have."""
    longer = max(len(one), len(other))
    return min(shared_words(one, other), shared_words(other, one)) / longer if longer else 0
