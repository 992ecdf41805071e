"""Flows as rows with named columns, and as files for spreadsheets and GIS programs."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec
import shapely
from shapely.geometry import mapping

from analysis.coverage.years import parish_years
from analysis.flows import annual
from analysis.models import ParishArea
from analysis.places import Shown
from analysis.summaries.counts import RowCounts, Window, parish_rows
from analysis.summaries.routes import Route
from analysis.summaries.topics import MEASURES
from records.domain.spreadsheet import escape_cell
from records.filters.selection import Selection
from records.store.derived import distances

Row = dict[str, Any]
Columns = dict[str, str]  # with their pandas types
Feature = tuple[Row, shapely.Geometry]

_COUNTS = dict.fromkeys(MEASURES, "int64")
ANNUAL = {"year": "Int64", "direction": "str"} | _COUNTS | {"coverage": "str"}
ROUTES = (
    dict.fromkeys(("origin", "origin_name", "destination", "destination_name"), "str")
    | _COUNTS
    | {"distance_km": "float64"}
)
PLACES = dict.fromkeys(("id", "name", "kind", "province"), "str") | dict.fromkeys(
    ("arrivals", "departures", "net"), "int64"
)
AREAS = PLACES | {"boundary": "str"}


def coverage(selection: Selection) -> dict[tuple[int, str], str]:
    """Of each year and direction. Only a single parish has one."""
    values = selection.values
    if len(parishes := values.get("parish", [])) != 1:
        return {}
    window = Window.of(
        selection.visitor,
        values.get("year", values.get("year_min")),
        values.get("year", values.get("year_max")),
    )
    years = parish_years(parishes[0], RowCounts(parish_rows(parishes), Window.of(selection.visitor)))
    return {
        (year, direction): str(covered.state)
        for direction, each in years.items()
        for year, covered in sorted(each.items())
        if window.first <= year <= min(window.last, window.latest)
        and direction == values.get("direction", direction)
    }


def annual_rows(selection: Selection) -> list[Row]:
    states = coverage(selection)
    return [
        {"year": year, "direction": direction}
        | dict(zip(MEASURES, count, strict=True))
        | {"coverage": states.get((year or 0, direction), "")}
        for year, direction, count in annual(selection)
    ]


def route_rows(routes: Sequence[Route], shown: Shown) -> list[Row]:
    kilometres = distances({(route.origin, route.destination) for route in routes})
    return [
        {"origin": origin, "origin_name": shown.name(origin)}
        | {"destination": destination, "destination_name": shown.name(destination)}
        | dict(zip(MEASURES, count, strict=True))
        | {"distance_km": kilometres.get((origin, destination))}
        for origin, destination, count in routes
    ]


def route_features(rows: list[Row], shown: Shown) -> list[Feature]:
    points = {place.id: (place.lon, place.lat) for place in shown.places}
    return [(row, shapely.LineString([points[row["origin"]], points[row["destination"]]])) for row in rows]


def place_features(rows: list[Row], shown: Shown) -> list[Feature]:
    """The persons that the routes bring to each place and take from it."""
    persons: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for row in rows:
        persons[row["destination"]][0] += row["persons"]
        persons[row["origin"]][1] += row["persons"]
    features = []
    for place_id, (arrivals, departures) in sorted(persons.items()):
        place = shown.places[place_id]
        values = (
            place.id,
            shown.name(place.id),
            place.kind,
            place.province,
            arrivals,
            departures,
            arrivals - departures,
        )
        features.append((dict(zip(PLACES, values, strict=True)), shapely.Point(place.lon, place.lat)))
    return features


def area_features(places: list[Feature], shown: Shown) -> list[Feature]:
    areas = ParishArea.objects.defer("outline").in_bulk(
        [one for row, _ in places for one in shown.members(row["id"])]
    )
    features = []
    for row, _point in places:
        if parts := [areas[one] for one in shown.members(row["id"]) if one in areas]:
            shape = shapely.union_all([shapely.from_wkb(bytes(part.shape.wkb)).buffer(0) for part in parts])
            sources = "; ".join(sorted({part.source or "approximate" for part in parts}))
            features.append((row | {"boundary": sources}, shape))
    return features


def as_csv(columns: Columns, rows: list[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(
        [escape_cell(cell) if isinstance(cell, str) else cell for cell in row.values()] for row in rows
    )
    return text.getvalue().encode()


def as_geojson(features: list[Feature]) -> bytes:
    listed = [{"type": "Feature", "properties": row, "geometry": mapping(shape)} for row, shape in features]
    return msgspec.json.encode({"type": "FeatureCollection", "features": listed})
