import pytest

from tests.factories import make_book, make_opening

pytestmark = pytest.mark.django_db


def ids(client, address, key="results"):
    return [row["id"] for row in client.get(f"/api/v1/{address}").json()[key]]


def test_books_and_openings_are_filtered_and_paged(client):
    early, late = (
        make_book(first_year=1800, last_year=1850),
        make_book("uskela", first_year=1903, last_year=1932),
    )
    openings = [make_opening(book).pk for book in (early, early, late)]
    assert ids(client, "books/?year_min=1850&year_max=1860") == [early.pk]
    assert ids(client, "books/?near=turku&radius_km=80") == [late.pk]
    assert client.get(f"/api/v1/books/{early.pk}/").json()["opening_count"] == 2
    assert ids(client, "openings/?parish=uskela") == openings[2:]
    first = client.get(f"/api/v1/openings/?book={early.pk}&limit=1").json()
    second = client.get(first["next"]).json()
    assert ([first["results"][0]["id"], second["results"][0]["id"]], second["next"]) == (openings[:2], None)
    assert list(client.get("/api/v1/books/?q=x").json()["errors"]) == ["q"]


def test_parishes_are_geojson_with_spatial_filters(client):
    make_book()
    response = client.get("/api/v1/parishes/?has_books=true")
    (feature,) = response.json()["features"]
    assert response["Content-Type"] == "application/geo+json"
    assert feature["geometry"]["coordinates"] == pytest.approx([26.76, 63.23], abs=0.05)
    assert client.get("/api/v1/parishes/pielavesi/").json() == feature
    assert ids(client, "parishes/?near=pielavesi&radius_km=24", "features") == ["keitele", "pielavesi"]
    assert ids(client, "parishes/?q=helsingfors&kind=town", "features") == ["helsinki"]
    # A wide box keeps to its parallels, where great circles would leave out the south.
    assert "helsinki" in ids(client, "parishes/?bbox=-20,60,70,61", "features")


def test_every_address_at_the_front_door_answers(client):
    assert {client.get(url).status_code for url in client.get("/api/v1/").json().values()} == {200}
