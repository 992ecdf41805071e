"""Flows as rows with named columns, and as files for spreadsheets and GIS programs."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Sequence
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.csv
import shapely
from shapely.geometry import mapping

from analysis.coverage.parishes import IN, OUT
from analysis.coverage.states import WORST_FIRST, State, known, seen
from analysis.coverage.table import over_years
from analysis.flows.annual import annual
from analysis.flows.coverage import SelectedCoverage
from analysis.models import ParishArea
from analysis.places import Places, Shown
from analysis.summaries.routes import Route
from analysis.summaries.topics import MEASURES
from records.domain.spreadsheet import escape_cell
from records.filters.selection import Selection
from records.store.derived import distances

Row = dict[str, Any]
Columns = dict[str, str]  # with their pandas types
Feature = tuple[Row, shapely.Geometry | None]

ROWS_A_PIECE = 100_000
_COUNTS = dict.fromkeys(MEASURES, "int64")
ANNUAL = {"year": "Int64", "direction": "str"} | _COUNTS | {"coverage": "str"}
ROUTES = (
    dict.fromkeys(("origin", "origin_name", "destination", "destination_name"), "str")
    | _COUNTS
    | {"distance_km": "float64", "coverage": "str", "years_covered": "int64"}
)
PLACES = (
    dict.fromkeys(("id", "name", "kind", "province"), "str")
    | dict.fromkeys(("arrivals", "departures", "net", "within"), "Int64")
    | {"coverage": "str"}
)
AREAS = PLACES | {"boundary": "str"}


def annual_rows(selection: Selection) -> list[Row]:
    states = SelectedCoverage(selection, Places()).by_year()
    return [
        {"year": year, "direction": direction}
        | dict(zip(MEASURES, count, strict=True))
        | {"coverage": states.get((year or 0, direction), "")}
        for year, direction, count in annual(selection)
    ]


def route_rows(routes: Sequence[Route], shown: Shown, coverage: SelectedCoverage) -> list[Row]:
    ends = [(route.origin, route.destination) for route in routes]
    kilometres, states = distances(set(ends)), coverage.of_routes(ends, shown)
    return [
        {"origin": origin, "origin_name": shown.name(origin)}
        | {"destination": destination, "destination_name": shown.name(destination)}
        | dict(zip(MEASURES, count, strict=True))
        | {"distance_km": kilometres.get((origin, destination)), "coverage": state, "years_covered": years}
        for (origin, destination, count), (state, years) in zip(routes, states, strict=True)
    ]


def route_features(rows: list[Row], shown: Shown) -> list[Feature]:
    """A route that ends where it starts has no line."""
    points = {place.id: (place.lon, place.lat) for place in shown.places}
    ends = ((points[row["origin"]], points[row["destination"]]) for row in rows)
    return [
        (row, shapely.LineString([start, end]) if start != end else None)
        for row, (start, end) in zip(rows, ends, strict=True)
    ]


def place_features(rows: list[Row], shown: Shown, coverage: SelectedCoverage) -> list[Feature]:
    """The persons that the routes bring to each place, take from it, and move within it."""
    persons: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        if row["origin"] == row["destination"]:
            persons[row["origin"]]["within"] += row["persons"]
        else:
            persons[row["destination"]]["in"] += row["persons"]
            persons[row["origin"]]["out"] += row["persons"]
    ids = sorted(persons)
    features: list[Feature] = []
    for place_id, codes in zip(ids, over_years(coverage.of_places(ids, shown)), strict=True):
        place, count = shown.places[place_id], persons[place_id]
        states: list[State] = [seen(WORST_FIRST[code], True) for code in codes]
        values = (
            *(place.id, shown.name(place.id), place.kind, place.province),
            *(known(count["in"], states[IN]), known(count["out"], states[OUT]), count["in"] - count["out"]),
            known(count["within"], max(states, key=WORST_FIRST.index)),
            str(min(states, key=WORST_FIRST.index)),
        )
        features.append((dict(zip(PLACES, values, strict=True)), shapely.Point(place.lon, place.lat)))
    return features


def area_features(places: list[Feature], shown: Shown) -> list[Feature]:
    areas = ParishArea.objects.defer("outline").in_bulk(
        [one for row, _ in places for one in shown.members(row["id"])]
    )
    features: list[Feature] = []
    for row, _point in places:
        if parts := [areas[one] for one in shown.members(row["id"]) if one in areas]:
            shape = shapely.union_all([shapely.from_wkb(bytes(part.shape.wkb)).buffer(0) for part in parts])
            sources = "; ".join(sorted({part.source or "approximate" for part in parts}))
            features.append((row | {"boundary": sources}, shape))
    return features


def as_csv(columns: Iterable[str], rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(
        [escape_cell(cell) if isinstance(cell, str) else cell for cell in row.values()] for row in rows
    )
    return text.getvalue().encode()


def csv_pieces(table: pa.Table) -> Generator[bytes]:
    """For tables whose only texts are gazetteer ids and codes, which need no quotes."""
    yield ",".join(table.column_names).encode() + b"\n"
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
    for start in range(0, len(table), ROWS_A_PIECE):
        sink = io.BytesIO()
        pyarrow.csv.write_csv(table.slice(start, ROWS_A_PIECE), sink, options)
        yield sink.getvalue()


def as_geojson(features: list[Feature]) -> bytes:
    listed = [
        {"type": "Feature", "properties": row, "geometry": None if shape is None else mapping(shape)}
        for row, shape in features
    ]
    return msgspec.json.encode({"type": "FeatureCollection", "features": listed})
