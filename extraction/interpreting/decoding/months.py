"""Which month a misread word is, if any."""

from functools import lru_cache

import numpy as np

from extraction.interpreting.decoding.slots import slots_of
from extraction.interpreting.decoding.speller import Speller, Writing
from extraction.interpreting.lexicon import MONTHS
from extraction.interpreting.text import fold
from records.cells import Line

ERROR_RATE = 0.3
_MONTH_OF_WORD = np.array(list(MONTHS.exact.values()))


@lru_cache(1)
def _speller() -> Speller:
    # Months are too few to show what other words look like.
    return Speller(list(MONTHS.exact), context_share=0.0)


@lru_cache(1024)
def month_odds(text: str, lines: tuple[Line, ...] = ()) -> np.ndarray:
    """For each month, the odds of it against any other word. Index 0 is no month, at odds of 1."""
    odds = np.zeros(13)
    if len(fold(text)) >= 3:
        every = np.arange(len(_MONTH_OF_WORD))
        writing = Writing.of_slots(slots_of(lines)) if lines else Writing.of_text(text)
        log_odds = _speller().odds([writing], np.zeros_like(every), every, ERROR_RATE)
        odds = np.bincount(_MONTH_OF_WORD, np.exp(np.minimum(log_odds, 30)) / len(every))
    odds[0] = 1
    return odds
