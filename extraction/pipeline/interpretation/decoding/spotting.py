"""Weighs the phrases for a direction against a title too badly read for its plain text to show one."""

import re

import numpy as np
from rapidfuzz import fuzz

from extraction.pipeline.interpretation.decoding.confusion_network import confusion_network
from extraction.pipeline.interpretation.decoding.likelihood import log_likelihoods
from extraction.pipeline.interpretation.decoding.speller import Speller, Writing
from extraction.pipeline.interpretation.words.lexicon import WORDS
from records.domain.cells import Line
from records.domain.directions import Direction
from records.domain.folding import fold_letters

ERROR_RATE = 0.25
LEAST_LIKENESS = 55
SHORTEST = 7  # letters of a phrase
BY_CHANCE = 5.0  # the log odds that some phrase gets in any writing
CLEAR_LEAD = 7.0  # of log odds: the end of the measures' scale
STEM_LIKENESS = 70
PREFIX_REACH = 4  # letters before the stem, among which its word may begin
SURE_PREFIX = 10.0  # log odds: the end of that measure's scale
_STEM = "flyttade"
# Each way to write a prefix, with its share. A capital I is written like J, and n like u.
_INWARD, _OUTWARD = {"in": 1.0, "jn": 0.2, "iu": 0.1, "ju": 0.05}, {"ut": 0.85, "af": 0.15}
_PREFIXES = _INWARD | _OUTWARD
_MOVED = re.compile(r"(?:muutt|flytt).*")
_PREFIXED = re.compile(r"(?:de|ofver)?(?:in|ut|af|bort)flytt.*")
_PHRASES = {
    fold_letters(phrase): Direction(way)
    for way, listed in WORDS["directions"].items()
    for phrase in listed.split(",")
    if len(fold_letters(phrase)) >= SHORTEST
    and not _MOVED.match(fold_letters(phrase))
    and not re.search("nkomne|hitflytt", phrase)  # Mankön and utflyttade pass for these
}
_PARISH = {"seurakun": "seurakunta", "forsamli": "forsamling"}
# `flyttade` alone fits `inflyttade` well, and says nothing.
_COMMON = {
    phrase: [*_MOVED.findall(phrase), *(word for start, word in _PARISH.items() if start in phrase)]
    for phrase in _PHRASES
}
_UNPREFIXED, _MOVERS = re.compile(r"\bflytt", re.IGNORECASE), "deflyttandes"
_WORDS = list(dict.fromkeys([*_PHRASES, _MOVERS, *(part for parts in _COMMON.values() for part in parts)]))
_SPELLER = Speller(_WORDS, context_share=0.0, cut_short=False)


def spot_directions(line: Line) -> tuple[float, float]:
    """Two measures from -1 for departures to 1 for arrivals.

    The first weighs the prefixes of `flyttade` against each other. The second is of what the other phrases
    have beyond their common parts.
    """
    odds = _odds(line)
    neither = max(BY_CHANCE, odds.get(_MOVERS, 0))
    prefixed, beyond = dict.fromkeys(Direction, neither), dict.fromkeys(Direction, 0.0)
    for phrase, way in _PHRASES.items():
        own = odds.get(phrase, 0)
        if _PREFIXED.fullmatch(phrase):
            prefixed[way] = max(prefixed[way], own)
        else:
            common = sum(max(odds.get(part, 0), 0) for part in _COMMON[phrase])
            beyond[way] = max(beyond[way], own - max(common, BY_CHANCE))
    return 0 if _UNPREFIXED.search(line.text) else _lead(prefixed), _lead(beyond)


def prefix_read(line: Line) -> float:
    """From -1 to 1, by the reader's own probabilities of `inflyttade`, `utflyttade` and `afflyttade`.

    They are summed over all alignments, since a lost letter shifts the prefix.
    """
    slots = confusion_network([line])
    lettered = [index for index, slot in enumerate(slots) if len(fold_letters(slot[0][0])) == 1]
    plain = "".join(fold_letters(slots[index][0][0]) for index in lettered)
    stem = fuzz.partial_ratio_alignment(_STEM, plain, score_cutoff=STEM_LIKENESS)
    if not stem or stem.dest_start < 1 or _UNPREFIXED.search(line.text):
        return 0
    starts = range(max(stem.dest_start - PREFIX_REACH, 0), stem.dest_start)
    after_gap = [
        at
        for at in starts
        if not at or any(slot[0][0] == " " for slot in slots[lettered[at - 1] : lettered[at]])
    ]
    windows = [slots[lettered[at] : lettered[stem.dest_end - 1] + 1] for at in after_gap or starts[-2:][:1]]
    which = np.repeat(np.arange(len(windows)), len(_PREFIXES))
    found = log_likelihoods(windows, which, [prefix + _STEM for prefix in _PREFIXES] * len(windows))
    found = found.reshape(len(windows), -1).max(axis=0) + np.log(list(_PREFIXES.values()))
    return float(np.clip((found[: len(_INWARD)].max() - found[len(_INWARD) :].max()) / SURE_PREFIX, -1, 1))


def _lead(odds: dict[Direction, float]) -> float:
    return max(-1, min((odds[Direction.IN] - odds[Direction.OUT]) / CLEAR_LEAD, 1))


def _odds(line: Line) -> dict[str, float]:
    """The log odds of each word where it fits the line best."""
    slots = confusion_network([line])
    lettered = [index for index, slot in enumerate(slots) if len(fold_letters(slot[0][0])) == 1]
    plain = "".join(fold_letters(slots[index][0][0]) for index in lettered)
    windows = []
    for word, text in enumerate(_WORDS):
        if len(plain) >= len(text) - 2 and (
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
