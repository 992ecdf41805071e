"""Moves by year (the paper's Figure 10) and net migration."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean, stdev

from django.utils.translation import gettext as _

from analysis.coverage.states import LABELS, WORST_FIRST, State
from analysis.study.breakdowns import years_read
from analysis.study.charts import Chart, Mark, Series
from analysis.study.subject import AreaStudy, Study, Year
from analysis.study.wording import figure, percent, spans
from analysis.summaries.topics import Topic

MOST_SPANS_NAMED = 6


def yearly_series(study: Study, series: str) -> Series:
    filters = study.moves(series)
    marks = []
    for year in study.years:
        value = study.value(study.by_year.get((series, year)))
        marks.append(_mark(study, filters, year, study.year(series, year), value, value > 0))
    return _with_mean(Series(study.series[series], series, marks))


def net_series(study: Study) -> Series:
    """A year has a net figure only if both directions have one."""
    filters = study.moves("in", "out")
    marks = []
    for year in study.years:
        arrived, left = (study.value(study.by_year.get((series, year))) for series in ("in", "out"))
        covered = min(
            study.year("in", year), study.year("out", year), key=lambda y: WORST_FIRST.index(y.state)
        )
        # With one side missing, a difference would be the other side.
        if WORST_FIRST.index(covered.state) <= WORST_FIRST.index(State.MERGED):
            marks.append(Mark(None, state=covered.state, note=covered.label))
        else:
            marks.append(_mark(study, filters, year, covered, arrived - left, arrived + left > 0))
    return _with_mean(Series(_("Net migration"), "net", marks))


def yearly_charts(study: Study) -> dict[str, Chart]:
    all_series = {name: yearly_series(study, name) for name in study.series} | {"net": net_series(study)}
    top = max(mark.value or 0 for name in ("in", "out") for mark in all_series[name].marks)
    return {
        name: Chart(
            f"years-{name}",
            "years",
            _("%(moves)s by year") % {"moves": series.name},
            _("Year"),
            study.unit,
            [str(year) for year in study.years],
            [series],
            summary=_mean_in_words(series),
            coverage=" ".join([years_in_words(study, series), *_dating(study, name)]),
            top=top if name in ("in", "out") else None,
        )
        for name, series in all_series.items()
    }


def years_in_words(study: Study, series: Series) -> str:
    by_state = defaultdict(list)
    for year, mark in zip(study.years, series.marks, strict=True):
        by_state[mark.state].append(year)
    said = []
    for state in reversed(WORST_FIRST):
        if years := by_state.get(state):
            listed = spans(years)
            if listed.count(",") >= MOST_SPANS_NAMED:
                listed = _("%(number)s years") % {"number": len(years)}
            said.append(f"{LABELS[state]}: {listed}.")
    return " ".join(said)


def _dating(study: Study, series: str) -> Iterator[str]:
    """How sure the years themselves are."""
    if isinstance(study, AreaStudy):
        yield years_read(study, [series])
        return
    if worked_out := study.total(Topic.WORKED_OUT).get((series, "")):
        records = sum(count[0] for (name, _year), count in study.by_year.items() if name == series)
        said = _("For %(percent)s%% of the records, the year is worked out rather than read.")
        yield said % {"percent": percent(worked_out[0], records)}
    if undated := study.total(Topic.STAGE).get((series, "no_year")):
        yield _("Left out for want of a year: %(number)s.") % {"number": figure(undated[0])}


def _mark(study: Study, filters: dict, year: int, covered: Year, value: int, has_records: bool) -> Mark:
    if not has_records and covered.state != State.READ:
        return Mark(None, state=covered.state, note=covered.label)
    url = study.link(filters, year_min=year, year_max=year) if has_records else ""
    return Mark(value, url, covered.state, covered.label)


def _with_mean(series: Series) -> Series:
    whole = [mark.value for mark in series.marks if mark.state == State.READ and mark.value is not None]
    if len(whole) > 1:
        series.mean, series.deviation = fmean(whole), stdev(whole)
    return series


def _mean_in_words(series: Series) -> str:
    if series.mean is None or series.deviation is None:
        return _("Too few years are read in full for a mean.")
    return _("Mean %(mean)s a year, standard deviation %(deviation)s, over %(years)s years.") % {
        "mean": figure(series.mean, 1),
        "deviation": figure(series.deviation, 1),
        "years": sum(mark.state == State.READ for mark in series.marks),
    }
