"""How like a query a whole name cell is, letter by letter. This module needs no Django."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq, Levenshtein

from records.search.forms import TITLE, groups_of
from records.search.spelling import folded_text

# The share of the score that prefers a cell with nothing but the name, in the same order.
WHOLE_CELL_WEIGHT = 0.15
UNRELATED = 0.4  # two words that are less alike are two different words
SHORTEST_TELLING_WORD = 4
# So many names share these that they are no evidence: Korhonen is not half of Virtanen.
ENDINGS = ("lainen", "inen", "nen", "npoika", "ntytar", "sdoter", "son")


class Wanted:
    """A query's folded words. Each method takes a record's name cell, its plain reading and its surname."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.joined = " ".join(words)

    def similarity(self, text: str, plain: str, surname: str) -> float:
        """From 0 to 1: the share of the wanted letters that are there, in any word order."""
        return max((self._similarity(reading) for reading in _readings(text, plain, surname)), default=0.0)

    def may_be(self, text: str, plain: str, surname: str) -> bool:
        """False if a wanted name has left no trace, or another name stands in its place."""
        names = [
            word
            for word in self.words
            if len(word) >= SHORTEST_TELLING_WORD - bool(groups_of(word))
            and not any(group.startswith(TITLE) for group in groups_of(word))
        ]
        return any(
            all(_has_trace(name, reading, self.words) for name in names)
            for reading in _readings(text, plain, surname)
        )

    def _similarity(self, reading: str) -> float:
        written = reading.split()
        found = sum(
            len(word) * max(_word_similarity(word, other) for other in written) for word in self.words
        )
        whole = Levenshtein.normalized_similarity(self.joined, reading)
        return max(
            whole, (1 - WHOLE_CELL_WEIGHT) * found / sum(map(len, self.words)) + WHOLE_CELL_WEIGHT * whole
        )


def shortlist(words: Sequence[str], lower_case_texts: Sequence[str], size: int) -> list[int]:
    """The positions of the texts that are worth the cost of `similarity`."""
    if len(lower_case_texts) <= size:
        return list(range(len(lower_case_texts)))
    orders = [" ".join(words), " ".join([*words[1:], words[0]])]  # people also put the surname first
    shared = process.cdist(orders, lower_case_texts, scorer=LCSseq.similarity).max(axis=0).astype(float)
    lengths = np.fromiter(map(len, lower_case_texts), float)
    return np.argsort(lengths / 10 - shared, kind="stable")[:size].tolist()


def _readings(text: str, plain: str, surname: str) -> Iterator[str]:
    family = "" if surname in text else f" {surname}"  # a child's surname is on its parent's row
    yield from filter(None, (folded_text(reading + family) for reading in (text, plain) if reading))


@lru_cache(maxsize=20_000)
def _word_similarity(wanted: str, written: str) -> float:
    if groups_of(wanted) & groups_of(written):
        return 1.0
    similarity = Levenshtein.normalized_similarity(wanted, written)
    if len(written) > len(wanted) + 2:
        # A misread space may have joined it to its neighbour. Any part matches a little, hence the square.
        similarity = max(similarity, (fuzz.partial_ratio(wanted, written) / 100) ** 2)
    return similarity if similarity >= UNRELATED else 0.0


def _has_trace(name: str, reading: str, wanted: Sequence[str]) -> bool:
    groups = groups_of(name)
    written = reading.split()
    if any(word == name or groups & groups_of(word) for word in written):
        return True
    # A word that is cleanly another listed name is not this one misread.
    rest = "".join(word for word in written if word not in wanted and not (groups and groups_of(word)))
    ending = next((ending for ending in ENDINGS if name.endswith(ending) and len(name) > len(ending) + 2), "")
    stem = name.removesuffix(ending)
    return len(rest) > len(stem) // 2 and fuzz.partial_ratio(stem, rest) >= 50
