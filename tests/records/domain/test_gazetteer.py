import numpy as np
import pytest
from pyproj import Geod

from records.domain import gazetteer
from records.domain.distances import geodesic_km
from records.domain.gazetteer import Place, PlaceName
from records.domain.reasons import SENTENCES, Reason
from records.domain.roles import LABELS, Role
from tests.support.gazetteers import extended


def test_the_catalogues_kuopio_is_the_rural_parish():
    places = gazetteer.load()
    assert places.parish_of_slug("kuopio") == "kuopion-msrk"
    assert places["kuopion-msrk"].rural_parish_of == "kuopio"
    assert places.parish_of_slug("nowhere") is None


def test_distances_leave_out_symbolic_points():
    places = gazetteer.load()
    assert places.distance_km("turku", "helsinki") == pytest.approx(150, abs=3)
    assert places.distance_km("turku", "amerikka") is None


def test_an_operators_additions_leave_the_shipped_gazetteer_alone():
    def extend():
        return extended([Place("valamo", "Valamo")], [PlaceName("valamo", "Luostari")])

    assert "valamo" in extend() and "valamo" not in gazetteer.load()
    assert extend() == extend() != gazetteer.load()
    assert hash(extend()) == hash(extend())


def test_a_name_for_an_unknown_place_is_refused():
    with pytest.raises(ValueError, match="atlantis"):
        extended(names=[PlaceName("atlantis", "Atlantis")])


def test_every_code_has_its_words():
    assert set(SENTENCES) == set(Reason)
    assert set(LABELS) == set(Role)


def test_distances_are_the_ellipsoids():
    places = [place for place in gazetteer.load() if not place.symbolic]
    lat, lon = np.array([[place.lat, place.lon] for place in places]).T
    for shift in (0, 1, 77):
        to_lat, to_lon = np.roll(lat, shift), np.roll(lon, shift)
        exact = Geod(ellps="WGS84").inv(lon, lat, to_lon, to_lat)[2] / 1000
        assert geodesic_km(lat, lon, to_lat, to_lon) == pytest.approx(exact, rel=3e-6, abs=1e-6)
