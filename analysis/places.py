"""The gazetteer as charts and maps need it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from django.db.models import FloatField, Func
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from analysis.projection import PLANE
from records.domain.folding import plain
from records.filters.provinces import ABROAD, FINLAND, PROVINCE_OF_REGION
from records.models import Parish, PlaceName
from records.store.editions import for_each_edition


@dataclass(frozen=True, slots=True)
class Place:
    id: str
    name: str
    kind: str
    province: str  # or ABROAD; empty for a place in Finland whose region is no province
    town: str  # the town of a rural parish; any other place's own id
    symbolic: bool
    lon: float
    lat: float
    x: float
    y: float

    def lies_in(self, area: str) -> bool:
        return self.province != ABROAD if area == FINLAND else self.province == area


class Places:
    """Every place, named in the visitor's language."""

    def __init__(self) -> None:
        self._places = _stored("name_sv" if get_language() == "sv" else "name_fi")

    def __getitem__(self, place_id: str) -> Place:
        return self._places[place_id]

    def __iter__(self) -> Iterator[Place]:
        return iter(self._places.values())

    @cached_property
    def by_town(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for place in self:
            groups[place.town].append(place.id)
        return {town: sorted(ids) for town, ids in groups.items()}


@for_each_edition
def _stored(name: str) -> dict[str, Place]:
    rows = Parish.objects.order_by().values_list(
        *("id", name, "name_fi", "kind", "region", "rural_parish_of", "symbolic"),
        Func("point", template="ST_X(%(expressions)s::geometry)", output_field=FloatField()),
        Func("point", template="ST_Y(%(expressions)s::geometry)", output_field=FloatField()),
    )
    return _by_id(tuple(rows))


@lru_cache(maxsize=2)  # Swedish names and Finnish ones, until an operator changes a place
def _by_id(rows: tuple[Any, ...]) -> dict[str, Place]:
    xs, ys = PLANE([row[-2] for row in rows], [row[-1] for row in rows])
    places = {}
    for (id, name, finnish, kind, region, town, symbolic, lon, lat), x, y in zip(rows, xs, ys, strict=True):
        province = ABROAD if kind == ABROAD else PROVINCE_OF_REGION.get(region, "")
        places[id] = Place(
            id, name or finnish, kind, province, town or id, symbolic, lon, lat, round(x, 1), round(y, 1)
        )
    return places


class Shown:
    """Places as a study shows them: a town and its rural parish as one, or apart."""

    def __init__(self, places: Places, joined: bool, home: str = "") -> None:
        self.places = places
        # The parish under study is never joined to its own town: moves between the two would vanish.
        self._groups = {
            town: ids for town, ids in places.by_town.items() if joined and len(ids) > 1 and home not in ids
        }
        self._towns = {place_id: town for town, ids in self._groups.items() for place_id in ids}

    def id(self, place_id: str) -> str:
        return self._towns.get(place_id, place_id)

    def members(self, shown_id: str) -> list[str]:
        return self._groups.get(shown_id, [shown_id])

    def name(self, shown_id: str) -> str:
        name = self.places[shown_id].name
        return _("%(town)s, town and parish") % {"town": name} if shown_id in self._groups else name


def places_by_name(places: Collection[Place]) -> dict[str, set[str]]:
    """The ids of the places that go by each name, folded."""
    names = PlaceName.objects.filter(parish__in=[place.id for place in places]).values_list("parish", "name")
    found = defaultdict(set)
    for place_id, name in [*names, *((place.id, place.name) for place in places)]:
        found[folded(name)].add(place_id)
    return dict(found)


def folded(name: str) -> str:
    return " ".join(re.findall(r"[a-z]+", plain(name)))
