"""The coverage of a province or the country, from the states of its parishes."""

from functools import cache
from typing import NamedTuple

import numpy as np

from analysis.coverage.parishes import IN, OUT
from analysis.coverage.states import WORST_FIRST, State
from analysis.coverage.table import FIRST_WITH_FIGURE, PARTIAL, READ, Coverage, route_states
from analysis.places import Places
from analysis.populations.table import Populations
from records.domain import gazetteer

WELL_COVERED = 0.95  # of an area's people, whose parishes must be read in full for the area to be
MOSTLY_KNOWN = 0.5  # of an area's parishes, which must have a population for a share to be one of people
SIDES = {"in": [IN], "out": [OUT], "within": [IN, OUT]}  # the books that hold a series


class AreaYear(NamedTuple):
    state: State
    parishes: int  # with entries
    total: int
    share: float  # of the people, or else of the parishes; a partly read parish counts in part
    of_people: bool


class AreaCoverage:
    """A parish weighs its population, or the usual one if it has none, and nothing before it was founded."""

    def __init__(self, coverage: Coverage, years: range, places: Places, populations: Populations) -> None:
        self.years, self.table = years, coverage.during(years)
        own = [places[parish] for parish in coverage.parishes]
        self.inside = cache(lambda area: np.array([place.lies_in(area) for place in own], bool))
        self.route_states = route_states(self.table)
        people = populations.nearest(coverage.parishes, years)
        self._counted = ~np.isnan(people)
        founded = np.array([_founded(parish) for parish in coverage.parishes])
        self._exists = self._counted | self.table["state"].any(axis=1) | (founded[:, None] <= np.array(years))
        usual = np.nanmedian(people) if self._counted.any() else 1
        self._weights = np.where(self._counted, people, usual) * self._exists
        self.states, self.by_year = cache(self._states), cache(self._by_year)

    def _states(self, area: str, series: str) -> np.ndarray:
        """The code of each year's state."""
        inside, sides = self.inside(area), SIDES[series]
        best = self.table["state"][inside][:, sides].max(axis=(0, 1), initial=0)
        in_full = self._weighed(inside, self.route_states[inside][:, sides].max(axis=1) == READ)
        return np.where(in_full >= WELL_COVERED, READ, np.where(best >= FIRST_WITH_FIGURE, PARTIAL, best))

    def _by_year(self, area: str, series: str) -> dict[int, AreaYear]:
        inside, sides = self.inside(area), SIDES[series]
        states, shares = (self.table[name][inside][:, sides].max(axis=1) for name in ("state", "share"))
        existing = self._exists[inside].sum(axis=0)
        columns = (
            [WORST_FIRST[code] for code in self.states(area, series)],
            (states >= FIRST_WITH_FIGURE).sum(axis=0).tolist(),
            existing.tolist(),
            self._weighed(inside, shares / 100).tolist(),
            (self._counted[inside].sum(axis=0) > MOSTLY_KNOWN * existing).tolist(),
        )
        return {year: AreaYear(*values) for year, *values in zip(self.years, *columns, strict=True)}

    def _weighed(self, inside: np.ndarray, values: np.ndarray) -> np.ndarray:
        weights = self._weights[inside]
        return (weights * values).sum(axis=0) / np.maximum(weights.sum(axis=0), 1)

    def parishes_read(self, area: str) -> tuple[int, int]:
        """How many have entries of any of the years, and of how many."""
        inside = self.inside(area)
        read = (self.table["state"][inside] >= FIRST_WITH_FIGURE).any(axis=(1, 2))
        return int(read.sum()), int(self._exists[inside].any(axis=1).sum() if self.years else inside.sum())


def _founded(parish: str) -> int:
    """The gazetteer has the years of municipalities, which tell of the parish only if it was split off."""
    place = gazetteer.load().places.get(parish)
    return place.founded if place and place.founded and place.split_from else 0
