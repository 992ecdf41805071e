import pytest

from records.models import Record, RetiredRecord
from tests.factories import make_book, make_record, make_records

pytestmark = pytest.mark.django_db
RECORDS = "/api/v1/records/"


def follow(client, url, link="next"):
    while url:
        page = client.get(url).json()
        yield from page["results"]
        url = page[link]


def test_a_record_has_the_public_columns(client):
    record = make_record(
        number=7, month=3, day=24, males=1, females=2, place_text="Kuopio", place_id="kuopio"
    )
    response = client.get(RECORDS, headers={"Origin": "https://example.org", "Accept": "text/html"})
    (row,) = response.json()["results"]
    expected = {
        "id": record.pk, "image": record.opening.image, "side": "left", "number": 7, "year": 1880, "month": 3,
        "day": 24, "direction": "out", "name_text": "Juho Antinpoika Tikkanen", "males": 1, "females": 2,
        "persons": 3, "place_text": "Kuopio", "place_id": "kuopio", "parish": "pielavesi", "birth_year": None,
        "url": f"http://testserver/records/{record.pk}/",
    }  # fmt: skip
    assert {name: row[name] for name in expected} == expected
    assert 55 < row["distance_km"] < 65
    assert response["Access-Control-Allow-Origin"] == "*"


@pytest.mark.parametrize("query", ["", "order=year", "q=Juho", "q=Juho&order=year"])
def test_paging_neither_skips_nor_repeats_while_records_come_and_go(client, query):
    records = make_records([{"year": (1880, None, 1876)[n % 3]} for n in range(30)])
    seen = []
    for row in follow(client, f"{RECORDS}?limit=4&{query}"):
        seen.append(row["id"])
        if len(seen) == 8:  # the record that the cursor names goes too
            Record.objects.filter(pk__in=seen[4:]).delete()
            make_record(year=1875)
    assert len(seen) == len(set(seen))
    assert set(seen) >= {record.pk for record in records}


def test_by_year_puts_unknown_years_last_and_pages_backwards(client):
    make_records([{"year": year} for year in (1880, None, 1876, 1880)])
    assert [row["year"] for row in follow(client, f"{RECORDS}?order=year&limit=1")] == [
        1876,
        1880,
        1880,
        None,
    ]
    backwards = follow(client, f"{RECORDS}?order=year&limit=1&cursor=last", "previous")
    assert [row["year"] for row in backwards] == [None, 1880, 1880, 1876]


def test_filters(client):
    make_records(
        [
            {"number": 1, "place_id": "kuopio", "month": 5, "sex": "male", "title": "Dräng", "males": 1},
            {"number": 2, "place_id": "helsinki", "direction": "in", "year": 1885, "month": 2,
             "birth_year": 1861, "birth_month": 3, "birth_day": 24},
            {"number": 3, "year": None, "direction": "", "place_text": "?"},
            {"number": 4, "duplicate": True},
        ]
    )  # fmt: skip
    make_record(make_book("uskela"), number=5, place_id="pielavesi", year=1890, name_text="Anna Lind")
    expected = {
        "": [1, 2, 3, 5],
        "parish=&q=&exact=false": [1, 2, 3, 5],
        "parish=uskela": [5],
        "place=kuopio,helsinki": [1, 2],
        "place=kuopio&place=helsinki": [1, 2],
        "direction=in": [2],
        "year_min=1881&year_max=1885": [2],
        "month=5&sex=male&standing=farmhand&movers=male": [1],
        "birth_date=24.3.1861": [2],
        "age_min=23&age_max=23": [2],
        "distance_max=100": [1],
        "distance_min=100": [2, 5],
        "unknown=year,direction&known=place_text": [3],
        "stage=no_year": [3],
        "stage=duplicate": [4],
        "duplicates=include&parish=pielavesi": [1, 2, 3, 4],
        "province=turku-pori": [5],
        "destination=pielavesi": [2, 5],
        "area=kuopio&crossing=in": [2, 5],
        "place_kind=town": [1, 2],
        "near=turku&radius_km=80": [5],
        "near=24.94,60.17&radius_km=20&spatial_end=place": [2],
        "bbox=26,63,27.5,64": [1, 2, 3],
        "bbox=-180,-90,180,90": [1, 2, 3, 5],
    }
    assert {q: [row["number"] for row in follow(client, f"{RECORDS}?{q}")] for q in expected} == expected


def test_a_bad_parameter_is_a_400_that_names_it(client):
    bad = [
        "parsh=pielavesi",
        "parish=atlantis",
        "year_min=abc",
        "year_min=1&year_min=2",
        "direction=up",
        "exact=maybe",
        "year_max=1800&year_min=1900",
        "q=" + "a" * 201,
        "q=" + "a+" * 17,
        "q=a%00b",
        "place=%00",
        "near=%00",
        "bbox=1,2,3",
        "bbox=30,60,20,70",
        "radius_km=nan",
        "near=25,91",
        "birth_date=1861-02-30",
        "month=13",
        "book=99999999999999999999",
        "unknown=everything",
        "cursor=junk",
        "limit=0",
        "limit=1001",
        "format=xml",
    ]
    for url in (RECORDS, "/api/v1/records.csv"):
        for query in bad:
            response = client.get(f"{url}?{query}")
            assert response.status_code == 400, query
            assert list(response.json()["errors"]) == [query.partition("=")[0]]
    assert "Did you mean parish?" in client.get(f"{RECORDS}?parsh=x").json()["detail"]


def test_a_retired_id_redirects(client):
    record = make_record()
    RetiredRecord.objects.create(id=10**9, opening=record.opening, table=0, row=0, successor=record.pk)
    assert client.get(f"{RECORDS}{10**9}/", follow=True).json()["id"] == record.pk
    assert client.get(f"{RECORDS}{10**30}/").status_code == 404


def test_it_is_read_only(admin_client):
    assert admin_client.post(RECORDS).status_code == 405


def test_pages_through_many_parishes_whose_records_interleave(client):
    parishes = [
        "pielavesi",
        "maaninka",
        "keitele",
        "kuopio",
        "nilsia",
        "karttula",
        "rautalampi",
        "iisalmi",
        "uskela",
    ]
    books = [make_book(parish) for parish in parishes]
    for turn in range(2):
        for number, book in enumerate(books):
            make_records([{"month": 1 + (number + turn + n) % 8} for n in range(2)], book)
    for query, lookups in {"": {}, "month=1": {"month": 1}}.items():
        expected = list(
            Record.objects.filter(**lookups)
            .exclude(parish="uskela")
            .order_by("id")
            .values_list("id", flat=True)
        )
        url = f"{RECORDS}?province=kuopio&limit=5&{query}"
        assert [row["id"] for row in follow(client, url)] == expected
        assert sorted(row["id"] for row in follow(client, f"{url}&cursor=last", "previous")) == expected
