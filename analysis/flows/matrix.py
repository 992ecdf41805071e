"""The parish-to-parish matrix by year, and what the two books of a route say of it.

The whole collection has up to three million rows, so they go from PostgreSQL to Arrow as text, and never
become Python objects.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Case, F, Q, QuerySet, When

from analysis.flows.coverage import STATE_NAMES, SelectedCoverage
from analysis.flows.routes import Routes
from analysis.flows.sources import grouped, window
from analysis.models import Tally
from analysis.places import Place, Places
from analysis.summaries.topics import MEASURES, Topic
from records.domain.distances import geodesic_km
from records.filters.provinces import FINLAND
from records.filters.selection import Selection

ENDS = ("origin", "destination")
ROUTE_YEAR = ("year", *ENDS)
Arrays = dict[str, np.ndarray]  # by column; an end is its position among the places


def yearly_routes(routes: Routes) -> pa.Table:
    """In order of year, origin and destination. A route has no row for a year in which it has no move."""
    places = sorted(routes.shown.places, key=lambda place: place.id)
    ids = [place.id for place in places]
    if country := routes.tallies:
        rows = country.tallies(Topic.ROUTE).values_list("year", "key", *MEASURES)
        found = _fetch(rows, ("year", "key"), MEASURES, ids)
        if routes.area:
            inside = np.array([place.lies_in(routes.area) for place in places])
            touching = inside[found["origin"]] | inside[found["destination"]]
            found = {name: column[touching] for name, column in found.items()}
    else:
        ends = {
            end: Case(When(direction=direction, then=F("parish")), default=F("place"))
            for end, direction in zip(ENDS, ("out", "in"), strict=True)
        }
        found = _fetch(grouped(routes.records().annotate(**ends), *ROUTE_YEAR), ROUTE_YEAR, MEASURES, ids)
    coverage = SelectedCoverage(routes.selection, routes.shown.places)
    rows_of = coverage.rows_of(ids)
    origins, destinations = (rows_of[found[end]] for end in ENDS)
    found["coverage"] = coverage.of_route_years(origins, destinations, found["year"])
    shown = np.searchsorted(ids, [routes.shown.id(place) for place in ids])
    summed = _summed(found | {end: shown[found[end]] for end in ENDS}, len(ids), least="coverage")
    states = pa.array(STATE_NAMES).take(summed.pop("coverage"))
    table = _table(summed, ids).append_column(
        "distance_km", _distances(places, *(summed[end] for end in ENDS))
    )
    return table.append_column("coverage", states)


def agreement(selection: Selection, places: Places) -> pa.Table:
    """Routes and years whose two books are read in full, with the persons and records of each book."""
    values, years, ids = selection.values, window(selection), sorted(place.id for place in places)
    inside = [place.id for place in places if place.lies_in(values.get("area", FINLAND))]
    wanted = [place for place in values.get("either_end", inside) if place in inside]
    mentions = Tally.objects.filter(
        Q(area__in=wanted) | Q(key__in=wanted),
        topic=Topic.MENTION,
        year__range=(years.first, years.last),
        latest_year__lte=years.latest,
    )
    sides = {"departure": "out", "arrival": "in"}
    columns = {
        f"{side}_{name}": Case(When(series=direction, then=F(name)), default=0)
        for name in ("records", "persons")
        for side, direction in sides.items()
    }
    ends = {
        end: Case(When(series=direction, then=F("key")), default=F("area"))
        for end, direction in zip(ENDS, sides.values(), strict=True)
    }
    rows = mentions.annotate(**ends, **columns).values_list(*ROUTE_YEAR, *columns)
    return _table(_summed(_fetch(rows, ROUTE_YEAR, list(columns), ids), len(ids)), ids)


def _fetch(rows: QuerySet, keys: Sequence[str], counts: Sequence[str], ids: list[str]) -> Arrays:
    """`rows` has the keys and then the counts. The two ends may be one key, as "origin>destination"."""
    columns, names, text = ", ".join([*keys, *counts]), [*ROUTE_YEAR, *counts], None
    with suppress(EmptyResultSet), connection.cursor() as cursor:
        sql, parameters = rows.query.sql_with_params()
        cursor.execute(
            f"SELECT string_agg(concat_ws(',', {columns}), E'\\n') FROM ({sql}) found ({columns})", parameters
        )
        (text,) = cursor.fetchone()
    if not text:
        return dict.fromkeys(names, np.zeros(0, np.int32))
    table = pyarrow.csv.read_csv(
        pa.py_buffer(text.encode().replace(b">", b",")),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
        convert_options=pyarrow.csv.ConvertOptions(
            column_types={name: pa.string() if name in ENDS else pa.int32() for name in names}
        ),
    )
    return {
        name: (pc.index_in(table[name], pa.array(ids)) if name in ENDS else table[name]).to_numpy()
        for name in names
    }


def _summed(found: Arrays, places: int, least: str = "") -> Arrays:
    """One row for each route and year, in their order. The column `least` takes its minimum, not its sum."""
    keys = (found["year"].astype(np.int64) * places + found["origin"]) * places + found["destination"]
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return {
        name: column[order[starts]]
        if name in ROUTE_YEAR
        else (np.minimum if name == least else np.add).reduceat(column[order], starts)
        for name, column in found.items()
    }


def _table(columns: Arrays, ids: list[str]) -> pa.Table:
    return pa.table(columns | {end: pa.array(ids).take(columns[end]) for end in ENDS})


def _distances(places: list[Place], origins: np.ndarray, destinations: np.ndarray) -> pa.Array:
    """A point that only marks a country gives none."""
    lat, lon = np.array(
        [(np.nan, np.nan) if place.symbolic else (place.lat, place.lon) for place in places]
    ).T
    between = geodesic_km(lat[:, None], lon[:, None], lat, lon).round(1)
    return pa.array(between[origins, destinations], from_pandas=True)
