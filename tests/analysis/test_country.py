"""Regional figures against a synthetic country's true moves."""

import io
from collections import Counter

import pandas as pd

from analysis.models import Tally
from analysis.summaries.store import rebuild
from tests.support.country import make_country

PARISHES = [
    "pielavesi",
    "kiuruvesi",
    "keitele",
    "maaninka",
    "nilsia",
    "viitasaari",
    "pihtipudas",
    "karsamaki",
]
ROUTE_YEAR = ["year", "origin", "destination"]


def table(client, address):
    return pd.read_csv(io.BytesIO(client.get(f"/api/v1/{address}").getvalue()))


def test_covered_routes_are_near_the_truth_and_gaps_are_never_zeros(db, client, study):
    country = make_country(PARISHES, range(1881, 1889), moves=2500)
    matrix = table(client, "flows/routes.csv?by=year").set_index(ROUTE_YEAR)
    found = sum(persons for key, persons in matrix.persons.items() if country.covered(*key))
    true = sum(persons for key, persons in country.moves.items() if country.covered(*key))
    entered = table(client, "records.csv?stage=usable")
    assert abs(found / true - 1) < 0.03
    assert entered.persons.sum() > 1.2 * true  # so there was much to count twice
    assert all(country.covered(*key) for key, state in matrix.coverage.items() if state == "read")
    assert (matrix.persons > 0).all()

    # The documented rule, from the downloads alone.
    coverage = table(client, "flows/coverage.csv").set_index(["parish", "year", "direction"])
    rank, expected = coverage["rank"].fillna(0), Counter()
    for row in entered.itertuples():
        ends = [row.parish, row.place_id][:: 1 if row.direction == "out" else -1]
        counted = "out" if rank[ends[0], row.year, "out"] > rank[ends[1], row.year, "in"] else "in"
        if row.direction == counted:
            expected[row.year, *ends] += row.persons
    assert matrix.persons.to_dict() == expected
    assert table(client, "records.csv?stage=usable&counted=true").persons.sum() == expected.total()
    from_records = table(client, "flows/routes.csv?by=year&known=year").set_index(ROUTE_YEAR)
    assert from_records.equals(matrix)

    assert set(coverage.index[coverage.state == "read"]) <= country.whole
    assert set(coverage.index[coverage.persons.notna()]) == country.entered
    for address in (
        "/study/",
        "/study/kuopio/",
        "/study/oulu/",
        "/study/viipuri/?year_min=1881&year_max=1888",
    ):
        if "study-data" in client.get(address).text:
            charts = study(address)["charts"]
            for name in charts.keys() & {"years-in", "years-out", "years-within", "matrix"}:
                assert 0 not in [mark["value"] for one in charts[name]["series"] for mark in one["marks"]]

    kept_up = set(Tally.objects.values_list())
    rebuild()
    assert kept_up == set(Tally.objects.values_list())
