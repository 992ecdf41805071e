"""Gathers a study for its page or its report."""

from typing import Any, NamedTuple

from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from analysis.coverage.states import LABELS, WORST_FIRST, State, known
from analysis.models import ParishArea
from analysis.study import agreement, breakdowns, distance, maps, rates
from analysis.study.charts import Chart
from analysis.study.funnel import funnel
from analysis.study.households import household_charts
from analysis.study.returns import returns
from analysis.study.subject import TOWNS, AreaStudy, ParishStudy, Study, View, query
from analysis.study.towns import to_towns
from analysis.study.wording import figure, spans
from analysis.study.yearly import yearly_charts
from analysis.summaries.topics import Topic
from records.filters.provinces import FINLAND
from records.filters.selection import Selection
from records.models import Book
from records.pages.search_form import chips


class Headline(NamedTuple):
    label: str
    value: str
    url: str = ""
    note: str = ""


def gather(study: Study) -> dict[str, Any]:
    charts = {"funnel": funnel(study)}
    context: dict[str, Any] = {"study": study, "charts": charts}
    data = {}
    if study.years:
        charts |= yearly_charts(study)
        context["span"] = spans(study.years)
    if not study.by_year:
        context["why_empty"] = _why_empty(study, has_rows=bool(charts["funnel"].series))
    if study.by_year:
        charts |= _breakdowns(study) | _comparisons(study) | household_charts(study)
        if "lives" in study.view:
            charts["returns"] = returns(study)
        context["headlines"] = _headlines(study, charts)
        context["basis"] = breakdowns.years_read(study, list(study.series))
        context["map_from"], context["map_to"] = maps.map_years(study)
        if isinstance(study, ParishStudy):
            data = maps.parish_map(study)
            context["map_tables"] = [maps.parish_map_table(study, data)]
            context["map_coverage"] = breakdowns.coverage(study, study.total(Topic.PLACE), list(study.series))
        elif isinstance(study, AreaStudy):
            if study.id == FINLAND:
                charts |= {
                    f"busiest_{side}": breakdowns.busiest_places(study, side) for side in ("in", "out")
                }
            charts["matrix"] = maps.matrix(study)
            data = _area_map(study, context)
        data |= {"first": study.years[0], "last": study.years[-1], "zoom": study.view.get("zoom", "near")}
        data["view"] = study.view.get("map_view")
        sources = "; ".join(["Natural Earth", *context.get("boundary_sources", [])])
        data["source"] = _("Map: %(sources)s.") % {"sources": sources}
    made_up = is_made_up(study)
    return context | {
        "made_up": made_up,
        "filters": filters_in_words(study),
        "data": script_data(study, list(charts.values()), study.name, made_up) | {"map": data},
    }


def filters_in_words(study: Study) -> list[str]:
    """Everything but the years that makes the figures differ from those of the whole place."""
    named = [(str(study.selection.form["q"].label), study.narrowing["q"])] if "q" in study.narrowing else []
    named += [(chip.label, chip.value) for chip in chips(Selection(study.narrowing))]
    if not study.joined:
        named.append((str(View.base_fields["towns"].label), str(TOWNS["apart"])))
    return [f"{label}: {value}" if value else label for label, value in named]


def _why_empty(study: Study, has_rows: bool) -> str:
    states = {year.state for years in study.coverage.values() for year in years.values()}
    if has_rows:
        return _("These records lack a year, a direction or a place. The steps below say which.")
    if not study.years_with_books:
        return _("No book from here has been read yet, or its entries are too recent to be public.")
    if not study.years:
        said = _("No book covers these years. The books from here cover %(years)s.")
        return said % {"years": spans(study.years_with_books)}
    if states <= {State.NO_BOOK, State.UNREAD}:
        return _("The books of these years have not been read yet.")
    return _("No record matches. Try more years, or no name.")


def is_made_up(study: Study) -> bool:
    """Any book may name a place in an area, but a parish's study counts only its own."""
    return Book.objects.filter(
        made_up=True, **study.own_books if isinstance(study, ParishStudy) else {}
    ).exists()


