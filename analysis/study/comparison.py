"""Several parishes side by side."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from analysis.study.charts import Chart, Series
from analysis.study.distance import median_km
from analysis.study.subject import ParishStudy, Study
from analysis.study.yearly import net_series, yearly_series, years_in_words

MOST_COMPARED = 6  # as many as can be told apart without seeing colour


class Compared(NamedTuple):
    study: ParishStudy
    arrivals: Series
    departures: Series
    net: Series
    median_km: int | None


def compare(studies: Sequence[ParishStudy]) -> tuple[list[Compared], list[Chart]]:
    covered = [year for study in studies for year in study.years]
    if not covered:
        return [], []
    years = range(min(covered), max(covered) + 1)
    for study in studies:
        study.years = years
    rows = [
        Compared(s, yearly_series(s, "in"), yearly_series(s, "out"), net_series(s), median_km(s, *s.series))
        for s in studies
    ]

    def chart(pick: Callable[[Compared], Series]) -> Chart:
        first: Study = rows[0].study
        return Chart(
            f"years-{pick(rows[0]).role}",
            "lines",
            _("%(moves)s by year") % {"moves": pick(rows[0]).name},
            _("Year"),
            first.unit,
            [str(year) for year in years],
            [Series(row.study.name, str(number), pick(row).marks) for number, row in enumerate(rows)],
            summary=_("A hollow point is a year that is partly read or looks merged."),
            coverage=" ".join(f"{row.study.name} – {years_in_words(row.study, pick(row))}" for row in rows),
        )

    return rows, [
        chart(lambda row: row.arrivals),
        chart(lambda row: row.departures),
        chart(lambda row: row.net),
    ]
