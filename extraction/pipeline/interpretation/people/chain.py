"""Inference in a linear-chain conditional random field, for many sequences at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np


@dataclass(frozen=True, slots=True)
class Posterior:
    states: np.ndarray  # for each item, the probability of each state
    transitions: np.ndarray | None = None  # the expected number of each, laid out as their weights are


def forward_backward(
    scores: np.ndarray, lengths: Sequence[int], transitions: np.ndarray, count_transitions: bool = False
) -> Posterior:
    """The marginal probabilities of the states.

    `scores` has a row for each item, sequence after sequence, and a column for each state. `transitions`
    are exponentiated weights from row to column; their last row and column stand for a sequence's two ends.
    No sequence may be empty.
    """
    sizes = np.asarray(lengths)
    ends = np.cumsum(sizes)
    starts = ends - sizes
    # Items are laid out by step, longest sequence first, so that each step is one slice and one product.
    longest_first = np.argsort(-sizes, kind="stable")
    steps = np.arange(sizes.max())[:, None]
    running = steps < sizes[longest_first]
    order = (starts[longest_first] + steps)[running]
    widths = running.sum(axis=1).tolist()

    inner = transitions[:-1, :-1]
    emitted = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
    emitted[starts] *= transitions[-1, :-1]
    emitted[ends - 1] *= transitions[:-1, -1]
    emitted = emitted[order]
    forward, backward = emitted.copy(), np.ones_like(emitted)
    links, start = [], 0
    for before, width in pairwise(widths):
        links.append((slice(start, start + width), slice(start + before, start + before + width)))
        start += before
    for earlier, later in links:
        step = forward[later]
        step *= forward[earlier] @ inner
        step /= step.sum(axis=1, keepdims=True)
    counts = np.zeros_like(transitions, dtype=np.float64) if count_transitions else None
    for earlier, later in reversed(links):
        ahead = emitted[later] * backward[later]
        step = ahead @ inner.T
        total = (step * forward[earlier]).sum(axis=1, keepdims=True)
        backward[earlier] = step / total
        if counts is not None:
            counts[:-1, :-1] += inner * ((forward[earlier] / total).T @ ahead)
    states = np.empty_like(forward)
    states[order] = forward * backward
    states /= states.sum(axis=1, keepdims=True)
    if counts is not None:
        counts[-1, :-1], counts[:-1, -1] = states[starts].sum(axis=0), states[ends - 1].sum(axis=0)
    return Posterior(states, counts)
