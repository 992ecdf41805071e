"""Who moves with whom, by year, distance and age."""

from collections import Counter
from itertools import pairwise
from typing import Any

from django.utils.translation import gettext as _

from analysis.study.breakdowns import years_read
from analysis.study.charts import Chart, Mark, Series
from analysis.study.subject import Study
from analysis.summaries.topics import COMPANY_AGES, COMPANY_KM, Topic
from records.filters.lives import COMPANIES

Categories = dict[str, tuple[str, dict[str, Any]]]  # by key: the name and the filters


def household_charts(study: Study) -> dict[str, Chart]:
    by_year: Counter[tuple[str, str]] = Counter()
    for (_series, company, year), count in study.counts.yearly(Topic.COMPANY).items():
        by_year[company, str(year)] += study.value(count)
    by_distance: Counter[tuple[str, str]] = Counter()
    by_age: Counter[tuple[str, str]] = Counter()
    for (_series, key), count in study.total(Topic.COMPANY_BANDS).items():
        company, km, age = key.split(":")
        by_distance[company, km] += study.value(count)
        by_age[company, age] += count[0]
    years: Categories = {str(year): (str(year), {"year_min": year, "year_max": year}) for year in study.years}
    distances: Categories = {
        str(low): (f"{low}–{high}" if high else f"{low}+", {"distance_min": low, "distance_max": high})
        for low, high in pairwise([*COMPANY_KM, None])
    }
    ages: Categories = {
        str(low): (f"{low}–{high - 1}" if high else f"{low}+", {"age_min": low, "age_max": high and high - 1})
        for low, high in pairwise([*COMPANY_AGES, None])
    }
    charts = [
        _shares(
            study, "company-years", "year_shares", _("Who moved together, by year"), _("Year"), years, by_year
        ),
        _shares(
            study,
            "company-distance",
            "shares",
            _("Who moved together, by distance"),
            _("Kilometres"),
            distances,
            by_distance,
        ),
        _shares(
            study.counting("records"),
            "company-age",
            "shares",
            _("Who moved together, by age"),
            _("Age"),
            ages,
            by_age,
        ),
    ]
    charts[0].summary = _("Where a book only counts a family’s members, their relations are not told.")
    charts[2].summary = _("The age is that of the person whom each record names.")
    return {chart.id.replace("-", "_"): chart for chart in charts}


def _shares(
    study: Study, id: str, kind: str, title: str, axis: str, categories: Categories, counts: Counter
) -> Chart:
    """The marks are counts, which the page draws as shares. A category without movers has no shares."""
    moves, zero = study.moves(*study.series), study.zero(*study.series)
    filled = {key for (_company, key), count in counts.items() if count}

    def mark(company: str, key: str) -> Mark:
        value = counts[company, key]
        url = study.link(moves | categories[key][1], company=company) if value else ""
        return Mark(value or (zero if key in filled else None), url)

    series = [
        Series(str(name), str(number), [mark(company, key) for key in categories])
        for number, (company, name) in enumerate(COMPANIES.items())
    ]
    names = [name for name, _filters in categories.values()]
    found = series if filled & categories.keys() else []
    return Chart(
        id, kind, title, axis, study.unit, names, found, coverage=years_read(study, list(study.series))
    )
