"""The parish-to-parish matrix by year, and what the two books of a route say of it.

The whole collection has some two million rows, so they go from PostgreSQL to Arrow as text, and never
become Python objects.
"""

from collections.abc import Sequence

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
PARTS = 64  # of the text, since one value in PostgreSQL is at most a gigabyte


def yearly_routes(routes: Routes) -> pa.Table:
    """In order of year, origin and destination. A route has no row for a year in which it has no move."""
    places = sorted(routes.shown.places, key=lambda place: place.id)
    ids = pa.array([place.id for place in places])
    if country := routes.tallies:
        found = _fetch(country.tallies(Topic.ROUTE).values_list("year", "key", *MEASURES), MEASURES)
    else:
        ends = {
            end: Case(When(direction=direction, then=F("parish")), default=F("place"))
            for end, direction in zip(ENDS, ("out", "in"), strict=True)
        }
        found = _fetch(grouped(routes.records().annotate(**ends), *ROUTE_YEAR), MEASURES)
    origin, destination = (pc.index_in(found[end], ids).to_numpy() for end in ENDS)
    coverage = SelectedCoverage(routes.selection, routes.shown.places)
    rows = coverage.rows_of(ids.to_pylist())
    state = coverage.of_route_years(rows[origin], rows[destination], found["year"].to_numpy())
    shown = pc.index_in(pa.array([routes.shown.id(place.id) for place in places]), ids).to_numpy()
    table = found.drop_columns(ENDS)
    for name, column in (("origin", shown[origin]), ("destination", shown[destination]), ("state", state)):
        table = table.append_column(name, pa.array(column))
    if country and routes.area:
        inside = np.array([place.lies_in(routes.area) for place in places])
        table = table.filter(inside[origin] | inside[destination])
    table = _summed(table, [*((name, "sum") for name in MEASURES), ("state", "min")])
    return pa.table(
        {
            "year": table["year"],
            **{end: ids.take(table[end]) for end in ENDS},
            **{name: table[f"{name}_sum"] for name in MEASURES},
            "distance_km": _distances(places, *(table[end].to_numpy() for end in ENDS)),
            "coverage": STATE_NAMES.take(table["state_min"]),
        }
    )


def agreement(selection: Selection, places: Places) -> pa.Table:
    """Routes and years whose two books are read in full, with the persons and records of each book."""
    values, years = selection.values, window(selection)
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
    found = _fetch(mentions.annotate(**ends, **columns).values_list(*ROUTE_YEAR, *columns), list(columns))
    table = _summed(found, [(name, "sum") for name in columns])
    return table.select([*ROUTE_YEAR, *(f"{name}_sum" for name in columns)]).rename_columns(
        found.column_names
    )


def _summed(table: pa.Table, sums: list[tuple[str, str]]) -> pa.Table:
    summed = table.group_by(ROUTE_YEAR, use_threads=False).aggregate(sums)
    return summed.sort_by([(name, "ascending") for name in ROUTE_YEAR])


def _fetch(rows: QuerySet, counts: Sequence[str]) -> pa.Table:
    """Rows of a year, the two ends and counts. The ends may be one value, as "origin>destination"."""
    schema = pa.schema(
        [("year", pa.int32()), *((end, pa.string()) for end in ENDS), *((n, pa.int32()) for n in counts)]
    )
    try:
        sql, parameters = rows.query.sql_with_params()
    except EmptyResultSet:
        return schema.empty_table()
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT convert_to(translate(string_agg(found::text, ''), '>)(', E',\\n'), 'UTF8')
                FROM ({sql}) found GROUP BY year %% {PARTS}""",
            parameters,
        )
        parts = [
            pyarrow.csv.read_csv(
                pa.py_buffer(text),
                pyarrow.csv.ReadOptions(column_names=schema.names, use_threads=False),
                convert_options=pyarrow.csv.ConvertOptions(column_types=schema),
            )
            for (text,) in cursor
        ]
    return pa.concat_tables([schema.empty_table(), *parts]).combine_chunks()


def _distances(places: list[Place], origins: np.ndarray, destinations: np.ndarray) -> pa.Array:
    """A point that only marks a country gives none."""
    lat, lon = np.array(
        [(np.nan, np.nan) if place.symbolic else (place.lat, place.lon) for place in places]
    ).T
    between = geodesic_km(lat[:, None], lon[:, None], lat, lon).round(1)
    return pa.array(between[origins, destinations], from_pandas=True)
