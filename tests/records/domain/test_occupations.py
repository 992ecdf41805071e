import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from records.domain.occupations.coding import Occupation, code_title
from records.domain.occupations.standings import STANDINGS
from records.domain.occupations.vocabulary import load

CODED = {
    ("62120", 10, "", "", "maid"): ["Piika", "Pig.", "Tjenstepigan", "torpan piika", "Piika Leski"],
    ("62110", 12, "", "", "farmhand"): ["DRÄNG", "Drengen", "Renkipoika", "Inh son drg"],
    ("62110", 12, "", "child", "farmhand"): ["Rengintytär", "Rengin tytär", "Drängson"],
    ("62110", 12, "", "wife", "farmhand"): ["Drg hu", "Rengin waimo"],
    ("54010", 9, "", "", "servant"): ["Palvelija", "palv."],
    ("44130", 4, "", "", "trade"): ["Maakauppias", "Maakaupp", "Landthandlanden"],
    ("61110", 8, "former", "child", "farmer"): ["f. d. B. dr", "ent. Taloll. tytär"],
    ("61115", 10, "", "child", "tenant"): [
        "Torp:son",
        "Trptr",
        "Trppoika",
        "Torpparintytär",
        "Torparedotter",
    ],
    ("61115", 10, "", "kin", "tenant"): ["Trp brors dr"],
    ("79100", 9, "apprentice", "", "artisan"): ["Räätälin oppilas", "Skräddare lärl."],
    ("83110", 7, "", "", "artisan"): ["Brukssmeden", "Seppä"],
    ("58340", 9, "", "", "soldier"): ["Sotamies", "Skarpskytten"],
    ("58220", 4, "", "", "gentry"): ["Nimismies", "Nimiesmies"],
    ("", None, "conscript", "", "conscript"): ["Asevelvollinen", "Asevelv.", "Värnpliktige"],
    ("", None, "lodger", "child", "lodger"): ["Inh. dr", "Loistyttö", "Kyl. lopp. tytär"],
    ("", None, "wife", "", "wife"): ["Waim:", "Hu"],
    ("", None, "", "", "other"): ["Pigmentti", "?", "Tikkanen", "Josefina"],
    ("", None, "", "", ""): [""],
}


@pytest.mark.parametrize(("expected", "titles"), CODED.items())
def test_a_title_is_coded_however_it_is_written(expected, titles):
    assert {title: code_title(title) for title in titles} == dict.fromkeys(titles, Occupation(*expected))


def test_the_sex_tells_a_farmhand_from_a_daughter():
    assert [code_title("Dr.", sex).standing for sex in ("male", "female")] == ["farmhand", "child"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=60) | st.sampled_from(sorted(load().common)), max_size=10).map(" ".join))
def test_any_text_gets_a_standing_and_a_class_only_with_a_code(title):
    found = code_title(title)
    assert (found.standing in STANDINGS) == bool(title)
    assert (found.hisclass in range(1, 13)) == bool(found.hisco)
