"""Provinces and the country: gaps, counting a move once, and how the two books agree."""

import io

import geopandas
import pandas as pd
import pytest

from analysis.models import Population
from analysis.places import Places
from records.filters.selection import Selection
from tests.factories import make_book, make_records


def marks(page, chart, series=0):
    found = page["charts"][chart]
    pairs = zip(found["categories"], found["series"][series]["marks"], strict=True)
    return {category: (mark["value"], mark.get("state")) for category, mark in pairs}


def table(client, address):
    response = client.get(address)
    assert response.status_code == 200
    return pd.read_csv(io.BytesIO(response.getvalue()))


def moves(direction, place, number, year=1881, **more):
    """With names that no linking would pair."""
    name = {"out": "Juho Tikkanen", "in": "Xq Zzw"}[direction]
    return [{"year": year, "direction": direction, "place_id": place, "name_text": name} | more] * number


@pytest.fixture
def routes(client):
    def get(filters=""):
        listed = client.get(f"/api/v1/flows/routes/?{filters}").json()["results"]
        for route in listed:
            assert len(client.get(route["records_url"]).json()["results"]) == route["records"]
        return {(route["origin"], route["destination"]): route["persons"] for route in listed}

    return get


def test_a_province_without_books_has_gaps_and_no_zeros(whole_book, study):
    whole_book(
        "pielavesi",
        1880,
        1882,
        moves("out", "viipuri", 1, 1880)
        + moves("out", "keitele", 1, 1881)
        + moves("out", "viipuri", 2, 1882),
    )
    page = study("/study/viipuri/")
    assert marks(page, "years-in") == {
        "1880": (1, "indirect"),
        "1881": (None, "no_book"),
        "1882": (2, "indirect"),
    }
    for chart in ("years-within", "years-out", "years-net"):
        assert {value for value, _state in marks(page, chart).values()} == {None}
    assert 0 not in [
        m["value"] for chart in page["charts"].values() for s in chart["series"] for m in s["marks"]
    ]
    headlines = page["response"].context["headlines"]
    assert [(h.value, h.note) for h in headlines[:3]] == [
        ("–", "No book"),
        ("3", "From other parishes’ books only"),
        ("–", "No book"),
    ]
    (viipuri,) = page["map"]["frame"]["places"]
    assert (viipuri["in"], viipuri["out"], viipuri["net"]) == (3, None, None)
    to_viipuri = marks(study("/study/"), "matrix", series=3)
    assert to_viipuri["Kuopio province"] == (3, "partial")
    assert to_viipuri["Oulu province"] == to_viipuri["Abroad"] == (None, "no_book")


def test_an_area_read_in_full_has_true_zeros_and_people_weigh_more_than_parishes(whole_book, study):
    whole_book("pielavesi", 1881, 1881, moves("out", "keitele", 2))
    Population.objects.bulk_create(
        Population(parish_id=place.id, year=1881, persons=100_000 if place.id == "pielavesi" else 10)
        for place in Places()
        if place.lies_in("kuopio")
    )
    page = study("/study/kuopio/")
    assert marks(page, "years-out") == {"1881": (0, "read")}
    assert marks(page, "years-in") == {"1881": (None, "no_book")}
    assert "% of the population" in page["charts"]["years-out"]["series"][0]["marks"][0]["note"]
    Population.objects.exclude(parish="pielavesi").delete()  # the others are not taken to be empty
    assert marks(study("/study/kuopio/"), "years-out") == {"1881": (None, "partial")}


def test_a_province_calls_a_year_what_its_parish_does(db, study, client):
    make_records(moves("out", "halikko", 3, 1906), make_book("uskela", first_year=1906, last_year=1906))
    make_book("halikko", first_year=1907, last_year=1907)
    assert marks(study("/parishes/uskela/"), "years-out") == {"1906": (3, "partial")}
    assert marks(study("/study/turku-pori/"), "years-within") == {
        "1906": (3, "partial"),
        "1907": (None, "unread"),
    }
    states = client.get("/api/v1/flows/annual/?province=turku-pori&direction=out").json()["coverage"]
    assert [row["state"] for row in states] == ["partial", "unread"]
    assert "have not been read yet" in client.get("/parishes/halikko/").text
    for address in ("/parishes/uskela/", "/study/turku-pori/"):
        assert "No book covers these years" in client.get(f"{address}?year_min=1850&year_max=1860").text


