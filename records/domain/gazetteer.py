"""The places that a move can start or end at, with every name that they go by.

The facts are in `records/data`, whose README gives their sources.
"""

import csv
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources

from records.domain.distances import geodesic_km

OPERATOR = "operator"  # the source of a name that links for sure
LOCALITY = "locality"  # the source of the name of a district, mill or town within a place


@dataclass(frozen=True, slots=True)
class Place:
    id: str
    name_fi: str
    name_sv: str = ""
    kind: str = "parish"  # parish, town or abroad
    region: str = ""  # province or country
    lat: float = 0.0
    lon: float = 0.0
    symbolic: bool = False  # the point only marks a country, and gives no distances
    rural_parish_of: str | None = None  # the town of the same name
    founded: int | None = None  # as a civil municipality; the parish is often older
    split_from: tuple[str, ...] = ()
    municipality_codes: tuple[int, ...] = ()  # Statistics Finland's
    has_books: bool = False  # the catalogue lists migration books of its own


@dataclass(frozen=True, slots=True)
class PlaceName:
    place_id: str
    name: str
    source: str = OPERATOR


class Gazetteer:
    """The places and their names. Immutable, and equal ones hash alike, so indexes are built once."""

    def __init__(
        self,
        places: Iterable[Place],
        names: Iterable[PlaceName] = (),
        catalogue: Mapping[str, str] | None = None,
    ) -> None:
        self.places: Mapping[str, Place] = {place.id: place for place in places}
        self.catalogue: Mapping[str, str] = dict(catalogue or {})  # the catalogue's slug: gazetteer id
        own = (
            PlaceName(place.id, name, "gazetteer")
            for place in self.places.values()
            for name in (place.name_fi, place.name_sv)
            if name
        )
        distinct: dict[tuple[str, str], PlaceName] = {}
        for name in (*names, *own):
            if name.place_id not in self.places:
                raise ValueError(f"The name {name.name!r} is given to an unknown place, {name.place_id!r}.")
            key = name.place_id, name.name
            if key not in distinct or name.source == OPERATOR:
                distinct[key] = name
        self.names: tuple[PlaceName, ...] = tuple(distinct.values())
        self._identity = (frozenset(self.places.values()), frozenset(self.names))

    def __getitem__(self, place_id: str) -> Place:
        return self.places[place_id]

    def __contains__(self, place_id: object) -> bool:
        return place_id in self.places

    def __iter__(self) -> Iterator[Place]:
        return iter(self.places.values())

    def __len__(self) -> int:
        return len(self.places)

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Gazetteer) and self._identity == other._identity)

    def parish_of_slug(self, slug: str) -> str | None:
        """The parish of a file name or catalogue row, where `kuopio` is the rural parish."""
        slug = slug.lower()
        plain = slug.replace("_", "-")
        return self.catalogue.get(slug) or (plain if plain in self else None)

    def distance_km(self, one: str, other: str) -> float | None:
        """The distance between two places; None where either point is symbolic."""
        a, b = self[one], self[other]
        return None if a.symbolic or b.symbolic else float(geodesic_km(a.lat, a.lon, b.lat, b.lon))


def _rows(file_name: str) -> list[dict[str, str]]:
    text = (resources.files("records") / "data" / file_name).read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines()))


def _place(row: Mapping[str, str]) -> Place:
    return Place(
        id=row["id"],
        name_fi=row["name_fi"],
        name_sv=row["name_sv"],
        kind=row["kind"],
        region=row["region"],
        lat=float(row["lat"]),
        lon=float(row["lon"]),
        symbolic=row["coord_precision"] == "symbolic",
        rural_parish_of=row["rural_parish_of"] or None,
        founded=int(row["municipality_from"]) if row["municipality_from"] else None,
        split_from=tuple(filter(None, row["municipality_split_from"].split("|"))),
        municipality_codes=tuple(map(int, filter(None, row["municipality_code"].split("|")))),
        has_books=bool(row["catalogue_slugs"]),
    )


@cache
def load() -> Gazetteer:
    """The gazetteer that ships with Muutto."""
    names = [PlaceName(row["id"], row["name"], row["source"]) for row in _rows("names.csv")]
    for row in _rows("localities.csv"):
        names += [PlaceName(row["id"], name, LOCALITY) for name in row["names"].split("|")]
    return Gazetteer(
        map(_place, _rows("parishes.csv")),
        names,
        {row["catalogue_slug"]: row["id"] for row in _rows("catalogue_crosswalk.csv")},
    )
