"""The stored places, kept in memory between changes to the collection."""

from collections.abc import Iterable

from records.models import Parish, Record
from records.store.editions import for_each_edition


@for_each_edition
def places_by_id() -> dict[str, Parish]:
    """In the order of their ids."""
    return {place.pk: place for place in Parish.objects.order_by("pk")}


def with_places(records: Iterable[Record]) -> list[Record]:
    """The records with their parishes and places at hand. Joining those takes longer than the rest."""
    found, places = list(records), places_by_id()
    for record in found:
        for name in ("parish", "place", "birth_place"):
            if place := places.get(getattr(record, f"{name}_id")):
                setattr(record, name, place)
    return found
