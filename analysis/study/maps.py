"""What the maps show, and the province-to-province matrix."""

from collections import defaultdict
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from analysis.coverage.parishes import IN, OUT
from analysis.coverage.states import LABELS, WITH_ENTRIES, WORST_FIRST, State, known, seen
from analysis.coverage.table import over_years
from analysis.places import Shown
from analysis.study.breakdowns import years_read
from analysis.study.charts import Chart, Mark, Series
from analysis.study.subject import BETWEEN_PARISHES, ONCE, AreaStudy, ParishStudy, Study, query
from analysis.summaries.routes import Route, largest_routes
from analysis.summaries.topics import Topic
from records.filters.provinces import ABROAD, AREAS, FINLAND

CORRIDORS = 25
SHORT_NAMES = {
    "uusimaa": pgettext_lazy("province", "Uusimaa"),
    "turku-pori": pgettext_lazy("province", "Turku & Pori"),
    "hame": pgettext_lazy("province", "Häme"),
    "viipuri": pgettext_lazy("province", "Viipuri"),
    "mikkeli": pgettext_lazy("province", "Mikkeli"),
    "kuopio": pgettext_lazy("province", "Kuopio"),
    "vaasa": pgettext_lazy("province", "Vaasa"),
    "oulu": pgettext_lazy("province", "Oulu"),
    ABROAD: AREAS[ABROAD],
}


def map_years(study: Study) -> tuple[int, int]:
    """The slider's span, inside the study's."""
    first, last = study.years[0], study.years[-1]
    start = min(max(study.view.get("map_from", first), first), last)
    return start, min(max(study.view.get("map_to", last), start), last)


def spot(shown: Shown, place_id: str) -> dict[str, Any]:
    place = shown.places[place_id]
    return {
        "name": shown.name(place_id),
        "label": place.name,
        "ids": shown.members(place_id),
        "x": place.x,
        "y": place.y,
        "abroad": place.province == ABROAD,
        "symbolic": place.symbolic,
    }


def parish_map(study: ParishStudy) -> dict[str, Any]:
    """The paper's Figure 11, year by year, so that the slider needs no server."""
    flows: dict[str, dict[str, dict[int, int]]] = defaultdict(lambda: {"in": {}, "out": {}})
    for (direction, place, year), count in study.counts.yearly(Topic.PLACE).items():
        if value := study.value(count):
            years = flows[study.shown.id(place)][direction]
            years[year] = years.get(year, 0) + value
    return {
        "home": spot(study.shown, study.id),
        "places": [spot(study.shown, place) | years for place, years in flows.items()],
        "url": study.link(study.own_books, year_min=None, year_max=None),
        "states": {
            name: {year: study.year(name, year).state for year in study.years} for name in study.series
        },
    }


def parish_map_table(study: ParishStudy, data: dict[str, Any]) -> Chart:
    first, last = map_years(study)
    sums = [
        (
            place,
            {
                name: sum(n for year, n in place[name].items() if first <= year <= last)
                for name in study.series
            },
        )
        for place in data["places"]
    ]
    sums = sorted(
        (row for row in sums if any(row[1].values())), key=lambda r: (-sum(r[1].values()), r[0]["name"])
    )

    years = range(first, last + 1)
    whole = {name: all(study.year(name, year).state == State.READ for year in years) for name in study.series}

    def mark(name: str, place: dict[str, Any], value: int) -> Mark:
        more = query({"direction": name, "place": place["ids"], "year_min": first, "year_max": last})
        return Mark(value or (0 if whole[name] else None), f"{data['url']}&{more}" if value else "")

    return Chart(
        "map",
        "table",
        _("Origins and destinations"),
        _("Place"),
        study.unit,
        [place["name"] for place, _values in sums],
        [
            Series(label, name, [mark(name, place, values[name]) for place, values in sums])
            for name, label in study.series.items()
        ],
    )


def area_map(study: AreaStudy) -> dict[str, Any]:
    """Net migration of each parish in the area and the largest corridors, over the study's years."""
    shown = study.shown
    ends: dict[str, dict[str, int]] = defaultdict(lambda: {"in": 0, "out": 0})
    for (side, place), count in study.country.total(Topic.END).items():
        if study.value(count) and (study.id == FINLAND or study.places[place].lies_in(study.id)):
            ends[shown.id(place)][side] += study.value(count)
    # The largest of all are between neighbours, and would leave the long ones off the map.
    routes = largest_routes(study.country, shown, study.measure, CORRIDORS, study.id)
    across = largest_routes(study.country, shown, study.measure, CORRIDORS, study.id, across=True)
    routes += [route for route in across if route not in routes]
    ids = sorted(ends, key=lambda place: (ends[place]["out"] - ends[place]["in"], place))
    states = over_years(study.states_of(ids)).tolist()
    return {
        "url": study.link(ONCE),
        "placesUrl": study.link(BETWEEN_PARISHES),
        "places": [
            spot(shown, place) | _balance(ends[place], [WORST_FIRST[code] for code in codes])
            for place, codes in zip(ids, states, strict=True)
        ],
        "corridors": [_corridor(study, route) for route in routes if route.origin != route.destination],
        "coverage": years_read(study, list(study.series)),
    }


