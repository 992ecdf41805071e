"""Finds stock phrases in noisy text."""

from collections.abc import Hashable, Iterator, Mapping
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
        self.find, self.likeness = lru_cache(4096)(self._find), lru_cache(4096)(self._likeness)

    def _find(self, text: str) -> dict[T, float]:
        """The meanings found, each with its strength: the letters matched, less a cost for each error."""
        found: dict[T, float] = {}
        for meaning, phrase, likeness in self._matches(text):
            strength = len(phrase) * (1 - ERROR_COST * (1 - likeness / 100))
            found[meaning] = max(found.get(meaning, 0), strength)
        return found

    def _likeness(self, text: str) -> dict[T, float]:
        """The meanings found, each with how like the text its nearest phrase is, out of 100."""
        found: dict[T, float] = {}
        for meaning, _, likeness in self._matches(text):
            found[meaning] = max(found.get(meaning, 0), likeness)
        return found

    def _matches(self, text: str) -> Iterator[tuple[T, str, float]]:
        for word in map(fold_letters, words(text)):
            if word in self._short:
                yield self._short[word], word, 100
        folded = fold_letters(text)
        if len(folded) >= SHORTEST_INSIDE - 1:
            for phrase, likeness, index in process.extract(
                folded, self._long, scorer=fuzz.partial_ratio, score_cutoff=LEAST_LIKENESS, limit=None
            ):
                if len(phrase) > len(folded):
                    likeness = fuzz.ratio(phrase, folded)
                if likeness >= LEAST_LIKENESS:
                    yield self._meanings[index], phrase, likeness
