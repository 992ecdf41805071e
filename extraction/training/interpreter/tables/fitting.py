"""Fits a sequence model by maximum likelihood, with Adam."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from extraction.pipeline.interpretation.people.chain import forward_backward
from extraction.pipeline.interpretation.sequence_model import SequenceModel, in_context

UNITS, EPOCHS, BATCH = 96, 14, 32
RATE, DECAY, MOMENTUM, SQUARES_MOMENTUM = 0.006, 0.05, 0.9, 0.999
DROPOUT = 0.15  # of the hidden units


class Example(NamedTuple):
    features: Sequence[str]
    values: np.ndarray  # a row for each item of the sequence
    states: np.ndarray


def fit_model(examples: Sequence[Example], views: Sequence[str], states: Sequence[str]) -> SequenceModel:
    rng, edge = np.random.default_rng(0), len(states)
    inputs = [in_context(example.values, views) for example in examples]
    width = inputs[0].shape[1]
    weights = [
        rng.normal(0, width**-0.5, (width + 1, UNITS)).astype(np.float32),
        rng.normal(0, UNITS**-0.5, (UNITS + 1, edge)).astype(np.float32),
        np.zeros((edge + 1, edge + 1), np.float32),
    ]
    model = SequenceModel(examples[0].features, views, states, *weights)
    means, squares = ([np.zeros_like(layer) for layer in weights] for _ in range(2))
    count = len(examples) // BATCH + 1
    batches = [
        batch for _ in range(EPOCHS) for batch in np.array_split(rng.permutation(len(examples)), count)
    ]
    for step, batch in enumerate(batches, 1):
        rate = RATE * (1 - (step - 1) / len(batches))
        gradients = _gradients(
            model, [inputs[at] for at in batch], [examples[at].states for at in batch], rng
        )
        for layer, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += (1 - MOMENTUM) * (gradient - mean)
            square += (1 - SQUARES_MOMENTUM) * (gradient**2 - square)
            spread = np.sqrt(square / (1 - SQUARES_MOMENTUM**step)) + 1e-6
            layer -= rate * (mean / spread + DECAY * layer)
    return model


def _gradients(
    model: SequenceModel, inputs: Sequence[np.ndarray], states: Sequence[np.ndarray], rng: np.random.Generator
) -> list[np.ndarray]:
    """Of minus the log likelihood, for the hidden layer, the output layer and the transitions."""
    items, edge = np.vstack(inputs), len(model.states)
    active = model.layers(items)[0]
    kept = (active > 0) * (rng.random(active.shape, np.float32) >= DROPOUT) / np.float32(1 - DROPOUT)
    active *= kept
    scores = active @ model.output[:-1] + model.output[-1]
    transitions = np.exp(model.transitions, dtype=np.float64)
    expected = forward_backward(scores, list(map(len, states)), transitions, count_transitions=True)
    errors = expected.states.astype(np.float32)
    errors[np.arange(len(items)), np.concatenate(states)] -= 1
    path = np.concatenate([[edge], *(np.append(own, edge) for own in states)])
    made = np.bincount(path[:-1] * (edge + 1) + path[1:], minlength=(edge + 1) ** 2).reshape(edge + 1, -1)
    assert expected.transitions is not None
    back = errors @ model.output[:-1].T * kept
    return [
        np.vstack([items.T @ back, back.sum(axis=0)]),
        np.vstack([active.T @ errors, errors.sum(axis=0)]),
        (expected.transitions - made).astype(np.float32),
    ]
