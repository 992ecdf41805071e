"""The gazetteer's way into PostGIS, and back out with what operators have changed."""

from dataclasses import replace
from typing import Any

from django.contrib.gis.geos import Point
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from records.domain import gazetteer
from records.domain.gazetteer import OPERATOR, Gazetteer, Place
from records.models import Parish, PlaceName

SAME_FIELDS = ["name_fi", "name_sv", "kind", "region", "symbolic"]  # of a Parish and of a Place
SHIPPED_FIELDS = [*SAME_FIELDS, "point", "rural_parish_of"]


@transaction.atomic
def store_gazetteer() -> None:
    """Bring the database up to the shipped gazetteer, leaving operators' work alone."""
    shipped = gazetteer.load()
    stored = {parish.id: parish for parish in Parish.objects.all()}
    stale = [
        _parish(place)
        for place in shipped
        if (parish := stored.get(place.id)) is None or not (parish.edited or _place(parish, place) == place)
    ]
    Parish.objects.bulk_create(
        stale, update_conflicts=True, unique_fields=["id"], update_fields=SHIPPED_FIELDS
    )
    names = {(name.place_id, name.name): name.source for name in shipped.names}
    stored_names = set()
    for pk, parish_id, name, source in PlaceName.objects.values_list("pk", "parish", "name", "source"):
        stored_names.add((parish_id, name))
        if source != OPERATOR and (parish_id, name) not in names:
            PlaceName.objects.filter(pk=pk).delete()
    PlaceName.objects.bulk_create(
        [
            PlaceName(parish_id=parish_id, name=name, source="gazetteer" if source == OPERATOR else source)
            for (parish_id, name), source in names.items()
            if (parish_id, name) not in stored_names
        ],
        ignore_conflicts=True,
    )


def store_after_migrating(**_: Any) -> None:
    """Stores the gazetteer on `post_migrate`, unless migrating stopped part of the way."""
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes("records")):
        store_gazetteer()


def current_gazetteer() -> Gazetteer:
    """The shipped gazetteer with the operators' places and names, and without the names turned off."""
    shipped = gazetteer.load()
    places = [_place(parish, shipped.places.get(parish.id)) for parish in Parish.objects.filter(edited=True)]
    in_use = PlaceName.objects.filter(in_use=True)
    added = [
        gazetteer.PlaceName(*row) for row in in_use.filter(source=OPERATOR).values_list("parish", "name")
    ]
    turned_off = set(PlaceName.objects.filter(in_use=False).values_list("parish", "name"))
    if not (places or added or turned_off):
        return shipped
    kept = [name for name in shipped.names if (name.place_id, name.name) not in turned_off]
    return Gazetteer([*shipped, *places], [*kept, *added], shipped.catalogue)


def _parish(place: Place) -> Parish:
    same = {name: getattr(place, name) for name in SAME_FIELDS}
    point = Point(place.lon, place.lat, srid=4326)
    return Parish(id=place.id, point=point, rural_parish_of_id=place.rural_parish_of, **same)


def _place(parish: Parish, shipped: Place | None) -> Place:
    """A stored place as the gazetteer's. The shipped one supplies the rest, such as the founding year."""
    place = replace(shipped or Place(parish.id, ""), **{name: getattr(parish, name) for name in SAME_FIELDS})
    return replace(place, lat=parish.point.y, lon=parish.point.x, rural_parish_of=parish.rural_parish_of_id)
