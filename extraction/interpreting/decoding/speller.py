"""How much likelier some writing is under each of a list of words than under none of them.

A weighted edit distance over slots, so that plain text and CTC frames are scored alike. Many
writings are aligned with many words at once, as arrays.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from extraction.interpreting.decoding.slots import Slot
from extraction.interpreting.text import fold

LETTERS = 26
NOTHING = LETTERS  # a slot's last column: no letter at all
LONGEST = 32  # slots of a writing, or letters of a word

# Letters that cursive makes alike, folded. Capitals and small letters are pooled.
LOOK_ALIKES = (
    "ao au ae oe ou nu nm nr rv vu vn ie iu ir ij jy yg gj lt lk lh lb kh kt hb "
    "ft fs sr sl kr pb pf pt ti tj mv mh dt dl kg ks xs xk"
)
LOOK_ALIKE_SHARE = 0.6  # of all wrong letters
WRONG, LOST, EXTRA = 0.6, 0.22, 0.18  # shares of all errors
DOUBLING = 0.06  # the chance that spelling alone doubles or halves a letter, or adds an H
CUT_SHORT = 3.2  # cost of abbreviating a word, and of each letter left off
CUT_LETTER = 0.25
SHORTEST_CUT = 4
CONTEXT_SHARE = 0.65  # in the trigram model of unlisted words; the rest goes to the shorter context
SOME_CHANCE = 0.03
END_OF_WORD = 2.0
_BATCH = 4096


def _confusions() -> np.ndarray:
    alike = np.zeros((LETTERS, LETTERS), np.float32)
    for pair in LOOK_ALIKES.split():
        one, other = (ord(letter) - ord("a") for letter in pair)
        alike[one, other] = alike[other, one] = 1
    alike /= np.maximum(alike.sum(axis=1, keepdims=True), 3)
    return LOOK_ALIKE_SHARE * alike + (1 - LOOK_ALIKE_SHARE) / LETTERS  # written x read


_CONFUSIONS = _confusions()
_H = ord("h") - ord("a")


@dataclass(frozen=True, slots=True)
class Writing:
    """Some writing, folded: its plain reading, and slots x letters where a reader gave more."""

    plain: str
    chances: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.plain) if self.chances is None else len(self.chances)

    def allows(self, word: str) -> bool:
        """Whether the reader gave each letter of the folded word some chance, in order, and no other."""
        if self.chances is None:
            return word == self.plain
        reached = {0}
        for slot in self.chances >= SOME_CHANCE:
            read = {at + 1 for at in reached if at < len(word) and slot[ord(word[at]) - ord("a")]}
            reached = read | reached if slot[NOTHING] else read
        return len(word) in reached

    @classmethod
    def of_text(cls, text: str) -> "Writing":
        return cls(fold(text)[:LONGEST])

    @classmethod
    def of_slots(cls, slots: Sequence[Slot]) -> "Writing":
        chances = np.zeros((len(slots), LETTERS + 1), np.float32)
        for row, slot in zip(chances, slots, strict=True):
            for char, chance in slot:
                row[_column(char)] += chance
        chances = chances[chances[:, NOTHING] < 0.98][:LONGEST]
        return cls(
            "".join(chr(ord("a") + best) for best in chances.argmax(axis=1) if best != NOTHING), chances
        )


@lru_cache(1024)
def _column(char: str) -> int:
    folded = fold({"1": "l", "0": "o", "5": "s"}.get(char, char))
    return ord(folded[0]) - ord("a") if folded else NOTHING


def _codes(words: Sequence[str]) -> np.ndarray:
    """Words x letters, padded with NOTHING."""
    padded = "".join(word[:LONGEST].ljust(LONGEST, "{") for word in words)
    return np.frombuffer(padded.encode("ascii"), np.uint8).reshape(len(words), LONGEST) - ord("a")


class Speller:
    def __init__(
        self, folded_words: Sequence[str], context_share: float = CONTEXT_SHARE, cut_short: float = CUT_SHORT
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
        self, writings: Sequence[Writing], which: np.ndarray, word: np.ndarray, error_rate: float
    ) -> np.ndarray:
        """For each pair of a writing and a word, the log odds of the word against an unlisted one."""
        odds = np.empty(len(which), np.float32)
        order = np.argsort(np.array([len(writing) for writing in writings])[which], kind="stable")
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            used, local = np.unique(which[batch], return_inverse=True)
            odds[batch] = self._align([writings[index] for index in used], local, word[batch], error_rate)
        return odds

    def _align(self, writings: list[Writing], which: np.ndarray, word: np.ndarray, rate: float) -> np.ndarray:
        chances = _stacked(writings)
        letters, nothing = chances[..., :LETTERS], chances[..., NOTHING]
        best = chances.argmax(axis=2)
        before = _last_letter(best)
        earlier = _last_letter(np.where(best == NOTHING, NOTHING, before))
        unlisted = (
            -np.log((letters * self._next[earlier, before]).sum(axis=2) + nothing).sum(axis=1) + END_OF_WORD
        )

        read_as = (1 - rate) * letters + rate * WRONG * letters @ _CONFUSIONS.T
        match = -np.log(np.pad(read_as, ((0, 0), (0, 0), (0, 1))) + 1e-9)
        optional = (best == before) | (best == _H)
        extra = -np.log(nothing + (1 - nothing) * (rate * EXTRA / 12 + DOUBLING / 3 * optional))

        lengths = self._lengths[word]
        width = int(lengths.max())
        codes = self._codes[word, :width].T  # letters x pairs, so that each step works on whole rows
        lost = np.zeros((width + 1, len(word)), np.float32)
        np.cumsum(-np.log(rate * LOST + DOUBLING * self._optional[word, :width].T), axis=0, out=lost[1:])
        at = which * (LETTERS + 1) + codes
        costs = lost.copy()
        for slot in range(chances.shape[1]):
            matched = costs[:-1] + match[:, slot].ravel()[at]
            costs += extra[which, slot]
            np.minimum(costs[1:], matched, out=costs[1:])
            costs -= lost
            for letter in range(width):
                np.minimum(costs[letter + 1], costs[letter], out=costs[letter + 1])
            costs += lost

        left_off = lengths - np.arange(width + 1)[:, None]
        ending = np.where(left_off > 0, self._cut_short + CUT_LETTER * left_off, 0.0)
        ending[(left_off < 0) | ((left_off > 0) & (np.arange(width + 1)[:, None] < SHORTEST_CUT))] = np.inf
        return unlisted[which] - (costs + ending).min(axis=0)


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
