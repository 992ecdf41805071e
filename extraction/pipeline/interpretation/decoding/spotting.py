"""Finds a direction in a title too badly read for its plain text to show one."""

import re
from collections.abc import Iterable

import numpy as np
from rapidfuzz import fuzz

from extraction.pipeline.interpretation.decoding.confusion_network import confusion_network
from extraction.pipeline.interpretation.decoding.speller import Speller, Writing
from extraction.pipeline.interpretation.words.lexicon import WORDS
from records.domain.cells import Line
from records.domain.directions import Direction
from records.domain.folding import fold_letters

ERROR_RATE = 0.25
LEAST_LIKENESS = 55
SHORTEST = 7  # letters of a phrase
LEAST_ODDS, LEAST_LEAD = 10.0, 2.5  # logs
_MOVED = re.compile(r"(?:muutt|flytt).*")
_PHRASES = {
    fold_letters(phrase): Direction(way)
    for way, listed in WORDS["directions"].items()
    for phrase in listed.split(",")
    if len(fold_letters(phrase)) >= SHORTEST
    and not _MOVED.match(fold_letters(phrase))
    and not re.search(r"\b(de|öfver)\s|[ai]nkomne", phrase)  # the heading Mankön passes for the last
}
# `flyttade` alone fits `inflyttade` well, and says nothing: only what a phrase has beyond it counts.
_STEMS = {phrase: stem[0] for phrase in _PHRASES if (stem := _MOVED.search(phrase))}
_WORDS = list(dict.fromkeys([*_PHRASES, *_STEMS.values(), "seurakunta", "forsamling"]))
_SPELLER = Speller(_WORDS, context_share=0.0, cut_short=False)


def direction_spotted(lines: Iterable[Line]) -> Direction | None:
    gain = dict.fromkeys(Direction, 0.0)
    for line in lines:
        odds = _odds(line) if line.frames else {}
        for phrase, direction in _PHRASES.items():
            if odds.get(phrase, 0) >= LEAST_ODDS:
                shared = (_STEMS.get(phrase, ""), *(word for word in _WORDS[-2:] if word[:8] in phrase))
                beyond = odds[phrase] - sum(max(odds.get(part, 0), 0) for part in shared)
                gain[direction] = max(gain[direction], beyond)
    best, other = sorted(gain, key=lambda direction: -gain[direction])
    return best if gain[best] >= LEAST_LEAD + gain[other] else None


def _odds(line: Line) -> dict[str, float]:
    """The log odds of each word where it fits the line best."""
    slots = confusion_network([line])
    lettered = [index for index, slot in enumerate(slots) if len(fold_letters(slot[0][0])) == 1]
    plain = "".join(fold_letters(slots[index][0][0]) for index in lettered)
    windows = []
    for word, text in enumerate(_WORDS):
        if len(plain) > len(text) - 3 and (
            found := fuzz.partial_ratio_alignment(text, plain, score_cutoff=LEAST_LIKENESS)
        ):
            windows += [
                (word, max(found.dest_start + early, 0), min(found.dest_end + late, len(plain)))
                for early in (-1, 0, 1)
                for late in (-1, 0, 1)
            ]
    windows = [window for window in windows if window[2] > window[1]]
    stretches = {window[1:]: None for window in windows}
    position = {stretch: index for index, stretch in enumerate(stretches)}
    if not windows:
        return {}
    writings = [
        Writing.of_network(slots[lettered[start] : lettered[end - 1] + 1]) for start, end in stretches
    ]
    which, words = np.array([(position[window[1:]], window[0]) for window in windows]).T
    odds = _SPELLER.odds(writings, which, words, ERROR_RATE)
    return {_WORDS[word]: float(odds[words == word].max()) for word in set(words.tolist())}
