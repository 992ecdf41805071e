"""Decodes a CTC model's output into a line: its greedy reading, and each frame's likeliest characters."""

from collections.abc import Sequence

import numpy as np

from records.domain.cells import Line
from records.domain.frames import Frame

BLANK = 0
CHOICES_A_FRAME = 6
LEAST_PROBABILITY = 0.0005
DIGITS = 4
SURE_BLANK: Frame = (("", 1.0),)


def decode(probabilities: np.ndarray, classes: Sequence[str]) -> Line:
    """Decode one line greedily. `probabilities` is frames x classes, and the first class is the blank."""
    return decode_all(probabilities[None], classes)[0]


def decode_all(batch: np.ndarray, classes: Sequence[str]) -> list[Line]:
    """Decode lines x frames x classes, in a few array operations for all the lines together."""
    best = batch.argmax(axis=2)
    begins = (best != BLANK) & (np.diff(best, prepend=BLANK) != 0)
    labels = [own[starts].tolist() for own, starts in zip(best, begins, strict=True)]
    texts = (" ".join("".join([classes[label] for label in own]).split()) for own in labels)
    found = zip(texts, _text_probabilities(batch, labels), _compact_frames(batch, classes), strict=True)
    return [Line(text, round(probability, DIGITS), frames=frames) for text, probability, frames in found]


def _text_probabilities(batch: np.ndarray, labels: Sequence[Sequence[int]]) -> list[float]:
    """The probability of each line's labels, summed over all their alignments (CTC's forward pass)."""
    lines, ends = np.arange(len(batch)), np.array([2 * len(own) + 1 for own in labels])
    states = np.full((ends.max(), len(batch)), BLANK)
    for line, own in enumerate(labels):
        states[1 : 2 * len(own) : 2, line] = own
    may_skip = np.zeros(states.shape)
    may_skip[3::2] = states[3::2] != states[1:-2:2]
    # Two leading zeros let every state look two back.
    reached = np.zeros((len(states) + 2, len(batch)))
    reached[2] = 1
    here, previous, second = reached[2:], reached[1:-1], reached[:-2]
    for emitted in batch.swapaxes(0, 1)[:, lines, states].astype(np.float64):
        np.multiply(here + previous + second * may_skip, emitted, out=here)
    return list(np.minimum(reached[ends, lines] + reached[ends + 1, lines], 1).tolist())


def _compact_frames(batch: np.ndarray, classes: Sequence[str]) -> list[list[Frame]]:
    every_frame = batch.reshape(-1, batch.shape[2])
    rows, columns = np.divmod(np.flatnonzero(every_frame >= LEAST_PROBABILITY), batch.shape[2])
    chances = every_frame[rows, columns].astype(np.float64)
    order = np.lexsort((-chances, rows))
    characters = map(classes.__getitem__, columns[order].tolist())
    choices = tuple(zip(characters, chances[order].round(DIGITS).tolist(), strict=True))
    counts = np.bincount(rows, minlength=len(every_frame))
    starts = (counts.cumsum() - counts).reshape(batch.shape[:2])
    ends = starts + np.minimum(counts, CHOICES_A_FRAME).reshape(starts.shape)
    blank = np.bincount(rows[columns != BLANK], minlength=len(every_frame)).reshape(starts.shape) == 0
    kept = ~blank | np.diff(blank, prepend=False)  # the first of a run of blanks stands for all
    return [
        [SURE_BLANK if is_blank else choices[start:end] for is_blank, start, end in line[own].tolist()]
        for line, own in zip(np.dstack([blank, starts, ends]), kept, strict=True)
    ]
