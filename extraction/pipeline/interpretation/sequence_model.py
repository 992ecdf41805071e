"""A conditional random field whose scores come from a small neural network over named features.

One is fitted to the columns of a table, and one to its rows: see `muutto train interpreter`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from extraction.pipeline.interpretation.people.chain import forward_backward

FOLDER = Path(__file__).parent / "data"


def _shifted(items: np.ndarray, by: int) -> np.ndarray:
    shifted = np.zeros_like(items)
    if by > 0:
        shifted[by:] = items[:-by]
    else:
        shifted[:by] = items[-by:]
    return shifted


# What an item sees of the others' features.
VIEWS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "own": lambda items: items,
    "previous": lambda items: _shifted(items, 1),
    "second previous": lambda items: _shifted(items, 2),
    "next": lambda items: _shifted(items, -1),
    "most before": lambda items: _shifted(np.maximum.accumulate(items), 1),
    "most after": lambda items: _shifted(np.maximum.accumulate(items[::-1])[::-1], -1),
    "mean": lambda items: np.broadcast_to(items.mean(axis=0), items.shape),
}


def in_context(items: np.ndarray, views: Sequence[str]) -> np.ndarray:
    """The network's input: for each item of one sequence, its views side by side."""
    return np.hstack([VIEWS[view](items) for view in views], dtype=np.float32)


def saturated(amount: float, half: float) -> float:
    """An amount on a scale from 0 to 1, on which `half` is in the middle."""
    return amount / (amount + half)


@dataclass(frozen=True, slots=True, eq=False)
class SequenceModel:
    features: Sequence[str]
    views: Sequence[str]
    states: Sequence[str]
    hidden: np.ndarray  # the last row of each layer is its bias
    output: np.ndarray
    transitions: np.ndarray  # from row to column; the last of each is a sequence's end

    def layers(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The hidden layer's activations, and each state's score."""
        active = np.maximum(inputs @ self.hidden[:-1] + self.hidden[-1], 0)
        return active, active @ self.output[:-1] + self.output[-1]

    def probabilities(
        self, sequences: Sequence[np.ndarray], barred: np.ndarray | None = None
    ) -> list[np.ndarray]:
        """For each sequence, the probability of each state of each item. No sequence may be empty.

        `barred` has a row for each item, and tells the states that it cannot have.
        """
        if not sequences:
            return []
        lengths = [len(items) for items in sequences]
        scores = np.vstack([self.layers(in_context(items, self.views))[1] for items in sequences])
        scores = scores if barred is None else np.where(barred, -np.inf, scores)
        posterior = forward_backward(scores, lengths, np.exp(self.transitions, dtype=np.float64))
        return np.split(posterior.states, np.cumsum(lengths)[:-1])

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            features=np.array(self.features),
            views=np.array(self.views),
            states=np.array(self.states),
            hidden=self.hidden.astype(np.float16),
            output=self.output.astype(np.float16),
            transitions=self.transitions.astype(np.float16),
        )

    @classmethod
    def load(cls, path: Path) -> "SequenceModel":
        with np.load(path) as file:
            features, views, states = (file[name].tolist() for name in ("features", "views", "states"))
            weights = (file[name].astype(np.float32) for name in ("hidden", "output", "transitions"))
            return cls(features, views, states, *weights)
