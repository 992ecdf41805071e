"""Fits the model of directions to synthetic books by maximum likelihood, with Rprop."""

from collections.abc import Mapping, Sequence
from functools import cache
from random import Random

import numpy as np

from extraction.pipeline.interpretation.entries.direction_features import (
    SIGNS,
    BookFeatures,
    book_features,
    title_read,
)
from extraction.pipeline.interpretation.entries.direction_model import DirectionModel, expected_signs
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.training.interpreter.directions.books import SyntheticBook
from extraction.training.interpreter.directions.titles import Key
from records.domain import gazetteer
from records.domain.cells import Line

BOOKS, BOOKS_A_LINE = 4000, 3
PENALTY = 0.02  # on the squares of the weights
STEPS, FIRST_STEP, LONGEST_STEP, GROWTH = 250, 0.1, 0.5, 1.2


def fit_directions(titles: Mapping[Key, Sequence[Line]], books: int, rng: Random) -> DirectionModel:
    linker, weigh = Linker(gazetteer.load(), None, None), cache(title_read)
    features, signs, lengths = [], [], []
    for _ in range(books):
        pages, facts, directions = SyntheticBook(titles, rng).written()
        features.append(book_features(pages, facts, linker, weigh))
        signs += [SIGNS[direction] for direction in directions]
        lengths.append(len(pages))
    own, ties, tied = whole = BookFeatures(*map(np.concatenate, zip(*features, strict=True)))
    sign = np.array(signs)[:, None]
    made = np.hstack([sign, sign * sign[np.arange(len(sign))[:, None] - tied, 0]])

    def gradient(model: DirectionModel) -> np.ndarray:
        odds = np.column_stack([own @ model.own, ties @ model.ties])
        errors = expected_signs(odds, lengths, whole.same_side) - made
        return np.concatenate([errors[:, 0] @ own, np.tensordot(errors[:, 1:], ties)]) / 2

    weights = np.zeros(own.shape[1] + ties.shape[2])
    model = DirectionModel(*np.split(weights, [own.shape[1]]))  # which are views of the weights
    steps, last = np.full_like(weights, FIRST_STEP), np.zeros_like(weights)
    for _ in range(STEPS):
        slope = np.sign(gradient(model) + PENALTY * weights)
        turned = slope * last < 0
        steps = np.where(turned, steps / 2, np.minimum(steps * GROWTH ** (slope * last), LONGEST_STEP))
        last = slope * ~turned
        weights -= last * steps
    return model
