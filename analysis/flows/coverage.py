"""The coverage of a selection: of each parish and year, and of each route."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa

from analysis.coverage.areas import AreaCoverage
from analysis.coverage.parishes import DIRECTIONS, IN, OUT, YEARS
from analysis.coverage.states import WORST_FIRST
from analysis.coverage.table import (
    FIRST_WITH_FIGURE,
    PARTIAL,
    READ,
    Coverage,
    over_years,
    route_states,
    shown_states,
)
from analysis.flows.routes import selected_parishes
from analysis.flows.sources import window
from analysis.places import Places, Shown
from analysis.populations.table import PER, Populations
from analysis.summaries.moves import NO_YEAR, UNBOUNDED
from analysis.summaries.topics import MEASURES
from records.filters.provinces import FINLAND
from records.filters.selection import Selection

STATE_NAMES = [str(state) for state in WORST_FIRST]


class SelectedCoverage:
    """Of the books that the filters `parish`, `province` and `direction` keep, in the years asked for."""

    def __init__(self, selection: Selection, places: Places) -> None:
        self.selection, self.places = selection, places
        self._coverage = Coverage(selected_parishes(selection.values, places), selection.visitor)
        self.parishes = self._coverage.parishes
        wanted = selection.values.get("direction")
        self.sides = [side for side, direction in enumerate(DIRECTIONS) if wanted in (None, direction)]

    @cached_property
    def years(self) -> range:
        """Those asked for, or else from the first to the last that a book covers."""
        asked, covered = window(self.selection), self._coverage.years_with_books()
        first = asked.first if asked.first > NO_YEAR + 1 else min(covered, default=UNBOUNDED)
        stop = 1 + (asked.last if asked.last < UNBOUNDED else max(covered, default=NO_YEAR))
        return asked.within(range(max(first, YEARS.start), min(stop, YEARS.stop)))

    @cached_property
    def table(self) -> np.ndarray:
        """By parish, direction and year, with one more row, of no books, for every other place."""
        table = self._coverage.during(self.years)
        table[:, [side for side in (IN, OUT) if side not in self.sides]] = 0
        return np.concatenate([table, np.zeros((1, *table.shape[1:]), table.dtype)])

    def rows_of(self, place_ids: Sequence[str]) -> np.ndarray:
        return np.array([self._coverage.index.get(place, len(self.parishes)) for place in place_ids], int)

    def by_parish(self) -> pa.Table:
        """A row for each parish, year and direction. A gap has no counts."""
        populations = Populations().during(self.parishes, self.years)
        listed = [
            at
            for at, parish in enumerate(self.parishes)
            if self.places[parish].lies_in(FINLAND) or self.table["state"][at].any()
        ]
        axes = (np.array(axis, int) for axis in (listed, range(len(self.years)), self.sides))
        parish, year, side = (axis.ravel() for axis in np.meshgrid(*axes, indexing="ij"))
        cells, people = self.table[parish, side, year], populations[parish, year]
        gap = (cells["records"] == 0) & (cells["state"] != READ)
        rate = np.where(cells["state"] == READ, PER * cells["persons"] / people, np.nan)
        return pa.table(
            {
                "parish": pa.array(self.parishes, pa.string()).take(parish),
                "year": year + self.years.start,
                "direction": pa.array(DIRECTIONS).take(side),
                "state": pa.array(STATE_NAMES).take(cells["state"]),
                **{name: pa.array(cells[name], mask=gap) for name in (*MEASURES, "usable")},
                "rank": pa.array(cells["rank"], mask=cells["rank"] == 0),
                "population": pa.array(people, from_pandas=True).cast(pa.int64()),
                "per_1000": pa.array(rate.round(3), from_pandas=True),
            }
        )

    def by_year(self) -> dict[tuple[int, str], str]:
        """The years that one parish, one province or the country has books of, by year and direction."""
        values = self.selection.values
        if len(values.get("parish", [])) == 1:
            codes = self.table["state"][0]
            states = {side: [WORST_FIRST[code] for code in codes[side]] for side in self.sides}
        elif "parish" in values:
            return {}
        else:
            area = AreaCoverage(self._coverage, self.years, self.places, Populations())
            years = {
                side: area.by_year(values.get("province", FINLAND), DIRECTIONS[side]) for side in self.sides
            }
            states = {side: [year.state for year in each.values()] for side, each in years.items()}
        return {
            (year, DIRECTIONS[side]): str(state)
            for side, each in states.items()
            for year, state in zip(self.years, each, strict=True)
            if state != WORST_FIRST[0]
        }

    def of_route_years(self, origins: np.ndarray, destinations: np.ndarray, years: np.ndarray) -> np.ndarray:
        """The state of the book that each is counted from. The ends are given as by `rows_of`."""
        if not self.years:
            return np.full(len(years), PARTIAL, np.uint8)
        at = np.clip(years - self.years.start, 0, len(self.years) - 1)
        ranks, states = self.table["rank"], self.table["state"]
        by_origin = ranks[origins, OUT, at] >= ranks[destinations, IN, at]
        state = np.where(by_origin, states[origins, OUT, at], states[destinations, IN, at])
        # These routes have records, so whatever the books' states say, something was read.
        accounted = (state >= FIRST_WITH_FIGURE) & (at == years - self.years.start)
        return np.where(accounted, state, PARTIAL).astype(np.uint8)

    def of_routes(self, ends: Sequence[tuple[str, str]], shown: Shown) -> list[tuple[str, int]]:
        """Each route's state over all the years, and in how many of them a book of either end has entries."""
        ids = sorted({end for route in ends for end in route})
        index, states = {place: at for at, place in enumerate(ids)}, self.of_places(ids, shown)
        origins, destinations = (np.array([index[route[end]] for route in ends], int) for end in (0, 1))
        yearly = np.maximum(states[origins, OUT], states[destinations, IN])
        whole = np.maximum(over_years(yearly), PARTIAL)
        years = (yearly >= FIRST_WITH_FIGURE).sum(axis=1)
        return [(str(WORST_FIRST[code]), n) for code, n in zip(whole.tolist(), years.tolist(), strict=True)]

    def of_places(self, shown_ids: Sequence[str], shown: Shown) -> np.ndarray:
        return shown_states(route_states(self.table), self._coverage.index, shown_ids, shown)
