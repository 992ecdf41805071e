"""How likely each place is before its name is read: by size, distance, date and the book's habits."""

import csv
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from extraction.pipeline.interpretation.words.lexicon import read_data
from records.domain.distances import geodesic_km
from records.domain.gazetteer import Gazetteer, Place

# Moves fall off with the cube of the distance, once it is beyond the neighbouring parishes.
NEIGHBOURS_KM = 20.0
FALL = 3.1
TOWN_FALL = 2.4  # towns draw from further away
SAME_PROVINCE = 1.5
ANYWHERE = 0.05  # the share of moves that distance does not explain
WITNESS = 0.5  # of a cell, on where its book is from: the same few places are written again and again
SYMBOLIC_KM = 250.0
TOWN, CITY, COUNTRY, FOREIGN_PLACE, SMALL = 1.0, 5.0, 2.0, 0.1, 0.4  # sizes, beside a parish with books
CITIES = ("helsinki", "turku", "tampere", "viipuri", "pietari")
FEWEST_PAGES, MOST_PAGES, NO_BOOKS = 0.25, 5.0, 0.5  # a year, beside the median parish
OLD_ENOUGH = 1880  # municipalities founded before this were nearly all old parishes
NOT_YET = 0.1  # a chapel could be named before it was a parish
FOUNDING_SLACK, DECADES = 5, 20  # years
OWN_PARISH = 0.05  # a book seldom names it as the other end
TOWNS_BOOKS = 3  # how much likelier a town is as a book's own parish, or as a place at any distance


@dataclass(frozen=True, slots=True)
class Geography:
    """Arrays over the places, in the gazetteer's order."""

    size: np.ndarray
    since: np.ndarray  # the year from which it existed
    named_from: np.ndarray  # the first year in which a clerk may have meant it
    km: np.ndarray
    draw: np.ndarray  # home x place: the share of the home parish's moves
    towns: np.ndarray

    def prior(self, homes: np.ndarray, year: int | None) -> np.ndarray:
        """The prior of each place. `homes` says how likely each is to have kept the book."""
        prior = (1 - ANYWHERE) * homes @ self.draw + ANYWHERE * self.size / self.size.sum()
        if year is not None:
            prior = np.where(self.since > year + FOUNDING_SLACK, NOT_YET * prior, prior)
        return prior / prior.sum()

    def likely_homes(self, odds: np.ndarray, unlisted: float) -> np.ndarray:
        """Where a book is from. `odds` is cells x places: how well each cell reads as each place."""
        named = (1 - ANYWHERE) * self.draw + ANYWHERE * self.size / self.size.sum()
        fit = WITNESS * np.log(named @ odds.T + unlisted).sum(axis=1)
        homes = np.exp(fit - fit.max()) * self.size
        return homes / homes.sum()


@lru_cache(4)
def geography_of(gazetteer: Gazetteer) -> Geography:
    places = list(gazetteer)
    first_books, pages = _figures("first_books.csv"), _figures("parish_pages.csv")
    lat, lon = np.array([[place.lat, place.lon] for place in places]).T
    km = geodesic_km(lat[:, None], lon[:, None], lat, lon)
    symbolic = np.array([place.symbolic for place in places])
    km[:, symbolic] = km[symbolic, :] = SYMBOLIC_KM
    size = np.array([_size(place) for place in places])
    # A parish that filled more pages had more moves. The root allows for books that were filmed twice.
    size *= np.sqrt(np.clip([pages.get(place.id, NO_BOOKS) for place in places], FEWEST_PAGES, MOST_PAGES))
    towns = np.array([place.kind == "town" or place.id in CITIES for place in places])
    draw = size * (1 + km / NEIGHBOURS_KM) ** -np.where(towns, TOWN_FALL, FALL)
    regions = np.array([place.region for place in places])
    draw *= np.where(regions[:, None] == regions, SAME_PROVINCE, 1)
    np.fill_diagonal(draw, draw.diagonal() * OWN_PARISH)
    since = [first_books.get(place.id, place.founded or 0) for place in places]
    since = [year if year > OLD_ENOUGH else 0 for year in since]
    known_since = _figures("known_since.csv")
    return Geography(
        size=size * np.where(towns, TOWNS_BOOKS, 1),
        since=np.array(since),
        named_from=np.array(
            [known_since.get(place.id, year - DECADES + 1) for place, year in zip(places, since, strict=True)]
        ),
        km=km,
        draw=(draw / draw.sum(axis=1, keepdims=True)).astype(np.float32),
        towns=towns,
    )


def _figures(file_name: str) -> dict[str, float]:
    _, *rows = csv.reader(read_data(file_name).splitlines())
    return {place_id: float(figure) for place_id, figure in rows}


def _size(place: Place) -> float:
    if place.id in CITIES:
        return CITY
    if place.kind == "abroad":
        return COUNTRY if place.symbolic else FOREIGN_PLACE
    if place.kind == "town":
        return TOWN
    return 1.0 if place.founded or place.rural_parish_of else SMALL
