"""How like a query a whole name cell is, letter by letter. This module needs no Django."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq, Levenshtein

from records.search.spelling import folded_text

# Below this a word is another word, and counts for nothing however well the others agree.
UNRELATED_WORD = 0.4
# The share of the score that prefers a cell with nothing but the name, in the same order.
WHOLE_CELL_WEIGHT = 0.15


def likeness(words: Sequence[str], text: str) -> float:
    """From 0 to 1: the share of the folded words' letters that are found in the text, in any word order."""
    folded = folded_text(text)
    if not folded:
        return 0.0
    written, run_on = folded.split(), folded.replace(" ", "")
    found = 0.0
    for word in words:
        best = process.extractOne(word, written, scorer=Levenshtein.normalized_similarity)[1]
        if best < 1 and len(word) <= len(run_on):
            # A misread space joins two words or splits one. Any stretch matches a little, hence the square.
            best = max(best, (fuzz.partial_ratio(word, run_on) / 100) ** 2)
        found += len(word) * best if best >= UNRELATED_WORD else 0
    whole = Levenshtein.normalized_similarity(" ".join(words), folded)
    by_word = found / sum(map(len, words))
    return max(whole, (1 - WHOLE_CELL_WEIGHT) * by_word + WHOLE_CELL_WEIGHT * whole)


def shortlist(words: Sequence[str], lower_case_texts: Sequence[str], size: int) -> list[int]:
    """The positions of the texts that are worth the cost of `likeness`."""
    if len(lower_case_texts) <= size:
        return list(range(len(lower_case_texts)))
    orders = [" ".join(words), " ".join([*words[1:], words[0]])]  # people also put the surname first
    shared = process.cdist(orders, lower_case_texts, scorer=LCSseq.similarity).max(axis=0).astype(float)
    lengths = np.fromiter(map(len, lower_case_texts), float)
    return np.argsort(lengths / 10 - shared, kind="stable")[:size].tolist()
