import pytest

from extraction.review.wording import PlaceWording
from records.domain import gazetteer


@pytest.mark.parametrize(
    ("read", "place", "shown"),
    [
        ("Kuopis", "kuopio", "Kuopio"),
        ("Kuopiosn 3", "kuopio", "Kuopioon"),
        ("Nilsiasta", "nilsia", "Nilsiästä"),
        ("Maaninqalle", "maaninka", "Maaningalle"),
        ("Helsingfars", "helsinki", "Helsingfors"),
        ("Pielavedelta", "pielavesi", "Pielavedeltä"),
    ],
)
def test_a_misreading_is_shown_under_the_nearest_real_form(read, place, shown):
    assert PlaceWording(gazetteer.load()).nearest(read, place) == shown