def test_a_route_is_counted_from_the_better_book_as_books_come_and_go(whole_book, routes):
    arrivals = whole_book("kiuruvesi", 1881, 1881, moves("in", "pielavesi", 4))
    assert routes() == {("pielavesi", "kiuruvesi"): 4}
    sample = make_book("pielavesi", first_year=1881, last_year=1881)
    make_records(moves("out", "kiuruvesi", 1), sample)
    assert routes() == routes("province=kuopio") == {("pielavesi", "kiuruvesi"): 4}
    assert routes("parish=pielavesi") == {("pielavesi", "kiuruvesi"): 1}
    make_records(moves("out", "kiuruvesi", 4), sample)  # now read in full
    assert routes() == routes("parish=pielavesi,kiuruvesi") == {("pielavesi", "kiuruvesi"): 5}
    assert set(Selection({"counted": "false"}).records()) == set(arrivals.records.all())
    sample.delete()
    assert routes() == {("pielavesi", "kiuruvesi"): 4}


def test_a_book_without_places_does_not_hide_the_other_end(whole_book, routes):
    whole_book("helsinki", 1881, 1881, moves("out", None, 9) + moves("out", "pielavesi", 1))
    whole_book("pielavesi", 1881, 1881, moves("in", "helsinki", 4))
    assert routes() == {("helsinki", "pielavesi"): 4}


def test_a_bare_town_name_does_not_count_the_rural_parishs_move_again(whole_book, routes):
    whole_book("kuopion-msrk", 1881, 1881, moves("out", "pielavesi", 3))
    whole_book("pielavesi", 1881, 1881, moves("in", "kuopio", 3, place_undecided=True))
    assert sum(routes().values()) == 3


def test_a_closed_record_takes_no_public_one_out_of_the_count(whole_book, routes, study):
    whole_book("kiuruvesi", 1881, 1881, moves("in", "pielavesi", 2))
    whole_book("pielavesi", 1881, 1881, moves("out", "kiuruvesi", 3, latest_year=1981))
    assert routes() == {("pielavesi", "kiuruvesi"): 2}
    assert marks(study("/parishes/pielavesi/"), "years-out") == {"1881": (None, "unread")}


@pytest.mark.parametrize("directions", [["in"], ["out"], ["in", "out"]])
def test_a_move_within_a_parish_counts_once_and_has_no_line(whole_book, routes, client, tmp_path, directions):
    rows = moves("in", "keitele", 2) + moves("out", "keitele", 3)
    whole_book("pielavesi", 1881, 1881, rows + [moves(way, "pielavesi", 1)[0] for way in directions])
    assert routes()["pielavesi", "pielavesi"] == routes("parish=pielavesi")["pielavesi", "pielavesi"] == 1
    (path := tmp_path / "routes.gpkg").write_bytes(client.get("/api/v1/flows/routes.gpkg").content)
    lines = geopandas.read_file(path, layer="routes")
    assert (len(lines), lines.geometry.dropna().is_valid.tolist()) == (3, [True, True])
    home = geopandas.read_file(path, layer="places").set_index("id").loc["pielavesi"]
    assert (home.arrivals, home.departures, home["within"]) == (2, 3, 1)