def _corridor(study: AreaStudy, route: Route) -> dict[str, Any]:
    origin, destination = study.states_of(route[:2])
    state = WORST_FIRST[over_years(np.maximum(origin[OUT], destination[IN]))]
    ends = {"from": spot(study.shown, route.origin), "to": spot(study.shown, route.destination)}
    return ends | {"value": study.value(route.counted), "state": seen(state, True)}


def _balance(counts: dict[str, int], states: list[State]) -> dict[str, Any]:
    """A place's arrivals and departures. Either may be a gap, and then so is the difference."""
    arrivals, departures = known(counts["in"], states[IN]), known(counts["out"], states[OUT])
    state = seen(min(states, key=WORST_FIRST.index), True)
    if state == State.INDIRECT and any(one in WITH_ENTRIES for one in states):
        state = State.PARTIAL
    return {
        "in": arrivals,
        "out": departures,
        "net": None if arrivals is None or departures is None else arrivals - departures,
        "state": state,
        "read": all(one in WITH_ENTRIES for one in states),
    }


def area_map_tables(study: AreaStudy, data: dict[str, Any]) -> list[Chart]:
    labels = {state: str(label) for state, label in LABELS.items()}

    def mark(place: dict[str, Any], name: str, end: str) -> Mark:
        linked = place[name] or (name == "net" and place[name] is not None)
        url = f"{data['placesUrl']}&{query({end: place['ids']})}" if linked else ""
        return Mark(place[name], url, place["state"], labels[place["state"]] if name == "net" else "")

    places, corridors = data["places"], data["corridors"]
    net = [
        Series(_("Arrivals"), "in", [mark(place, "in", "destination") for place in places]),
        Series(_("Departures"), "out", [mark(place, "out", "origin") for place in places]),
        Series(_("Net migration"), "net", [mark(place, "net", "either_end") for place in places]),
    ]
    sizes = [
        Mark(
            one["value"],
            f"{data['url']}&{query({'origin': one['from']['ids'], 'destination': one['to']['ids']})}",
            one["state"],
            labels[one["state"]],
        )
        for one in corridors
    ]
    names = [f"{corridor['from']['name']} → {corridor['to']['name']}" for corridor in corridors]
    return [
        Chart(
            "map",
            "table",
            _("Net migration by parish"),
            _("Place"),
            study.unit,
            [p["name"] for p in places],
            net,
        ),
        Chart(
            "corridors",
            "table",
            _("Largest corridors"),
            _("Corridor"),
            study.unit,
            names,
            [Series(study.unit, "within", sizes)],
        ),
    ]


def matrix(study: AreaStudy) -> Chart:
    """Rows are origins. A province's study has its own row and column only."""
    counts = study.country.total(Topic.MATRIX)
    areas = {area: str(name) for area, name in AREAS.items() if area != FINLAND}

    leaving, arriving = ({area: study.covered.states(area, way) for area in areas} for way in ("out", "in"))

    def mark(origin: str, destination: str) -> Mark:
        if study.id not in (FINLAND, origin, destination) or origin == destination == ABROAD:
            return Mark(None)
        value = study.value(counts.get((origin, destination)))
        state = seen(WORST_FIRST[over_years(np.maximum(leaving[origin], arriving[destination]))], value)
        url = study.link(ONCE, origin_area=origin, destination_area=destination) if value else ""
        return Mark(known(value, state), url, state, str(LABELS[state]))

    return Chart(
        "matrix",
        "matrix",
        _("From province to province"),
        _("From"),
        study.unit,
        list(areas.values()),
        [Series(name, area, [mark(origin, area) for origin in areas]) for area, name in areas.items()],
        labels=[str(SHORT_NAMES[area]) for area in areas],
        summary=_("Rows are origins and columns are destinations. Shades are on a logarithmic scale."),
        coverage=" ".join(
            [
                years_read(study, list(study.series)),
                _("A figure in italics is only partly covered. A dash is a gap, not a zero."),
            ]
        ),
    )
