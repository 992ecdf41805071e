"""What the maps show, and the province-to-province matrix."""

from collections import defaultdict
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from analysis.places import Shown
from analysis.study.breakdowns import years_read
from analysis.study.charts import Chart, Mark, Series
from analysis.study.subject import ONCE, AreaStudy, ParishStudy, Study, query
from analysis.summaries.routes import largest_routes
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

    def mark(name: str, place: dict[str, Any], value: int) -> Mark:
        more = query({"direction": name, "place": place["ids"], "year_min": first, "year_max": last})
        return Mark(value, f"{data['url']}&{more}" if value else "")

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
    read = set(map(shown.id, study.with_books))
    places = sorted(ends, key=lambda place: (ends[place]["out"] - ends[place]["in"], place))
    return {
        "url": study.link(ONCE),
        "places": [spot(shown, place) | ends[place] | {"read": place in read} for place in places],
        "corridors": [
            {"from": spot(shown, origin), "to": spot(shown, destination), "value": study.value(count)}
            for origin, destination, count in routes
            if origin != destination
        ],
        "coverage": years_read(study, list(study.series)),
    }


def area_map_tables(study: AreaStudy, data: dict[str, Any]) -> list[Chart]:
    def mark(value: int, has_records: int, **filters: list[str]) -> Mark:
        return Mark(value, f"{data['url']}&{query(filters)}" if has_records else "")

    places, corridors = data["places"], data["corridors"]
    net = [
        Series(_("Arrivals"), "in", [mark(p["in"], p["in"], destination=p["ids"]) for p in places]),
        Series(_("Departures"), "out", [mark(p["out"], p["out"], origin=p["ids"]) for p in places]),
        Series(
            _("Net migration"), "net", [mark(p["in"] - p["out"], True, either_end=p["ids"]) for p in places]
        ),
    ]
    sizes = [mark(c["value"], True, origin=c["from"]["ids"], destination=c["to"]["ids"]) for c in corridors]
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

    def mark(origin: str, destination: str) -> Mark:
        if study.id not in (FINLAND, origin, destination):
            return Mark(None)
        value = study.value(counts.get((origin, destination)))
        return Mark(
            value, study.link(ONCE, origin_area=origin, destination_area=destination) if value else ""
        )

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
        coverage=years_read(study, list(study.series)),
    )
