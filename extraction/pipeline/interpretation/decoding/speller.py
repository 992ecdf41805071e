"""How much likelier some writing is under each of a list of words than under none of them.

A sum over all alignments of slots with letters, so that plain text and CTC frames are scored alike. Many
writings are aligned with many words at once, as arrays.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from extraction.pipeline.interpretation.decoding.confusion_matrix import LETTERS, USUAL, ConfusionMatrix
from extraction.pipeline.interpretation.decoding.confusion_network import Slot
from records.domain.folding import fold_letters

NOTHING = LETTERS  # a slot's last column: no letter at all
LONGEST = 32  # slots of a writing, or letters of a word

WRONG, LOST, EXTRA = 0.6, 0.22, 0.18  # shares of all errors
DOUBLING = 0.06  # the chance that spelling alone doubles or halves a letter, or adds an H
CUT_SHORT, CUT_AT_STOP = 0.01, 0.12  # the chance that a word ends early at some letter; and with a full stop
CUT_LETTER = 0.8  # of that chance, for each letter left off
SHORTEST_CUT = 4
STOPS = (".", ":", "-")
CONTEXT_SHARE = 0.65  # in the trigram model of unlisted words; the rest goes to the shorter context
END_OF_WORD = 3.0
_BATCH = 4096
_LIKE_LENGTHS = 4  # letters
_BANDED = 16  # words a writing, from which it pays to align the short ones apart from the long
_SCALE = 4.0  # for each slot, to keep products within the range of single precision


_H = ord("h") - ord("a")
# By a word's length and the letters written of it: the share of the chance that it is cut short there.
_WHOLE, _WRITTEN = np.indices((LONGEST + 1,) * 2)
_CUT_OFF = np.where((_WRITTEN >= SHORTEST_CUT) & (_WRITTEN < _WHOLE), CUT_LETTER ** (_WHOLE - _WRITTEN), 0)


@dataclass(frozen=True, slots=True)
class Writing:
    """Some writing, folded: its plain reading, and slots x letters where a reader gave more."""

    plain: str
    chances: np.ndarray | None = None
    stopped: bool = False  # it ends in a full stop or a hyphen, so it may be cut short

    def __len__(self) -> int:
        return len(self.plain) if self.chances is None else len(self.chances)

    @property
    def sureness(self) -> float:
        """The probability of the plain reading."""
        return 1.0 if self.chances is None else float(self.chances.max(axis=1).prod())

    @classmethod
    def of_network(cls, slots: Sequence[Slot]) -> "Writing":
        chances = np.zeros((len(slots), LETTERS + 1), np.float32)
        for row, slot in zip(chances, slots, strict=True):
            for char, chance in slot:
                row[_column(char)] += chance
        chances = chances[chances[:, NOTHING] < 0.98][:LONGEST]
        plain = "".join(chr(ord("a") + best) for best in chances.argmax(axis=1) if best != NOTHING)
        return cls(plain, chances, "".join(slot[0][0] for slot in slots).rstrip().endswith(STOPS))


@lru_cache(1024)
def _column(char: str) -> int:
    folded = fold_letters({"1": "l", "0": "o", "5": "s"}.get(char, char))
    return ord(folded[0]) - ord("a") if folded else NOTHING


def _codes(words: Sequence[str]) -> np.ndarray:
    """Words x letters, padded with NOTHING."""
    padded = "".join(word[:LONGEST].ljust(LONGEST, "{") for word in words)
    return np.frombuffer(padded.encode("ascii"), np.uint8).reshape(len(words), LONGEST) - ord("a")


class Speller:
    def __init__(
        self, folded_words: Sequence[str], context_share: float = CONTEXT_SHARE, cut_short: bool = True
    ) -> None:
        self.words = list(folded_words)
        self._cut_short = cut_short
        self._codes = _codes(self.words)
        self._lengths = (self._codes != NOTHING).sum(axis=1)
        before = np.roll(self._codes, 1, axis=1)
        self._optional = (self._codes == before) | (self._codes == _H)
        triples = np.zeros((LETTERS + 1,) * 3, np.float32)
        np.add.at(triples, (np.roll(before, 1, axis=1), before, self._codes), 1)
        triples = triples[..., :LETTERS]
        singles = _blend(triples.sum(axis=(0, 1)), 1 / LETTERS, 0.8)
        self._next = _blend(triples, _blend(triples.sum(axis=0), singles, context_share), context_share)

    def odds(
        self,
        writings: Sequence[Writing],
        which: np.ndarray,
        word: np.ndarray,
        rate: float,
        confusions: ConfusionMatrix = USUAL,
    ) -> np.ndarray:
        """For each pair of a writing and a word, the log odds of the word against an unlisted one.

        `rate` is the share of letters that are misread, beyond what the slots own up to.
        """
        odds = np.empty(len(which), np.float32)
        # A batch is padded to its longest writing and word.
        slots = np.array([len(writing) for writing in writings])[which]
        bands = self._lengths[word] // _LIKE_LENGTHS if len(which) > _BANDED * len(writings) else 0 * slots
        order = np.lexsort((which, slots, bands))
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            used, local = np.unique(which[batch], return_inverse=True)
            odds[batch] = self._align(
                [writings[index] for index in used], local, word[batch], rate, confusions
            )
        return odds

    def _align(
        self,
        writings: list[Writing],
        which: np.ndarray,
        word: np.ndarray,
        rate: float,
        confusions: ConfusionMatrix,
    ) -> np.ndarray:
        chances = _stacked(writings)
        letters, nothing = chances[..., :LETTERS], chances[..., NOTHING]
        best = chances.argmax(axis=2)
        before = _last_letter(best)
        earlier = _last_letter(np.where(best == NOTHING, NOTHING, before))
        scale = np.where(best == NOTHING, np.float32(1), np.float32(_SCALE))
        as_any_word = (letters * self._next[earlier, before]).sum(axis=2) + nothing
        unlisted = np.log(as_any_word * scale).sum(axis=1) - END_OF_WORD

        kept = scale[..., None] * (1 - rate * (LOST + EXTRA))
        small, capital = (
            np.pad(kept * (letters @ misread.T), ((0, 0), (0, 0), (0, 1))).astype(np.float32)
            for misread in confusions.misread(rate * WRONG)
        )
        optional = (best == before) | (best == _H)
        extra = (scale * (nothing + (1 - nothing) * (rate * EXTRA / 12 + DOUBLING / 3 * optional))).astype(
            np.float32
        )

        lengths = self._lengths[word]
        width = int(lengths.max())
        # Letters x pairs, so that each step works on whole rows.
        codes = np.ascontiguousarray(self._codes[word, :width].T)
        optional = np.ascontiguousarray(self._optional[word, :width].T)
        lost = np.where(optional, np.float32(rate * LOST + DOUBLING), np.float32(rate * LOST))
        at = which * (LETTERS + 1) + codes
        reached = np.ones((width + 1, len(word)), np.float32)
        for letter in range(width):
            np.multiply(reached[letter], lost[letter], out=reached[letter + 1])
        matched, carried = np.empty_like(lost), np.empty_like(lost[0])
        steps = list(zip(matched, lost[1:], matched[1:], strict=False))
        for slot in range(chances.shape[1]):
            small[:, slot].ravel().take(at, out=matched, mode="clip")
            capital[:, slot].ravel().take(at[0], out=matched[0], mode="clip")
            matched *= reached[:-1]
            for previous, skipped, own in steps:
                own += np.multiply(previous, skipped, out=carried)
            reached *= extra[:, slot].take(which)
            reached[1:] += matched

        cut = np.array([CUT_AT_STOP if one.stopped else CUT_SHORT for one in writings])[which]
        ended = reached[lengths, np.arange(len(word))].astype(np.float64)
        if self._cut_short:
            ended += cut * np.einsum("lp,pl->p", reached, _CUT_OFF[lengths, : width + 1])
        return np.log(ended + 1e-45) - unlisted[which]


def _blend(counts: np.ndarray, fallback: np.ndarray | float, share: float) -> np.ndarray:
    seen = counts.sum(axis=-1, keepdims=True)
    trust = share * seen / (seen + LETTERS)
    return trust * counts / np.maximum(seen, 1) + (1 - trust) * fallback


def _last_letter(letters: np.ndarray) -> np.ndarray:
    """For each slot, the letter of the nearest slot before it that has one."""
    padded = np.pad(letters, ((0, 0), (1, 0)), constant_values=NOTHING)[:, :-1]
    nearest = np.maximum.accumulate(np.where(padded == NOTHING, 0, np.arange(padded.shape[1])), axis=1)
    return np.take_along_axis(padded, nearest, axis=1)


def _stacked(writings: list[Writing]) -> np.ndarray:
    slots = max(1, *map(len, writings))
    chances = np.eye(LETTERS + 1, dtype=np.float32)[
        _codes([writing.plain for writing in writings])[:, :slots]
    ]
    for stacked, writing in zip(chances, writings, strict=True):
        if writing.chances is not None:
            stacked[: len(writing)] = writing.chances
    return chances
