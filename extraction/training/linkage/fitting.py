"""Logistic regression on the comparison vectors, which unlike counting allows for fields that go together."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit

from extraction.training.linkage.books import Books
from records.linking.appearances import NEVER_OPENS, Side
from records.linking.blocking import candidates
from records.linking.comparisons import KINDS, LEVELS, Comparison, compare, is_at
from records.linking.scoring import Weights

RIDGE = 1.0
STEPS = 12  # of Newton's method
PERSONS_A_YEAR = 60_000  # in the whole country's books

_STARTS = np.cumsum([0, *(2 * len(levels) for levels in LEVELS.values())])


def fit(regions: Sequence[Books]) -> Weights:
    parts = [_examples(region) for region in regions]
    features = sparse.vstack([features for features, _, _ in parts]).tocsr()
    same, counts = (np.concatenate([part[n] for part in parts]) for n in (1, 2))
    found = np.zeros(features.shape[1])
    for _ in range(STEPS):
        chance = expit(features @ found)
        slope = features.T @ (counts * (chance - same)) + RIDGE * found
        curve = (features.T @ features.multiply((counts * chance * (1 - chance))[:, None])).toarray()
        found -= np.linalg.solve(curve + RIDGE * np.eye(len(found)), slope)
    return {
        name: part.reshape(-1, 2) for name, part in zip(LEVELS, np.split(found, _STARTS[1:-1]), strict=True)
    }


def _examples(region: Books) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
    """The features of the pairs that linking compares, whether each is one person, and how much it counts.

    This is the pseudo-likelihood of a matching: strangers are left out where either already has their true
    partner in that place. So a weight is the odds of a pair that has no rival, and rivals divide it later.
    """
    rows = region.rows()
    lives = np.array([region.life_of[pk] for pk in rows["id"].tolist()])
    chunks = [(a.at, b.at) for a, b in candidates(rows, np.ones(len(rows), bool))]
    a, b = (Side(rows, np.concatenate(ends)) for ends in zip(*chunks, strict=True))
    found, same = compare(a, b), lives[a.at] == lives[b.at]
    kind, opens = np.take(KINDS, found["route"].level), np.maximum(a.latest_year, b.latest_year)
    kept = np.ones(len(same), bool)
    for end in (a.at, b.at):
        taken_in = np.full((len(rows), max(KINDS) + 1), NEVER_OPENS)
        np.minimum.at(taken_in, (end[same], kind[same]), opens[same])
        kept &= same | (opens < taken_in[end, kind])
    # Strangers who share only a birthday and a name are as many times commoner as the country is larger.
    larger = PERSONS_A_YEAR / (len(rows) / len(np.unique(rows["year"])))
    strangers = is_at(found, "route", "elsewhere", "same_move_unnamed") & ~same
    return _features(found)[kept], same[kept], np.where(strangers, larger, 1)[kept]


def _features(found: dict[str, Comparison]) -> sparse.csr_array:
    columns, values = [], []
    for name, start in zip(LEVELS, _STARTS, strict=False):
        level, amount = found[name]
        columns += [start + 2 * level.astype(int), start + 2 * level.astype(int) + 1]
        values += [np.ones(len(level)), amount]
    starts = np.arange(len(columns[0]) + 1) * len(columns)
    stored = np.column_stack(values).ravel(), np.column_stack(columns).ravel(), starts
    return sparse.csr_array(stored, shape=(len(columns[0]), _STARTS[-1]))
