import io
from collections import Counter

import geopandas
import pandas as pd
import pyogrio
import pytest

SELECTIONS = [
    "",
    "parish=pielavesi",
    "parish=pielavesi,kiuruvesi&year_min=1881",
    "parish=pielavesi&direction=out&year_max=1882",
    "province=kuopio&direction=in",
    "province=kuopio",
    "area=uusimaa&year_min=1882",
    "place=kuopio",
    "q=Tikkanen&duplicates=include",
]


def records(client, address):
    return client.get(f"{address}&limit=1000").json()["results"]


def test_annual_flows_are_the_records_of_the_same_filters(collection, client):
    for filters in SELECTIONS:
        expected, persons = Counter(), Counter()
        for record in records(client, f"/api/v1/records/?{filters}"):
            expected[record["year"], record["direction"]] += 1
            persons[record["year"], record["direction"]] += record["persons"]
        results = client.get(f"/api/v1/flows/annual/?{filters}").json()["results"]
        assert expected, filters
        assert {(r["year"], r["direction"]): (r["records"], r["persons"]) for r in results} == {
            key: (expected[key], persons[key]) for key in expected
        }, filters


def test_each_route_leads_to_its_records(collection, client):
    for filters in [*SELECTIONS, "towns=joined", "towns=joined&parish=pielavesi"]:
        routes = client.get(f"/api/v1/flows/routes/?{filters}&limit=12").json()["results"]
        assert routes, filters
        for route in routes:
            behind = records(client, route["records_url"])
            assert (len(behind), sum(r["persons"] for r in behind)) == (route["records"], route["persons"]), (
                route
            )


def test_a_move_counts_once_where_both_books_are_selected(collection, client):
    for filters in ("", "province=kuopio", "parish=pielavesi,kiuruvesi", "parish=kiuruvesi", "direction=in"):
        routes = client.get(f"/api/v1/flows/routes/?month=10&{filters}").json()["results"]
        assert [(r["origin"], r["destination"], r["persons"]) for r in routes] == [
            ("pielavesi", "kiuruvesi", 3)
        ]


def test_the_files_hold_every_route_that_the_pages_list(collection, client, tmp_path):
    listed, address = [], "/api/v1/flows/routes/?limit=20"
    while address:
        page = client.get(address).json()
        listed += [(route["origin"], route["destination"], route["persons"]) for route in page["results"]]
        address = page["next"]
    assert len(listed) > 20
    for kind in ("csv", "geojson", "gpkg"):
        (path := tmp_path / f"routes.{kind}").write_bytes(client.get(f"/api/v1/flows/routes.{kind}").content)
        table = pd.read_csv(path) if kind == "csv" else geopandas.read_file(path, layer="routes")
        assert list(zip(table.origin, table.destination, table.persons, strict=True)) == listed
    assert table.crs == "EPSG:4326"
    assert pyogrio.list_layers(path).tolist() == [
        ["routes", "LineString"],
        ["places", "Point"],
        ["areas", "MultiPolygon"],
    ]
    places, areas = (geopandas.read_file(path, layer=name).set_index("id") for name in ("places", "areas"))
    assert places.net.sum() == 0
    assert "amerikka" in places.index
    assert areas.geometry["pielavesi"].contains(places.geometry["pielavesi"])


@pytest.mark.parametrize("name", ["annual.csv", "routes.csv", "routes.geojson", "routes.gpkg"])
def test_an_empty_selection_is_an_empty_file_and_a_bad_one_is_named(db, client, name, tmp_path):
    (path := tmp_path / name).write_bytes(client.get(f"/api/v1/flows/{name}").content)
    assert (pd.read_csv(path) if name.endswith("csv") else geopandas.read_file(path, layer="routes")).empty
    refused = client.get(f"/api/v1/flows/{name}?yeer=1880")
    assert (refused.status_code, list(refused.json()["errors"])) == (400, ["yeer"])


def test_a_parish_gets_its_coverage_but_not_that_of_embargoed_years(collection, client):
    coverage = client.get("/api/v1/flows/annual/?parish=pielavesi&direction=in").json()["coverage"]
    assert [row["year"] for row in coverage] == [1880, 1881, 1882, 1885, 1886]
    table = pd.read_csv(io.BytesIO(client.get("/api/v1/flows/annual.csv?parish=pielavesi").content))
    assert set(table.dropna(subset=["year", "direction"]).coverage) == {"read"}
