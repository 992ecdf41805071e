"""The moves of all the years together: where to, when in the year, and who."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from django.utils.dates import MONTHS_3
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from analysis.coverage.states import State
from analysis.study.charts import Chart, Mark, Series
from analysis.study.subject import BETWEEN_PARISHES, AreaStudy, Study
from analysis.study.wording import figure, percent
from analysis.summaries.moves import AGE_BAND, OLDEST_BAND
from analysis.summaries.topics import Count, Topic, added
from records.domain.occupations.standings import OTHER
from records.filters.moves import MOVERS, PLACE_KINDS
from records.filters.occupations import STANDINGS
from records.filters.provinces import FINLAND

TOP_PLACES = 12
UNEVEN_SHARE = 0.05  # a greater difference in what is known would distort a comparison of series


class Category(NamedTuple):
    name: str
    keys: Iterable[str]
    filters: dict[str, Any]


def breakdown(study: Study, topic: Topic, categories: list[Category]) -> list[Series]:
    counts = study.total(topic)
    found = []
    for name in study.series:
        marks, nothing = [], Mark(study.zero(name))
        for category in categories:
            value = sum(study.value(counts.get((name, key))) for key in category.keys)
            marks.append(Mark(value, study.link(study.moves(name) | category.filters)) if value else nothing)
        # A direction of which the books say nothing is left out, not drawn as zeros.
        if any(mark.value for mark in marks):
            found.append(Series(study.series[name], name, marks))
    return found


def chart(study: Study, topic: Topic, kind: str, title: str, axis: str, categories: list[Category]) -> Chart:
    names = [category.name for category in categories]
    made = Chart(str(topic), kind, title, axis, study.unit, names, breakdown(study, topic, categories))
    made.coverage = coverage(study, study.total(topic), list(study.series))
    return made


def coverage(study: Study, counts: Mapping[tuple[str, str], Count], series: list[str]) -> str:
    part = {name: sum(count[0] for (one, _key), count in counts.items() if one == name) for name in series}
    whole = {
        name: sum(count[0] for (one, _year), count in study.by_year.items() if one == name) for name in series
    }
    known, total = sum(part.values()), sum(whole.values())
    said = [
        _("Known for %(part)s of %(whole)s records (%(percent)s%%).")
        % {"part": figure(known), "whole": figure(total), "percent": percent(known, total)}
    ]
    shares = {name: part[name] / whole[name] for name in series if whole[name]}
    if shares and max(shares.values()) - min(shares.values()) > UNEVEN_SHARE:
        said += [f"{study.series[name]}: {percent(share, 1)}%." for name, share in shares.items()]
    return " ".join([*said, years_read(study, series)])


def years_read(study: Study, series: list[str]) -> str:
    if isinstance(study, AreaStudy):
        counts = dict(zip(("read", "total"), study.parishes_read, strict=True))
        return _("Books of %(read)s of %(total)s parishes") % counts + "."
    whole = sum(all(study.year(name, year).state == State.READ for name in series) for year in study.years)
    return _("%(read)s of %(total)s years read in full.") % {"read": whole, "total": len(study.years)}


def top_places(study: Study, series: str) -> Chart:
    """The other ends of the arrivals or the departures."""
    if study.id == FINLAND and isinstance(study, AreaStudy):
        title = _("Main origins abroad") if series == "in" else _("Main destinations abroad")
    else:
        title = _("Main origins") if series == "in" else _("Main destinations")
    made = _ranking(
        study, Topic.PLACE, series, title, lambda ids: study.moves(series) | study.other_end(series, ids)
    )
    made.coverage = coverage(study, study.total(Topic.PLACE), [series])
    return made


def busiest_places(study: AreaStudy, side: str) -> Chart:
    """Where most of the country's moves end (`in`) or start (`out`)."""
    title, end = (_("Main destinations"), "destination") if side == "in" else (_("Main origins"), "origin")
    made = _ranking(study, Topic.END, side, title, lambda ids: BETWEEN_PARISHES | {end: ids})
    for series in made.series:
        series.name = _("Arrivals") if side == "in" else _("Departures")
    made.coverage = years_read(study, list(study.series))
    return made


