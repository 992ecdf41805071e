"""Moves for each 1,000 inhabitants, and how much of an area the books cover."""

import numpy as np
from django.utils.translation import gettext as _

from analysis.coverage.parishes import DIRECTIONS
from analysis.coverage.states import State
from analysis.coverage.table import READ
from analysis.populations.table import PER
from analysis.study.charts import Chart, Mark, Series
from analysis.study.subject import AreaStudy, ParishStudy, Study
from analysis.study.wording import figure
from records.filters.records import DIRECTIONS as DIRECTION_NAMES

DECIMALS = 3


def parish_rates(study: ParishStudy) -> Chart | None:
    """Only a year that is read in full, and has a population, has a rate."""
    (people,) = study.populations.during([study.id], study.years, study.measure)

    def mark(direction: str, year: int, population: float) -> Mark:
        covered, moved = study.year(direction, year), study.value(study.by_year.get((direction, year)))
        if covered.state != State.READ:
            return Mark(None, state=covered.state, note=covered.label)
        if np.isnan(population):
            return Mark(None, note=_("No population"))
        url = study.link(study.moves(direction), year_min=year, year_max=year) if moved else ""
        return _rate(moved, population, url)

    marks = {way: [mark(way, *each) for each in zip(study.years, people, strict=True)] for way in DIRECTIONS}
    return _rates_chart(study, marks, [study.id], "")


def area_rates(study: AreaStudy) -> Chart | None:
    """The entries of the parishes that are read in full, over the people of those same parishes."""
    if study.narrowing:
        return None
    inside = study.covered.inside(study.id)
    parishes = [parish for parish, wanted in zip(study.books.parishes, inside, strict=True) if wanted]
    people = study.populations.during(parishes, study.years, study.measure)
    states, counts = (study.covered.table[name][inside] for name in ("state", study.measure))
    marks = {}
    for side, direction in enumerate(DIRECTIONS):
        pooled = (states[:, side] == READ) & ~np.isnan(people)
        sums = (np.where(pooled, each, 0).sum(axis=0) for each in (counts[:, side], people))
        marks[direction] = [
            _rate(moved, population) if population else Mark(None)
            for moved, population in zip(*sums, strict=True)
        ]
    said = _("Arrivals and departures in the parishes that are read in full, over their own people.")
    return _rates_chart(study, marks, parishes, said)


def _rate(moved: int, population: float, url: str = "") -> Mark:
    note = _("Population %(number)s") % {"number": figure(population)}
    return Mark(round(float(PER * moved / population), DECIMALS), url, State.READ, note)


def _rates_chart(study: Study, marks: dict[str, list[Mark]], parishes: list[str], said: str) -> Chart | None:
    if all(mark.value is None for each in marks.values() for mark in each):
        return None
    units = {"males": _("%(unit)s for each 1,000 males"), "females": _("%(unit)s for each 1,000 females")}
    caution = _(
        "Populations are estimates for civil municipalities, whose borders may differ from a parish’s."
    )
    sources = _("Populations: %(sources)s.") % {"sources": "; ".join(study.populations.sources(parishes))}
    return Chart(
        "rates",
        "lines",
        _("Moves for each 1,000 inhabitants"),
        _("Year"),
        units.get(study.measure, _("%(unit)s for each 1,000 inhabitants")) % {"unit": study.unit},
        [str(year) for year in study.years],
        [Series(str(DIRECTION_NAMES[direction]), direction, each) for direction, each in marks.items()],
        summary=f"{said} {caution}".strip(),
        coverage=" ".join(
            [_("A year that is not read in full, or has no population, has no rate."), sources]
        ),
        source=sources,
    )


def area_shares(study: AreaStudy) -> Chart:
    """How much of the area's own books has been read, year by year."""
    years = {direction: study.covered.by_year(study.id, direction) for direction in DIRECTIONS}
    of_people = all(year.of_people for each in years.values() for year in each.values())
    series = [
        Series(
            str(DIRECTION_NAMES[direction]),
            direction,
            [
                Mark(
                    round(100 * one.share, DECIMALS) or None, "", one.state, study.year(direction, year).label
                )
                for year, one in each.items()
            ],
        )
        for direction, each in years.items()
    ]
    return Chart(
        "coverage",
        "lines",
        _("How much the books cover"),
        _("Year"),
        _("Per cent of the population") if of_people else _("Per cent of the parishes"),
        [str(year) for year in study.years],
        series if any(mark.value for one in series for mark in one.marks) else [],
        summary=_("A count can rise only because more books were read. Compare it with this."),
        coverage=_("A parish that is partly read counts in part."),
    )
