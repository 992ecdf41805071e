"""Synthetic books: which parish has how many records, of which years."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from records.domain import gazetteer
from records.domain.gazetteer import Place

FULL_SIZE = 6_200_000
BOOKS = 2_781  # as in the real catalogue, whose 468 parishes have a log-normal number of images
PARISH_SIZE_SIGMA = 0.95
RECORDS_AN_OPENING = 31
FIRST_YEAR, LAST_YEAR = 1800, 1932  # the last few are under embargo


@dataclass(frozen=True)
class Plan:
    parish: Place
    first_year: int
    last_year: int
    size: int


def plan_books(records: int, rng: np.random.Generator) -> list[Plan]:
    """A parish's books follow one another, as when an operator adds a folder: the harder order to page."""
    parishes = [place for place in gazetteer.load() if place.has_books]
    sizes = np.exp(
        [NormalDist(0, PARISH_SIZE_SIGMA).inv_cdf((n + 0.5) / len(parishes)) for n in range(len(parishes))]
    )
    sizes = rng.permutation(sizes / sizes.sum())
    ends = np.round(np.cumsum(sizes) * records).astype(int)
    plans = []
    for parish, share, size in zip(parishes, sizes, np.diff(ends, prepend=0), strict=True):
        count = max(1, round(share * BOOKS * min(1, 3 * records / FULL_SIZE)))
        start, end = rng.integers(FIRST_YEAR, 1860), rng.integers(1900, LAST_YEAR + 1)
        # Later years have more moves, so later books span fewer years.
        years = np.round(start + (end - start) * np.sqrt(np.linspace(0, 1, count + 1))).astype(int)
        parts = np.diff(np.round(np.linspace(0, size, count + 1))).astype(int)
        plans += [
            Plan(parish, int(years[n]), int(years[n + 1]), int(parts[n])) for n in range(count) if parts[n]
        ]
    return plans
