"""How likely each place is before its name is read: by size, distance, date and the book's habits."""

import csv
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from extraction.interpreting.lexicon import read_data
from records.gazetteer import EARTH_RADIUS_KM, Gazetteer, Place

# Moves fall off with the square of the distance, once it is beyond the neighbouring parishes.
NEIGHBOURS_KM = 20.0
FALL = 2.2
TOWN_FALL = 1.7  # towns draw from further away
ANYWHERE = 0.04  # the share of moves that distance does not explain
SYMBOLIC_KM = 250.0
TOWN, CITY, COUNTRY, FOREIGN_PLACE, SMALL = 1.0, 5.0, 2.0, 0.1, 0.4  # sizes, beside a parish with books
CITIES = ("helsinki", "turku", "tampere", "viipuri", "pietari")
OLD_ENOUGH = 1880  # municipalities founded before this were nearly all old parishes
NOT_YET = 0.1  # a chapel could be named before it was a parish
FOUNDING_SLACK = 5


@dataclass(frozen=True, slots=True)
class Geography:
    """Arrays over the places, in the gazetteer's order."""

    size: np.ndarray
    since: np.ndarray  # the year from which it existed
    km: np.ndarray
    draw: np.ndarray  # home x place: the share of the home parish's moves
    towns: np.ndarray

    def prior(self, homes: np.ndarray, year: int | None) -> np.ndarray:
        """`homes` says how likely each place is to be the parish that kept the book."""
        prior = (1 - ANYWHERE) * homes @ self.draw + ANYWHERE * self.size / self.size.sum()
        if year is not None:
            prior = np.where(self.since > year + FOUNDING_SLACK, NOT_YET * prior, prior)
        return prior / prior.sum()

    def likely_homes(self, mentions: np.ndarray) -> np.ndarray:
        """Where a book is from, judged by how often it names each place."""
        named = np.flatnonzero(mentions > 0.05)
        share = self.size[named] / self.size.sum()
        fit = np.log((1 - ANYWHERE) * self.draw[:, named] + ANYWHERE * share) @ np.sqrt(mentions[named])
        homes = np.exp(fit - fit.max()) * self.size
        return homes / homes.sum()


@lru_cache(4)
def geography_of(gazetteer: Gazetteer) -> Geography:
    places = list(gazetteer)
    first_books = {
        row["id"]: int(row["year"]) for row in csv.DictReader(read_data("first_books.csv").splitlines())
    }
    lat, lon = np.radians([[place.lat, place.lon] for place in places]).T
    points = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=1)
    km = EARTH_RADIUS_KM * np.arccos(np.clip(points @ points.T, -1, 1))
    symbolic = np.array([place.symbolic for place in places])
    km[:, symbolic] = km[symbolic, :] = SYMBOLIC_KM
    size = np.array([_size(place) for place in places])
    towns = np.array([place.kind == "town" or place.id in CITIES for place in places])
    draw = size * (1 + km / NEIGHBOURS_KM) ** -np.where(towns, TOWN_FALL, FALL)
    np.fill_diagonal(draw, draw.diagonal() * 0.05)  # a book seldom names its own parish as the other end
    since = [first_books.get(place.id, place.founded or 0) for place in places]
    return Geography(
        size=size * np.where(towns, 3, 1),
        since=np.array([year if year > OLD_ENOUGH else 0 for year in since]),
        km=km,
        draw=(draw / draw.sum(axis=1, keepdims=True)).astype(np.float32),
        towns=towns,
    )


def _size(place: Place) -> float:
    if place.id in CITIES:
        return CITY
    if place.kind == "abroad":
        return COUNTRY if place.symbolic else FOREIGN_PLACE
    if place.kind == "town":
        return TOWN
    return 1.0 if place.founded or place.rural_parish_of else SMALL
