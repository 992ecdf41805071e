"""A model of the letters of names, from counts of the words that name cells hold."""

import math
from collections import Counter
from functools import lru_cache

from extraction.pipeline.interpretation.words.lexicon import read_data

ORDER = 5
START = "^" * (ORDER - 1)
END = "$"
UNKNOWN_LETTER = 0.002
DISCOUNT = 0.9


@lru_cache(1)
def word_counts() -> dict[str, int]:
    lines = (line.split() for line in read_data("name_words.txt").splitlines())
    return {word: int(count) for count, *words in lines for word in words}


class LetterModel:
    """Interpolated n-grams within a word, with absolute discounting."""

    def __init__(self, counts: dict[str, int]) -> None:
        # Counts are damped, so that rare names are not drowned by Anna and Maria.
        text = "".join(
            f"{START}{word.lower()}{END}" * round(math.sqrt(count)) for word, count in counts.items()
        )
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
        self.cost = lru_cache(1 << 17)(self._cost)

    def _cost(self, gram: str) -> float:
        """Minus the log of the probability of the last letter, after the others."""
        probability = UNKNOWN_LETTER
        for start in range(ORDER - 1, -1, -1):
            if (seen := self._contexts.get(gram[start:-1])) is None:
                break
            own = max(self._counts.get(gram[start:], 0) - DISCOUNT, 0)
            probability = (own + DISCOUNT * seen[1] * probability) / seen[0]
        return -math.log(probability)


@lru_cache(1)
def letter_model() -> LetterModel:
    return LetterModel(word_counts())
