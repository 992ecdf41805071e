"""Fits a linear-chain conditional random field by maximum likelihood, with AdaGrad."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from extraction.pipeline.interpretation.people.chain import forward_backward

BATCH = 256  # sequences
RATE, TRANSITION_RATE = 0.12, 0.5
DAMPING = 1.0  # keeps the first step of a rare feature small
UNSEEN = -9.0  # the starting weight of a transition that no example makes
DROPOUT = 0.35  # of features; it stands in for a penalty on the weights


@dataclass(frozen=True, slots=True)
class Sequences:
    features: csr_array  # a row for each item, sequence after sequence
    states: np.ndarray  # of each item
    lengths: np.ndarray


def fit_chain(
    data: Sequences, chosen: Sequence[int], factors: np.ndarray, epochs: int, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """The weights of features and of transitions, fitted to the `chosen` sequences, which may repeat.

    `factors` has a column for each state, with ones in the rows of the weights that it shares.
    """
    rng = np.random.default_rng(seed)
    edge = factors.shape[1]
    emissions = np.zeros((data.features.shape[1], len(factors)), dtype=np.float32)
    transitions = np.zeros((edge + 1, edge + 1))
    squares, transition_squares = np.full_like(emissions, DAMPING), np.full_like(transitions, DAMPING)
    starts = np.cumsum(data.lengths) - data.lengths
    _, states, firsts, _ = _batch(data, starts, np.asarray(chosen))
    transitions[_counts(states, firsts, edge) == 0] = UNSEEN
    for _ in range(epochs):
        for batch in np.array_split(rng.permutation(chosen), len(chosen) // BATCH + 1):
            rows, states, firsts, lengths = _batch(data, starts, batch)
            features = data.features[rows]
            kept = rng.random(features.nnz, dtype=np.float32) >= DROPOUT
            features.data *= kept / np.float32(1 - DROPOUT)
            scores = (features @ emissions) @ factors
            expected = forward_backward(scores, lengths.tolist(), np.exp(transitions), count_transitions=True)

            errors = expected.states.astype(np.float32)
            errors[np.arange(len(states)), states] -= 1
            _step(emissions, features.T @ (errors @ factors.T), squares, RATE)
            excess = expected.transitions - _counts(states, firsts, edge)
            _step(transitions, excess, transition_squares, TRANSITION_RATE)
    return emissions, transitions


def _batch(data: Sequences, starts: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, ...]:
    """The chosen sequences' items and their states; and each sequence's start among them, and length."""
    lengths = data.lengths[chosen]
    firsts = np.cumsum(lengths) - lengths
    rows = np.repeat(starts[chosen] - firsts, lengths) + np.arange(lengths.sum())
    return rows, data.states[rows], firsts, lengths


def _counts(states: np.ndarray, firsts: np.ndarray, edge: int) -> np.ndarray:
    """How often each transition is made."""
    path = np.append(np.insert(states, firsts, edge), edge)
    return np.bincount(path[:-1] * (edge + 1) + path[1:], minlength=(edge + 1) ** 2).reshape(edge + 1, -1)


def _step(weights: np.ndarray, gradient: np.ndarray, squares: np.ndarray, rate: float) -> None:
    squares += gradient * gradient
    weights -= rate * gradient / np.sqrt(squares)
