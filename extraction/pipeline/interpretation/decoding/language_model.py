"""A model of the letters of names, from counts of the words that name cells hold."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache

from extraction.pipeline.interpretation.decoding.word_list import listed_words

ORDER = 5
START = "^" * (ORDER - 1)
END = "$"
UNKNOWN_LETTER = 0.002
DISCOUNT = 0.9


class LetterModel:
    """Interpolated n-grams within a word, with absolute discounting."""

    def __init__(self, counts: Iterable[tuple[str, float]]) -> None:
        # Counts are damped, so that rare names are not drowned by Anna and Maria.
        text = "".join(f"{START}{word.lower()}{END}" * math.ceil(math.sqrt(count)) for word, count in counts)
        longest = Counter(
            text[at : at + ORDER] for at in range(len(text) - ORDER + 1) if text[at + ORDER - 1] != "^"
        )
        self._counts: dict[str, float] = dict(longest)
        self._contexts: dict[str, list[float]] = {}  # how often it is seen, and before how many letters
        grams: dict[str, int] = longest
        for _ in range(ORDER):
            for gram, count in grams.items():
                seen = self._contexts.setdefault(gram[:-1], [0.0, 0.0])
                seen[0] += count
                seen[1] += 1
            grams = Counter(gram[1:] for gram in grams)  # Kneser and Ney's count of contexts
            self._counts.update(grams)
        self.cost: Callable[[str], float] = lru_cache(1 << 17)(self._cost)
        self.word_cost = lru_cache(1 << 16)(self._word_cost)

    def _cost(self, gram: str) -> float:
        """Minus the log of the probability of the last letter, after the others."""
        shorter = self.cost(gram[1:]) if len(gram) > 1 else -math.log(UNKNOWN_LETTER)
        if (seen := self._contexts.get(gram[:-1])) is None:
            return shorter
        own = max(self._counts.get(gram, 0) - DISCOUNT, 0)
        return -math.log((own + DISCOUNT * seen[1] * math.exp(-shorter)) / seen[0])

    def _word_cost(self, word: str) -> float:
        text = START + word + END
        return sum(self.cost(text[at : at + ORDER]) for at in range(len(word) + 1))


@lru_cache(1)
def letter_model() -> LetterModel:
    return LetterModel((word.text, word.times) for word in listed_words())
