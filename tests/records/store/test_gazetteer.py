import pytest
from django.contrib.gis.geos import Point

from records.domain import gazetteer
from records.models import Parish, PlaceName
from records.store.gazetteer import current_gazetteer, store_gazetteer

pytestmark = pytest.mark.django_db


def test_migrating_loads_the_gazetteer():
    assert Parish.objects.count() == len(gazetteer.load())
    near = Parish.objects.filter(point__dwithin=(Point(24.94, 60.17, srid=4326), 5000))
    assert "helsinki" in near.values_list("pk", flat=True)
    assert current_gazetteer() == gazetteer.load()


def test_an_upgrade_mends_shipped_places_and_leaves_operators_work():
    Parish.objects.filter(pk="oulu").update(name_sv="Out of date")
    Parish.objects.filter(pk="ahlainen").update(name_sv="Hvittis", edited=True)
    Parish.objects.create(id="uusi", name_fi="Uusi", point=Point(25, 62), edited=True)
    PlaceName.objects.create(parish_id="uusi", name="Nyby")
    PlaceName.objects.filter(name="Vittisbofjärd").update(in_use=False)
    store_gazetteer()
    current = current_gazetteer()
    names = {(name.place_id, name.name) for name in current.names}
    assert Parish.objects.get(pk="oulu").name_sv == "Uleåborg"
    assert (current["ahlainen"].name_sv, current["ahlainen"].founded) == ("Hvittis", 1908)
    assert ("uusi", "Nyby") in names
    assert ("ahlainen", "Vittisbofjärd") not in names