def _ranking(
    study: Study, topic: Topic, series: str, title: str, filters: Callable[[list[str]], dict]
) -> Chart:
    sizes: Counter[str] = Counter()
    for (name, place), count in study.total(topic).items():
        if name == series and study.value(count):
            sizes[study.shown.id(place)] += study.value(count)
    largest = sorted(sizes, key=lambda place: (-sizes[place], place))[:TOP_PLACES]
    marks = [Mark(sizes[place], study.link(filters(study.shown.members(place)))) for place in largest]
    found = [Series(study.series[series], series, marks)] if marks else []
    made = Chart(
        f"{topic}-{series}",
        "rows",
        title,
        _("Place"),
        study.unit,
        list(map(study.shown.name, largest)),
        found,
    )
    if len(sizes) > TOP_PLACES:
        made.summary = _("%(shown)s of %(total)s places, with %(percent)s%% of these moves.") % {
            "shown": len(largest),
            "total": len(sizes),
            "percent": percent(sum(sizes[place] for place in largest), sizes.total()),
        }
    return made


def kinds_of_place(study: Study) -> Chart:
    of_area = isinstance(study, AreaStudy)
    name = "destination_kind" if of_area else "place_kind"
    categories = [Category(str(label), [kind], {name: kind}) for kind, label in PLACE_KINDS.items()]
    made = chart(
        study, Topic.KIND, "rows", _("Countryside, towns and abroad"), _("Kind of place"), categories
    )
    made.summary = _("Where the moves end.") if of_area else _("The other end of each move.")
    made.summary += " " + _("A bare name such as Kuopio may mean the town or its rural parish.")
    return made


def months(study: Study) -> Chart:
    categories = [
        Category(capfirst(str(MONTHS_3[month])), [str(month)], {"month": month}) for month in MONTHS_3
    ]
    made = chart(study, Topic.MONTH, "columns", _("Month of moving"), _("Month"), categories)
    made.summary = _("When the parish entered the move. Dates of certificates are not used.")
    return made


def ages(study: Study) -> Chart:
    categories = [
        Category(f"{age}–{age + AGE_BAND - 1}", [str(age)], {"age_min": age, "age_max": age + AGE_BAND - 1})
        for age in range(0, OLDEST_BAND, AGE_BAND)
    ] + [Category(f"{OLDEST_BAND}+", [str(OLDEST_BAND)], {"age_min": OLDEST_BAND})]
    made = chart(_in_records(study), Topic.AGE, "columns", _("Age at moving"), _("Age"), categories)
    made.summary = _("Of the person that each record names, not of those who moved with them.")
    return made


def standings(study: Study) -> Chart:
    sizes: Counter[str] = Counter()
    for (_series, standing), count in study.total(Topic.STANDING).items():
        sizes[standing] += count[0]
    order = sorted(sizes, key=lambda standing: (standing == OTHER, -sizes[standing], standing))
    categories = [
        Category(str(STANDINGS[standing]), [standing], {"standing": standing}) for standing in order
    ]
    made = chart(_in_records(study), Topic.STANDING, "rows", _("Occupation"), _("Standing"), categories)
    made.summary = _("Grouped from the titles as written. A farmer’s son counts as a farmer.")
    return made


def sexes(study: Study) -> Chart:
    by_series = defaultdict(list)
    for (name, _year), count in study.by_year.items():
        by_series[name].append(count)
    found = []
    for name in filter(by_series.__contains__, study.series):
        _records, persons, males, females = added(by_series[name])
        values = {"male": males, "female": females, "unknown": persons - males - females}
        marks = [
            Mark(
                values[sex] or study.zero(name),
                study.link(study.moves(name), movers=sex) if values[sex] else "",
            )
            for sex in MOVERS
        ]
        found.append(Series(study.series[name], name, marks))
    _records, persons, males, females = added(study.by_year.values())
    made = Chart("sex", "rows", _("Sex"), _("Sex"), _("Persons"), list(map(str, MOVERS.values())), found)
    if males:
        made.summary = _("%(ratio)s females for every 100 males.") % {"ratio": figure(100 * females / males)}
    made.coverage = "{} {}".format(
        _("Known for %(percent)s%% of the persons.") % {"percent": percent(males + females, persons)},
        years_read(study, list(study.series)),
    )
    return made


def _in_records(study: Study) -> Study:
    """A row gives the age and title of the person it names, not of a whole household."""
    return study.counting("records")
