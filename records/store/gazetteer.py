"""The gazetteer's way into PostGIS, and back out with what operators have changed."""

from dataclasses import replace
from typing import Any

from django.contrib.gis.geos import Point
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from records.domain import gazetteer
from records.domain.gazetteer import Gazetteer, Place
from records.models import Parish, PlaceName
from records.models.places import OPERATOR

SHIPPED_FIELDS = ["name_fi", "name_sv", "kind", "region", "point", "symbolic", "rural_parish_of"]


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
    """Receives `post_migrate`. The tables may not be there yet after migrating part of the way."""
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
    return Parish(
        id=place.id,
        name_fi=place.name_fi,
        name_sv=place.name_sv,
        kind=place.kind,
        region=place.region,
        point=Point(place.lon, place.lat, srid=4326),
        symbolic=place.symbolic,
        rural_parish_of_id=place.rural_parish_of,
    )


def _place(parish: Parish, shipped: Place | None) -> Place:
    """The shipped place supplies what the database does not hold, such as the year of founding."""
    return replace(
        shipped or Place(parish.id, parish.name_fi),
        name_fi=parish.name_fi,
        name_sv=parish.name_sv,
        kind=parish.kind,
        region=parish.region,
        lat=parish.point.y,
        lon=parish.point.x,
        symbolic=parish.symbolic,
        rural_parish_of=parish.rural_parish_of_id,
    )
