"""Which month a misread word is, if any."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from rapidfuzz import fuzz, process
from scipy.special import expit

from extraction.pipeline.interpretation.decoding.confusion_network import confusion_network
from extraction.pipeline.interpretation.decoding.speller import Speller, Writing
from extraction.pipeline.interpretation.words.lexicon import MONTHS
from records.domain.cells import Line
from records.domain.folding import fold_letters

ERROR_RATE = 0.3
CHANCE_LIKENESS, LIKENESS_SCALE = 62, 25
OTHER_LANGUAGE, MOST_LEAD = 0.05, 4.0  # the least chance of either, and the most log odds from one word
_WORDS = list(MONTHS.exact)
_MONTH_OF_WORD = np.array(list(MONTHS.exact.values()))
_SPELLER = Speller(_WORDS, context_share=0.0)  # months are too few to show what other words look like
_FULL_NAMES = {month: word for word, month in MONTHS.exact.items() if word.endswith("kuu")}
_IS_FINNISH = np.array([_FULL_NAMES[month].startswith(word) for word, month in MONTHS.exact.items()])


def month_odds(text: str, lines: tuple[Line, ...] = (), finnish: float = 0.5) -> np.ndarray:
    """For each month, the odds of it against any other word. Index 0 is no month, at odds of 1.

    `finnish` is the chance that this clerk names a month in Finnish.
    """
    odds = np.bincount(
        _MONTH_OF_WORD, 2 * np.where(_IS_FINNISH, finnish, 1 - finnish) * _word_odds(text, lines)
    )
    odds[0] = 1
    return odds


def finnish_share(cells: Iterable[tuple[str, tuple[Line, ...]]]) -> float:
    """How many of a book's months are named in Finnish. `Marr.` and `Mart.` differ by little else."""
    odds = np.array([_word_odds(*cell) for cell in cells]).reshape(-1, len(_WORDS))
    finnish, swedish = (np.log1p(odds[:, own].sum(axis=1)) for own in (_IS_FINNISH, ~_IS_FINNISH))
    lead = np.clip(finnish - swedish, -MOST_LEAD, MOST_LEAD).sum()
    return float(np.clip(expit(lead), OTHER_LANGUAGE, 1 - OTHER_LANGUAGE))


@lru_cache(1024)
def _word_odds(text: str, lines: tuple[Line, ...]) -> np.ndarray:
    odds, every, folded = np.zeros(len(_WORDS)), np.arange(len(_WORDS)), fold_letters(text)
    if lines and len(folded) >= 3:
        writing = Writing.of_network(confusion_network(lines))
        log_odds = _SPELLER.odds([writing], np.zeros_like(every), every, ERROR_RATE)
        odds += np.exp(np.minimum(log_odds, 30)) / len(every)
    elif len(folded) >= 3:
        # Aligning one word is too slow for a whole release, and plain likeness does nearly as well.
        for _, likeness, index in process.extract(folded, _WORDS, scorer=fuzz.ratio, limit=4):
            odds[index] = math.exp((likeness - CHANCE_LIKENESS) * len(folded) / LIKENESS_SCALE)
    return odds