def script_data(study: Study, charts: list[Chart], name: str, made_up: bool) -> dict[str, Any]:
    """What the scripts in static/analysis read."""
    return {
        "charts": [chart for chart in charts if chart.series],
        "id": study.id,
        "linked": study.linked,
        "name": name,
        "span": spans(study.years),
        "filters": filters_in_words(study),
        "unit": study.unit,
        "language": get_language(),
        "basemap": static("analysis/basemap.json"),
        "states": {state: str(label) for state, label in LABELS.items()},
        "credit": _("Muutto, with made-up books") if made_up else _("Muutto, from church migration books"),
        "words": {
            "in": _("Arrivals"),
            "out": _("Departures"),
            "net": _("Net migration"),
            "mean": _("Mean ± s.d."),
            "play": _("Play"),
            "pause": _("Pause"),
            "beyond": _("Beyond the map"),
            "symbolic": _("The point only marks the country."),
            "ownBooks": _("Own books read"),
            "noFigure": _("No figure"),
            "nothing": _("No moves with a known place"),
            "from": _("From"),
            "to": _("To"),
        },
    }


def narrowed_to(study: AreaStudy, first: int, last: int) -> AreaStudy:
    """The same study for the slider's years."""
    view = {name: study.view[name] for name in ("measure", "towns") if name in study.view}
    parameters = study.narrowing | view | {"year_min": first, "year_max": last}
    return AreaStudy(study.id, parameters, study.visitor, study.places)


def _area_map(study: AreaStudy, context: dict[str, Any]) -> dict[str, Any]:
    first, last = maps.map_years(study)
    part = study if (first, last) == (study.years[0], study.years[-1]) else narrowed_to(study, first, last)
    frame = maps.area_map(part)
    context["map_tables"] = maps.area_map_tables(part, frame)
    context["map_coverage"] = frame["coverage"]
    sources = set(ParishArea.objects.values_list("source", flat=True).distinct())
    context["boundary_sources"] = sorted(sources - {""})
    kept = study.narrowing | {name: study.view.get(name) for name in ("measure", "towns")}
    return {
        "frame": frame,
        "frames": f"{reverse('area-map', args=[study.id])}?{query(kept)}",
        "outlines": reverse("area-outlines"),
        "inside": sorted(study.inside),
    }


def _breakdowns(study: Study) -> dict[str, Chart]:
    bands = distance.distances(study)
    origins, destinations = breakdowns.top_places(study, "in"), breakdowns.top_places(study, "out")
    origins.top = destinations.top = max(
        (series.marks[0].value or 0 for series in origins.series + destinations.series), default=0
    )
    return {
        "origins": origins,
        "destinations": destinations,
        "distance": bands,
        "decay": distance.decay(bands),
        "kinds": breakdowns.kinds_of_place(study),
        "months": breakdowns.months(study),
        "sexes": breakdowns.sexes(study),
        "ages": breakdowns.ages(study),
        "standings": breakdowns.standings(study),
        "towns": to_towns(study),
    }


def _comparisons(study: Study) -> dict[str, Chart]:
    """The charts that set the books against populations or against each other, where there are any."""
    found: dict[str, Chart | None] = {}
    if isinstance(study, AreaStudy):
        found = {"rates": rates.area_rates(study), "coverage": rates.area_shares(study)}
        found["agreement"] = agreement.area_agreement(study)
    elif isinstance(study, ParishStudy):
        found = {"rates": rates.parish_rates(study)}
        found["agreement"] = None if study.narrowing else agreement.parish_agreement(study)
    return {name: chart for name, chart in found.items() if chart and chart.series}


def _headlines(study: Study, charts: dict[str, Chart]) -> list[Headline]:
    found = []
    for name, label in study.series.items():
        marks = charts[name].series[0].marks
        values = [mark.value for mark in marks if mark.value is not None]
        state = max((State(mark.state) for mark in marks), key=WORST_FIRST.index)
        if any(mark.state != State.READ for mark in marks) and state == State.READ:
            state = State.PARTIAL
        note = "" if state == State.READ else str(LABELS[state])
        total = known(round(sum(values)), state)
        url = study.link(study.moves(name)) if total else ""
        found.append(Headline(label, "–" if total is None else figure(total), url, note))
    net = charts["net"].series[0].marks
    # A total over years that one direction lacks, or has in part, would be the other direction's alone.
    if any(mark.value is not None for mark in net) and isinstance(study, AreaStudy):
        note = "" if all(mark.state == State.READ for mark in net) else str(LABELS[State.PARTIAL])
        gain = sum(mark.value or 0 for mark in net)
        found.append(Headline(_("Net migration"), figure(gain, signed=True), note=note))
    elif whole := [mark.value or 0 for mark in net if mark.state == State.READ]:
        label = _("Net migration") if len(whole) == len(net) else _("Net, in years read in full")
        found.append(Headline(label, figure(sum(whole), signed=True)))
    if (km := distance.median_km(study, *study.series)) is not None:
        found.append(Headline(_("Median distance"), f"{figure(km)} km"))
    return found
