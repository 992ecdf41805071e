"""Finds stock phrases in noisy text."""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import Generic, TypeVar

from rapidfuzz import fuzz, process

from extraction.pipeline.interpretation.words.text import words
from records.domain.folding import fold_letters

T = TypeVar("T", bound=Hashable)

SHORTEST_INSIDE = 6  # a shorter phrase counts only as a whole word
LEAST_LIKENESS = 74
ERROR_COST = 3.0  # in letters matched


class Phrases(Generic[T]):
    def __init__(self, phrases: Mapping[T, str]) -> None:
        """Each meaning's phrases, parted by commas."""
        folded = [
            (fold_letters(phrase), meaning)
            for meaning, listed in phrases.items()
            for phrase in listed.split(",")
        ]
        self._short = {phrase: meaning for phrase, meaning in folded if len(phrase) < SHORTEST_INSIDE}
        self._long = [phrase for phrase, _ in folded if len(phrase) >= SHORTEST_INSIDE]
        self._meanings = [meaning for phrase, meaning in folded if len(phrase) >= SHORTEST_INSIDE]
        self.find = lru_cache(4096)(self._find)

    def is_in(self, text: str) -> bool:
        """Whether the text has one of the longer phrases, letter for letter."""
        folded = fold_letters(text)
        return any(phrase in folded for phrase in self._long)

    def _find(self, text: str) -> dict[T, float]:
        """The meanings found, each with its strength: the letters matched, less a cost for each error."""
        found: dict[T, float] = {}
        for word in map(fold_letters, words(text)):
            if word in self._short:
                found[self._short[word]] = max(found.get(self._short[word], 0), len(word))
        folded = fold_letters(text)
        if len(folded) >= SHORTEST_INSIDE - 1:
            for phrase, likeness, index in process.extract(
                folded, self._long, scorer=fuzz.partial_ratio, score_cutoff=LEAST_LIKENESS, limit=None
            ):
                if len(phrase) > len(folded):
                    likeness = fuzz.ratio(phrase, folded)
                strength = len(phrase) * (1 - ERROR_COST * (1 - likeness / 100))
                if likeness >= LEAST_LIKENESS and strength > found.get(self._meanings[index], 0):
                    found[self._meanings[index]] = strength
        return found
