"""The order of a name cell's words: a hidden Markov model that learns the clerk's own habit."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum

import numpy as np


class Part(IntEnum):
    TITLE = 0
    GIVEN = 1
    PATRONYMIC = 2
    SURNAME = 3
    OTHER = 4


# A surname that leads is a state of its own, since other words follow it. The last state is the cell's edge.
_PART_OF_STATE = [*Part, Part.SURNAME]
_USUAL = np.array(
    [
        [0.17, 0.72, 0.01, 0.04, 0.02, 0.01, 0.03],
        [0.02, 0.33, 0.22, 0.29, 0.03, 0.00, 0.11],
        [0.05, 0.02, 0.01, 0.57, 0.06, 0.00, 0.29],
        [0.07, 0.02, 0.01, 0.05, 0.17, 0.00, 0.68],
        [0.13, 0.14, 0.01, 0.05, 0.35, 0.00, 0.32],
        [0.03, 0.86, 0.01, 0.00, 0.05, 0.04, 0.01],
        [0.60, 0.16, 0.00, 0.01, 0.04, 0.19, 0.00],
    ]
)
_EDGE = -1
USUAL_STEPS = 12.0  # so many of the clerk's own steps from a part weigh as much as the usual order
ROUNDS = 2


def parts_around(cells: Sequence[np.ndarray]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each cell is words x parts: how well each word fits each part.

    Gives two arrays of words x states for each: what the words before say of a word, and the words after.
    """
    by_length = defaultdict(list)
    for at, cell in enumerate(cells):
        by_length[len(cell)].append(at)
    batches = [(own, np.array([cells[at][:, _PART_OF_STATE] for at in own])) for own in by_length.values()]
    steps = _USUAL
    found: dict[int, tuple[np.ndarray, np.ndarray]] = {}
    for _ in range(ROUNDS + 1):
        counts = USUAL_STEPS * _USUAL
        for own, fits in batches:
            before, after = _messages(fits, steps)
            found.update(zip(own, zip(before, after, strict=True), strict=True))
            pairs = (before * fits)[:, :-1, :, None] * steps[:_EDGE, :_EDGE] * (fits * after)[:, 1:, None, :]
            counts[:_EDGE, :_EDGE] += (pairs / pairs.sum(axis=(2, 3), keepdims=True)).sum(axis=(0, 1))
            states = _shares(before * fits * after)
            counts[_EDGE, :_EDGE] += states[:, :1].sum(axis=(0, 1))
            counts[:_EDGE, _EDGE] += states[:, -1:].sum(axis=(0, 1))
        steps = counts / counts.sum(axis=1, keepdims=True)
    return [found[at] for at in range(len(cells))]


def by_part(states: np.ndarray) -> np.ndarray:
    return np.bincount(_PART_OF_STATE, states)


def _messages(fits: np.ndarray, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For cells x words x states."""
    before, after = np.empty_like(fits), np.empty_like(fits)
    inner, forward, backward = steps[:_EDGE, :_EDGE], steps[_EDGE, :_EDGE], steps[:_EDGE, _EDGE]
    for index in range(fits.shape[1]):
        before[:, index], after[:, -1 - index] = forward, backward
        forward = _shares(forward * fits[:, index]) @ inner
        backward = _shares(backward * fits[:, -1 - index]) @ inner.T
    return before, after


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=-1, keepdims=True)
