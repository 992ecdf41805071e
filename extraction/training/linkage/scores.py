"""How right a set of life courses is, where the truth is known."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from extraction.training.linkage.books import Books
from records.linking.courses import LEAST_PROBABILITY, Courses, Pair, resolve
from records.linking.scoring import Weights, matches
from records.linking.timeline import by_id, same_moves

STEPS = (LEAST_PROBABILITY, 0.95, 0.99, 1.01)


class Score(NamedTuple):
    right: int
    found: int
    true: int

    @classmethod
    def of(cls, found: set[Pair], true: set[Pair]) -> "Score":
        return cls(len(found & true), len(found), len(true))

    @property
    def precision(self) -> float:
        return self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.true, 1)

    def __str__(self) -> str:
        return f"precision {self.precision:.3f} of {self.found:,}, recall {self.recall:.3f} of {self.true:,}"


def link(rows: np.ndarray, weights: Weights | None = None) -> Courses:
    """As the portal would, with no database."""
    return resolve(by_id(rows), matches(rows, np.ones(len(rows), bool), weights))


def pairs_sharing(keys: Mapping[int, Hashable]) -> set[Pair]:
    groups = defaultdict(list)
    for pk, key in sorted(keys.items()):
        groups[key].append(pk)
    return {pair for group in groups.values() for pair in combinations(group, 2)}


def course_pairs(found: Courses) -> set[Pair]:
    return pairs_sharing({one.id: course[0].id for course in found.courses for one in course})


def score_moves(found: Courses, truth: Books) -> Score:
    """Each person's departure with the arrival of the same move."""
    ends = ((d.id, a.id) for course in found.courses for d, a in same_moves(course))
    true = pairs_sharing({pk: (life, truth.journey_of[pk]) for pk, life in truth.life_of.items()})
    return Score.of({(min(pair), max(pair)) for pair in ends}, true)


def report(found: Courses, truth: Books) -> Iterator[str]:
    def between_moves(pairs: Iterable[Pair]) -> set[Pair]:
        return {(a, b) for a, b in pairs if truth.journey_of[a] != truth.journey_of[b]}

    ours, true = course_pairs(found), pairs_sharing(truth.life_of)
    yield f"A departure and its arrival: {score_moves(found, truth)}"
    yield f"Two different moves: {Score.of(between_moves(ours), between_moves(true))}"
    yield f"Any two appearances: {Score.of(ours, true)}"
    links = [(said, truth.life_of[a] == truth.life_of[b]) for (a, b), said in found.probabilities.items()]
    for low, high in pairwise(STEPS):
        if within := [each for each in links if low <= each[0] < high]:
            said, were = map(fmean, zip(*within, strict=True))
            yield f"{len(within):,} links of mean probability {said:.3f}: {were:.3f} right"
