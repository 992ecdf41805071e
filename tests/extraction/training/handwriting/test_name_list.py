from random import Random

import pytest

from extraction.pipeline.inputs.errors import InputError
from extraction.training.handwriting import CellTexts
from extraction.training.handwriting.name_list import name_list

TABLE = "name,N,gender,type\nUntamo,9,M,F\nTellervo,9,F,F\nRautakoura,4,,L\nAl-Amin,400,,L\n"


def test_made_up_names_draw_on_the_list_but_not_only_on_it():
    texts = CellTexts(Random(0), names=name_list(TABLE))
    surnames = [texts.surname() for _ in range(100)]
    assert 50 < surnames.count("Rautakoura") < 90 and "Al-Amin" not in surnames
    women = " ".join(texts.name(female=True) for _ in range(100))
    assert "Tellervo" in women and "Untamo" not in women


@pytest.mark.parametrize(
    ("table", "cause"), [("name\nAho\n", "no column"), (TABLE.replace(",L", ",F"), "surnames")]
)
def test_a_list_that_cannot_be_used_says_why(table, cause):
    with pytest.raises(InputError, match=cause):
        name_list(table)
