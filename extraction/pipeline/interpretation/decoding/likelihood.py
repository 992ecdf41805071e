"""How likely the reader itself finds each of some words, to the letter: ä is not a, nor w v."""

from collections.abc import Sequence

import numpy as np

from extraction.pipeline.interpretation.decoding.confusion_network import Slot

UNSEEN, LOST = 0.001, 0.003  # the chance of a letter that a slot does not name, and of one with no slot
LONGEST = 32
LEAST = -40.0
_COLUMNS = {letter: column for column, letter in enumerate("abcdefghijklmnopqrstuvwxyzåäöé")}
_OTHER, _NOTHING = len(_COLUMNS), len(_COLUMNS) + 1
_BATCH = 4096


def log_likelihoods(
    writings: Sequence[Sequence[Slot]], which: np.ndarray, words: Sequence[str]
) -> np.ndarray:
    """For each word in small letters, summed over its alignments with the slots of `writings[which]`."""
    chances = np.zeros((len(writings), LONGEST, _NOTHING + 1), np.float32)
    for rows, slots in zip(chances, writings, strict=True):
        for row, slot in zip(rows, slots, strict=False):
            for char, chance in slot:
                row[_COLUMNS.get(char.lower(), _OTHER) if char.isalpha() else _NOTHING] += chance
        rows[: len(slots)] += UNSEEN
        rows[len(slots) :, _NOTHING] = 1
    lengths = np.array([min(len(slots), LONGEST) for slots in writings])
    order, found = np.argsort(lengths[which]), np.empty(len(words))
    for batch in np.split(order, range(_BATCH, len(order), _BATCH)):
        own = [words[at][:LONGEST] for at in batch]
        width = max(map(len, own))
        codes = np.array([[_COLUMNS.get(letter, _OTHER) for letter in word.ljust(width)] for word in own])
        reached = np.tile(LOST ** np.arange(width + 1), (len(batch), 1))  # words x letters read so far
        for index in range(lengths[which[batch]].max()):
            slot = chances[which[batch], index]
            matched = reached[:, :-1] * np.take_along_axis(slot, codes, axis=1)
            matched[:, 1:] += LOST * matched[:, :-1]
            reached *= slot[:, _NOTHING, None]
            reached[:, 1:] += matched
        found[batch] = reached[np.arange(len(batch)), list(map(len, own))]
    return np.log(found + np.exp(LEAST))
