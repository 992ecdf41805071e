"""Decodes a CTC model's output into a line: its greedy reading, and each frame's likeliest characters."""

from collections.abc import Sequence
from itertools import islice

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
    best = probabilities.argmax(axis=1)
    labels = best[(best != BLANK) & (np.diff(best, prepend=BLANK) != 0)]
    text = " ".join("".join(classes[label] for label in labels).split())
    confidence = round(text_probability(probabilities, labels), DIGITS)
    return Line(text, confidence, frames=compact_frames(probabilities, classes))


def text_probability(probabilities: np.ndarray, labels: np.ndarray) -> float:
    """The probability of `labels`, summed over all its alignments (CTC's forward pass)."""
    states = np.full(2 * len(labels) + 1, BLANK)
    states[1::2] = labels
    # After one sure blank, every alignment that counts is in a blank, and more of them only scale it.
    blank = probabilities[:, BLANK]
    idle = np.r_[False, np.minimum(blank[1:], blank[:-1]) > 1 - LEAST_PROBABILITY]
    emitted = probabilities[~idle][:, states].astype(np.float64)
    may_skip = np.zeros(len(states))
    may_skip[3::2] = labels[1:] != labels[:-1]
    # Two leading zeros let every state look two back.
    reached = np.zeros(len(states) + 2)
    reached[2] = blank[idle].prod()
    own, previous, second = reached[2:], reached[1:-1], reached[:-2]
    for frame in emitted:
        np.multiply(own + previous + second * may_skip, frame, out=own)
    return min(1.0, float(reached[-2:].sum()))


def compact_frames(probabilities: np.ndarray, classes: Sequence[str]) -> tuple[Frame, ...]:
    rows, columns = np.nonzero(probabilities >= LEAST_PROBABILITY)
    chances = probabilities[rows, columns].astype(np.float64)
    order = np.lexsort((-chances, rows))
    counts = np.bincount(rows, minlength=len(probabilities))
    kept = order[np.arange(len(rows)) - (counts.cumsum() - counts)[rows] < CHOICES_A_FRAME]
    characters = map(classes.__getitem__, columns[kept].tolist())
    choices = zip(characters, chances[kept].round(DIGITS).tolist(), strict=True)

    frames: list[Frame] = []
    for count in np.minimum(counts, CHOICES_A_FRAME).tolist():
        frame = tuple(islice(choices, count))
        if count > 1 or (count and frame[0][0]):
            frames.append(frame)
        elif not frames or frames[-1] is not SURE_BLANK:
            frames.append(SURE_BLANK)
    return tuple(frames)
