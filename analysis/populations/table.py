"""The stored populations as arrays by parish and year. Where there is none, the value is NaN."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, Max, Sum

from analysis.models import Population

PER = 1000  # inhabitants, in a rate
COLUMNS = ("persons", "males", "females")


class Populations:
    def __init__(self) -> None:
        stamp = Population.objects.aggregate(Count("pk"), Max("pk"), Sum("persons"))
        self._stored, self._sources = _load(tuple(stamp.values()))
        self.years = sorted({int(year) for rows in self._stored.values() for year in rows[0, [0, -1]]})

    def during(self, parishes: Sequence[str], years: range, measure: str = "persons") -> np.ndarray:
        """Records are set against all the inhabitants."""
        found = np.full((len(parishes), len(years)), np.nan)
        row = 1 + COLUMNS.index(measure if measure in COLUMNS else "persons")
        for at, parish in enumerate(parishes):
            if (stored := self._stored.get(parish)) is not None:
                wanted = (stored[0] >= years.start) & (stored[0] < years.stop)
                found[at, stored[0, wanted].astype(int) - years.start] = stored[row, wanted]
        found[found == 0] = np.nan
        return found

    def nearest(self, parishes: Sequence[str], years: range) -> np.ndarray:
        """For weights, never for rates: fills the years between two counts, and those beyond the table."""
        found = np.full((len(parishes), len(years)), np.nan)
        if self.years:
            within = np.clip(np.array(years), self.years[0], self.years[-1])
            for at, parish in enumerate(parishes):
                if (stored := self._stored.get(parish)) is not None:
                    found[at] = np.interp(within, stored[0], stored[1], left=np.nan, right=np.nan)
        return found

    def sources(self, parishes: Sequence[str]) -> list[str]:
        return sorted({source for parish in parishes for source in self._sources.get(parish, ())})


@lru_cache(maxsize=1)  # until a table is added, whose rows have new ids
def _load(_stamp: tuple[int | None, ...]) -> tuple[dict[str, np.ndarray], dict[str, list[str]]]:
    arrays = {f"all_{name}": ArrayAgg(name, order_by="year") for name in ("year", *COLUMNS)}
    rows = list(
        Population.objects.values_list("parish").annotate(sources=ArrayAgg("source", distinct=True), **arrays)
    )
    return (
        {parish: np.array(columns, float) for parish, _sources, *columns in rows},
        {parish: sources for parish, sources, *_columns in rows},
    )
