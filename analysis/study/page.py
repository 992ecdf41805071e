"""Gathers a study for its page or its report."""

from typing import Any, NamedTuple

import msgspec
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from analysis.coverage.books import State
from analysis.models import ParishArea
from analysis.study import breakdowns, distance, maps
from analysis.study.charts import Chart
from analysis.study.funnel import funnel
from analysis.study.subject import AreaStudy, ParishStudy, Study, query
from analysis.study.wording import figure, spans
from analysis.study.yearly import yearly_charts
from analysis.summaries.topics import Topic
from records.filters.provinces import FINLAND
from records.models import Book


class Headline(NamedTuple):
    label: str
    value: str
    url: str = ""


def gather(study: Study) -> dict[str, Any]:
    charts = {"funnel": funnel(study)}
    context: dict[str, Any] = {"study": study, "charts": charts}
    data = {}
    if study.years:
        charts |= yearly_charts(study)
        context["span"] = spans(study.years)
    if study.by_year:
        charts |= _breakdowns(study)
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
    made_up = is_made_up(study)
    subject = f"{study.name} {context.get('span', '')}"
    return context | {
        "made_up": made_up,
        "data": script_data(study, list(charts.values()), subject, made_up) | {"map": data},
    }


def is_made_up(study: Study) -> bool:
    """Any book may name a place in an area, but a parish's study counts only its own."""
    return Book.objects.filter(
        made_up=True, **study.own_books if isinstance(study, ParishStudy) else {}
    ).exists()


def script_data(study: Study, charts: list[Chart], subject: str, made_up: bool) -> dict[str, Any]:
    """What the scripts in static/analysis read."""
    return {
        "charts": msgspec.to_builtins([chart for chart in charts if chart.series]),
        "id": study.id,
        "linked": study.linked,
        "name": study.name,
        "subject": subject,
        "unit": study.unit,
        "language": get_language(),
        "basemap": static("analysis/basemap.json"),
        "states": {state: str(label) for state, label in study.labels.items()},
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
            "hearsay": _("From other parishes’ books only"),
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
    }


def _headlines(study: Study, charts: dict[str, Chart]) -> list[Headline]:
    found = []
    for name, label in study.series.items():
        values = [mark.value for mark in charts[name].series[0].marks if mark.value is not None]
        found.append(
            Headline(label, figure(sum(values)), study.link(study.moves(name)))
            if values
            else Headline(label, "–")
        )
    net = charts["net"].series[0].marks
    # A total over years that one direction lacks, or has in part, would be the other direction's alone.
    if any(mark.value is not None for mark in net) and isinstance(study, AreaStudy):
        found.append(Headline(_("Net migration"), figure(sum(mark.value or 0 for mark in net), signed=True)))
    elif whole := [mark.value or 0 for mark in net if mark.state == State.READ]:
        label = _("Net migration") if len(whole) == len(net) else _("Net, in years read in full")
        found.append(Headline(label, figure(sum(whole), signed=True)))
    if (km := distance.median_km(study, *study.series)) is not None:
        found.append(Headline(_("Median distance"), f"{figure(km)} km"))
    return found