def test_the_two_books_are_compared_where_both_are_read_in_full(whole_book, study, client):
    left = moves("out", "kiuruvesi", 10) + moves("out", "keitele", 2) + moves("out", "maaninka", 7)
    whole_book("pielavesi", 1881, 1882, left + moves("out", "kiuruvesi", 5, 1882))
    whole_book("kiuruvesi", 1881, 1881, moves("in", "pielavesi", 9))
    whole_book("keitele", 1881, 1881, moves("in", "viitasaari", 2))
    whole_book("pielavesi", 1883, 1883, moves("out", "nilsia", 2, 1883))
    whole_book("nilsia", 1883, 1883, moves("in", "keitele", 2, 1883), made_up=True)
    page = study("/parishes/pielavesi/")
    assert marks(page, "agreement") == {"Pielavesi → Kiuruvesi": (10, None), "Pielavesi → Keitele": (2, None)}
    assert [value for value, _state in marks(page, "agreement", 1).values()] == [9, 0]
    assert "75% of the larger" in page["charts"]["agreement"]["summary"]
    province = study("/study/kuopio/")
    assert [marks(province, "agreement", side)["1881"][0] for side in (0, 1)] == [12, 9]
    assert marks(province, "agreement")["1882"][0] is None
    assert table(client, "/api/v1/flows/agreement.csv?either_end=kiuruvesi").to_numpy().tolist() == [
        [1881, "pielavesi", "kiuruvesi", 10, 9, 10, 9]
    ]


def test_the_share_that_goes_to_towns_is_a_range(whole_book, study):
    rows = moves("out", "helsinki", 2) + moves("out", "kuopio", 3, place_undecided=True)
    whole_book("pielavesi", 1881, 1881, rows + moves("out", "keitele", 5) + moves("out", None, 4))
    for address in ("/parishes/pielavesi/", "/study/kuopio/"):
        assert [marks(study(address), "to-towns", bound)["1881"][0] for bound in (0, 1)] == [20, 50]


def test_every_charts_numbers_can_be_downloaded_with_their_gaps(collection, study, client):
    page = study("/study/kuopio/?measure=records")
    for name in ("years-in", "matrix", "month"):
        rows = table(client, f"/study/kuopio/?measure=records&download={name}")
        drawn = [mark["value"] for series in page["charts"][name]["series"] for mark in series["marks"]]
        assert [None if pd.isna(value) else value for value in rows.value] == drawn
    years = table(client, "/study/kuopio/?download=years-in").set_index("year")
    assert (pd.isna(years.value[1884]), years.state[1884]) == (True, "no_book")
    assert page["response"].text.count("&amp;download=") == len(page["charts"]) + 2  # and the maps
    assert not table(client, "/study/kuopio/?download=corridors").empty
    assert set(table(client, "/study/compare/?parish=pielavesi,helsinki&download=years-in").series) == {
        "Pielavesi",
        "Helsinki",
    }


def test_links_to_other_areas_keep_the_years_and_the_measure(collection, client):
    text = client.get("/study/kuopio/?year_min=1881&measure=males&map_from=1882&fbclid=x").text
    assert 'href="/study/oulu/?year_min=1881&amp;measure=males"' in text


@pytest.mark.parametrize("name", ["routes.csv?by=year&", "coverage.csv?", "agreement.csv?"])
def test_an_empty_table_has_its_heading_and_a_bad_filter_is_named(db, client, name):
    assert table(client, f"/api/v1/flows/{name}").empty
    assert list(client.get(f"/api/v1/flows/{name}yeer=1").json()["errors"]) == ["yeer"]


def test_the_yearly_matrix_adds_up_to_the_routes(collection, client):
    for filters in ("", "area=uusimaa", "towns=joined&year_min=1882", "parish=pielavesi", "q=Anna"):
        whole = table(client, f"/api/v1/flows/routes.csv?{filters}").set_index(["origin", "destination"])
        yearly = table(client, f"/api/v1/flows/routes.csv?by=year&{filters}")
        assert yearly.year.max() < 2000  # the embargo
        sums = yearly.groupby(["origin", "destination"]).agg({"persons": "sum", "distance_km": "first"})
        pd.testing.assert_frame_equal(sums, whole[list(sums)].sort_index())
