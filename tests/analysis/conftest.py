"""A small synthetic collection with every kind of record that a study has to cope with."""

import json
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from random import Random

import pytest

from tests.factories import make_book, make_opening, make_records

PLACES = [
    "kiuruvesi",
    "keitele",
    "maaninka",
    "kuopio",
    "kuopion-msrk",
    "iisalmi",
    "pielavesi",
    "helsinki",
    "oulu",
]
PLACES += ["viipuri", "pietari", "amerikka", None]
TITLES = ["Piika", "pig.", "St. Dräng", "Torp. dr", "Lukkari", "", ""]


def random_rows(rng, years, number):
    rows = []
    for _ in range(number):
        place, year = rng.choice(PLACES), rng.choice([*years, *years, None])
        males, females = rng.choice([(1, 0), (0, 1), (None, 1), (2, 3), (None, None)])
        rows.append(
            {
                "name_text": rng.choice(["Juho Tikkanen", "Anna Ruotsalainen"]),
                "year": year,
                "month": rng.choice([None, 3, 11, 11]),
                "direction": rng.choice(["in", "in", "in", "out", "out", "out", ""]),
                "place_id": place,
                "place_text": place or rng.choice(["", "Xyz"]),
                "place_undecided": place == "kuopio" and rng.random() < 0.5,
                "males": males,
                "females": females,
                "title": rng.choice(TITLES),
                "birth_year": rng.choice([None, (year or 1880) - rng.choice([3, 19, 20, 24, 80])]),
                "duplicate": rng.random() < 0.08,
            }
        )
    return rows


@pytest.fixture
def whole_book(db):
    """Makes a book that is read from cover to cover: the rows, spread over two openings in order."""

    def make(parish, first, last, rows, **fields):
        book = make_book(parish, first_year=first, last_year=last, **fields)
        for half in (rows[: len(rows) // 2], rows[len(rows) // 2 :]):
            make_records(half, opening=make_opening(book))
        return book

    return make


@pytest.fixture
def collection(whole_book):
    rng = Random(5)
    seen_twice = {
        "year": 1881,
        "month": 10,
        "name_text": "Taavetti Heikinpoika Väisänen",
        "males": 2,
        "females": 1,
    }
    left = [seen_twice | {"direction": "out", "place_id": "kiuruvesi"}]
    came = [seen_twice | {"direction": "in", "place_id": "pielavesi"}]
    return [
        whole_book("pielavesi", 1880, 1882, random_rows(rng, range(1880, 1883), 110) + left),
        whole_book("pielavesi", 1885, 1886, random_rows(rng, range(1885, 1887), 40)),
        whole_book("kiuruvesi", 1880, 1883, random_rows(rng, range(1880, 1884), 50) + came),
        whole_book("helsinki", 1881, 1882, random_rows(rng, range(1881, 1883), 30)),
        whole_book("kuopion-msrk", 1881, 1882, random_rows(rng, range(1881, 1883), 30)),
        whole_book(None, 1880, 1881, random_rows(rng, range(1880, 1882), 10)),
        whole_book("pielavesi", 2000, 2001, random_rows(rng, range(2000, 2002), 20)),  # under embargo
    ]


@pytest.fixture
def study(client):
    """Gives what a page hands to its scripts, with the charts by id."""

    def get(address):
        response = client.get(address)
        assert response.status_code == 200, response.text
        data = json.loads(re.search(r'id="study-data"[^>]*>(.*?)</script>', response.text)[1])
        return data | {"charts": {chart["id"]: chart for chart in data["charts"]}, "response": response}

    return get


@pytest.fixture
def publisher():
    servers = []

    def serve(folder):
        servers.append(HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)))
        threading.Thread(
            target=servers[-1].serve_forever, kwargs={"poll_interval": 0.02}, daemon=True
        ).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
