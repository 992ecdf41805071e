"""A synthetic country whose true moves are known, and its books as a machine might have read them."""

from collections import Counter, defaultdict
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from records.domain import gazetteer
from tests.factories import make_book, make_opening, make_records

GIVEN = [
    "Juho",
    "Matti",
    "Antti",
    "Pekka",
    "Heikki",
    "Anna",
    "Maria",
    "Eeva",
    "Liisa",
    "Kaisa",
    "Olli",
    "Taavetti",
]
STEMS = ["Tikka", "Huttu", "Kokko", "Savolai", "Parta", "Ruotsalai", "Korho", "Väisä", "Lappalai", "Remes"]
ENDINGS = ["nen", "la", "mäki", "aho", "harju"]
FAMILY_SIZES = [1] * 7 + [2, 3, 5]
MISREAD = 0.19  # of the letters of names, as in the paper
LATE = 0.12  # of the arrivals, which are entered in the next year
PLACE_LOST = 0.01
BOOKS_MISSING, IMAGES_MISSING = 0.3, 0.04
ROWS_AN_IMAGE = 40


class Country(NamedTuple):
    parishes: list[str]
    years: range
    moves: Counter  # persons by year of leaving, origin and destination
    whole: set  # the parishes, years and directions of which every entry is in the books
    entered: set  # those of which any is

    def covered(self, year, origin, destination):
        return (origin, year, "out") in self.whole or (destination, year, "in") in self.whole


def make_country(parishes, years, moves, seed=1):
    """Moves follow a gravity model. Each parish has a book of arrivals and one of departures, if not lost.

    The two entries of a move have the same `number`.
    """
    rng, places = Random(seed), gazetteer.load()
    size = {parish: rng.lognormvariate(0, 0.5) for parish in parishes}
    routes = [(a, b) for a in parishes for b in parishes if a != b]
    pull = [size[a] * size[b] / (10 + places.distance_km(a, b)) for a, b in routes]
    truth, lists = Counter(), defaultdict(list)
    for number, (origin, destination) in enumerate(rng.choices(routes, pull, k=moves), 1):
        year, persons = rng.choice(range(years.start - 1, years.stop)), rng.choice(FAMILY_SIZES)
        name = f"{rng.choice(GIVEN)} {rng.choice(GIVEN)} {rng.choice(STEMS)}{rng.choice(ENDINGS)}"
        born = year - rng.randint(16, 50)
        truth[year, origin, destination] += persons * (year in years)
        ends = (origin, "out", destination, year), (destination, "in", origin, year + (rng.random() < LATE))
        for parish, direction, place, entered in ends:
            lists[parish, direction].append(
                {"year": entered, "direction": direction, "males": persons, "birth_year": born}
                | {"name_text": _misread(name, rng), "place_text": place, "number": number}
                | {"place_id": None if rng.random() < PLACE_LOST else place}
            )
    country = Country(parishes, years, +truth, set(), set())
    for (parish, direction), rows in sorted(lists.items()):
        if rng.random() >= BOOKS_MISSING:
            _bind(country, parish, direction, sorted(rows, key=lambda row: row["year"]), rng)
    return country


def _misread(name, rng):
    slips = [lambda _: rng.choice(ascii_lowercase), lambda _: "", lambda c: c + rng.choice(ascii_lowercase)]
    return "".join(rng.choice(slips)(letter) if rng.random() < MISREAD else letter for letter in name)


def _bind(country, parish, direction, rows, rng):
    first = rng.choice([country.years[0]] * 2 + [country.years[len(country.years) // 2]])
    rows = [row for row in rows if first <= row["year"] < country.years.stop]
    book = make_book(parish, first_year=first, last_year=country.years[-1], made_up=True)
    images = [rows[start : start + ROWS_AN_IMAGE] for start in range(0, len(rows), ROWS_AN_IMAGE)]
    kept, lost = [], set()
    for number, on_it in enumerate(images, 1):
        if 1 < number < len(images) and rng.random() < IMAGES_MISSING:
            lost.update(row["year"] for row in on_it)
        else:
            opening = make_opening(book, number=number)
            kept += [row | {"opening_id": opening.pk} for row in on_it]
    make_records(kept, opening=opening)
    country.entered.update((parish, row["year"], direction) for row in kept)
    country.whole.update((parish, row["year"], direction) for row in kept if row["year"] not in lost)
