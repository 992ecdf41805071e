"""Which letters a reader takes for which. One hand is misread in much the same way throughout a book."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

LETTERS = 26
# Letters that cursive makes alike, folded.
SMALL_ALIKES = (
    "ao au ae oe ou nu nm nr rv vu vn ie iu ir ij jy yg gj lt lk lh lb kh kt hb "
    "ft fs sr sl kr pb pf pt ti tj mv mh dt dl kg ks xs xk"
)
CAPITAL_ALIKES = "kh kr km hm hv ha mn mv ma nv nu uv ij it jt is tf ts tp sl sp pb pr pf br ek eg oa od yj"
ALIKE_SHARE = 0.5  # of all wrong letters
USUAL_ERRORS = 4.0  # how many of a hand's own errors in a letter weigh as much as those lists
USUAL_LETTERS = 12.0  # and how many readings of a letter as much as the rate over all letters


@dataclass(frozen=True, slots=True, eq=False)
class ConfusionMatrix:
    """Arrays over the small letters and then the capitals."""

    taken_for: np.ndarray  # written x read, among the wrong readings
    often: np.ndarray  # how often it is wrong, beside the other letters

    def misread(self, rate: float) -> tuple[np.ndarray, np.ndarray]:
        """Written x read, for small letters and for capitals, where `rate` of all letters are wrong."""
        wrong = np.minimum(rate * self.often, 0.7)[:, None]
        both = ((1 - wrong) * np.tile(np.eye(LETTERS), (2, 1)) + wrong * self.taken_for).astype(np.float32)
        return both[:LETTERS], both[LETTERS:]


def _alike(pairs: str) -> np.ndarray:
    alike = np.zeros((LETTERS, LETTERS))
    for pair in pairs.split():
        one, other = map(_code, pair)
        alike[one, other] = alike[other, one] = 1
    alike = ALIKE_SHARE * alike / np.maximum(alike.sum(axis=1, keepdims=True), 3)
    return alike + (1 - alike.sum(axis=1, keepdims=True)) / LETTERS


def _code(letter: str) -> int:
    return ord(letter) - ord("a")


USUAL = ConfusionMatrix(
    np.vstack([_alike(SMALL_ALIKES), _alike(CAPITAL_ALIKES)]), np.repeat([1.0, 1.5], LETTERS)
)


def pooled(matrices: Sequence[ConfusionMatrix]) -> ConfusionMatrix:
    return ConfusionMatrix(
        np.mean([one.taken_for for one in matrices], axis=0), np.mean([one.often for one in matrices], axis=0)
    )


def fit_confusions(words: Iterable[tuple[str, str, float]]) -> ConfusionMatrix:
    """From folded words, each as it was probably written, as it was read, and with that probability."""
    seen, wrong = np.zeros(2 * LETTERS), np.zeros((2 * LETTERS, LETTERS))
    for written, read, weight in words:
        codes = [_code(letter) + LETTERS * (at == 0) for at, letter in enumerate(written)]
        np.add.at(seen, codes, weight)
        for change in Levenshtein.editops(written, read):
            if change.tag == "replace":
                wrong[codes[change.src_pos], _code(read[change.dest_pos])] += weight
    errors = wrong.sum(axis=1)
    rate = (errors.sum() + 1) / (seen.sum() + 10)
    return ConfusionMatrix(
        taken_for=(USUAL_ERRORS * USUAL.taken_for + wrong) / (USUAL_ERRORS + errors)[:, None],
        often=(USUAL_LETTERS * USUAL.often + errors / rate) / (USUAL_LETTERS + seen),
    )
