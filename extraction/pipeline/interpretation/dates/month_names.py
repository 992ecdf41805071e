"""Which month a misread word is, if any."""

import math
from functools import lru_cache

import numpy as np
from rapidfuzz import fuzz, process

from extraction.pipeline.interpretation.decoding.confusion_network import confusion_network
from extraction.pipeline.interpretation.decoding.speller import Speller, Writing
from extraction.pipeline.interpretation.words.lexicon import MONTHS
from records.domain.cells import Line
from records.domain.folding import fold_letters

ERROR_RATE = 0.3
CHANCE_LIKENESS, LIKENESS_SCALE = 62, 25
_WORDS = list(MONTHS.exact)
_MONTH_OF_WORD = np.array(list(MONTHS.exact.values()))
_SPELLER = Speller(_WORDS, context_share=0.0)  # months are too few to show what other words look like


@lru_cache(1024)
def month_odds(text: str, lines: tuple[Line, ...] = ()) -> np.ndarray:
    """For each month, the odds of it against any other word. Index 0 is no month, at odds of 1."""
    odds, every = np.zeros(13), np.arange(len(_MONTH_OF_WORD))
    if lines and len(fold_letters(text)) >= 3:
        writing = Writing.of_network(confusion_network(lines))
        log_odds = _SPELLER.odds([writing], np.zeros_like(every), every, ERROR_RATE)
        odds += np.bincount(_MONTH_OF_WORD, np.exp(np.minimum(log_odds, 30)) / len(every))
    elif len(folded := fold_letters(text)) >= 3:
        # Aligning one word is too slow for a whole release, and plain likeness does nearly as well.
        for _, likeness, index in process.extract(folded, _WORDS, scorer=fuzz.ratio, limit=4):
            odds[_MONTH_OF_WORD[index]] += math.exp(
                (likeness - CHANCE_LIKENESS) * len(folded) / LIKENESS_SCALE
            )
    odds[0] = 1
    return odds
