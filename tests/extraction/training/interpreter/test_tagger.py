from random import Random

import pytest

from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.interpretation.people.tagging import Tagger, Weights
from extraction.pipeline.interpretation.people.tags import STATES, Tag, states_of
from extraction.training.interpreter.corrections import read_corrections
from extraction.training.interpreter.examples import Example, Piece
from extraction.training.interpreter.generated import generate
from extraction.training.interpreter.tagger import TaggerFitting


def letters(pieces):
    return "".join(piece.tag for piece in pieces)


def test_generated_entries_use_every_tag_and_only_known_states():
    examples = generate(1500, Random(1))
    assert {piece.tag for example in examples for piece in example.pieces} == set(Tag)
    assert {state for own in examples for state in states_of([w[1:] for w in own.words()])} <= set(STATES)


def test_a_parish_teaches_the_tagger_unless_it_is_held_out(tmp_path):
    text = "Piika Anna Qwxz"
    odd = Example(tuple(map(Piece.lettered, text.split(), "tgX")))
    fitting = TaggerFitting({"kitee": [odd] * 20}, generated=1500)
    fitting.fit().save(tmp_path / "tagger.npz")
    with (tmp_path / "tagger.npz").open("rb") as file:
        assert letters(Tagger(Weights.load(file)).tag([text])[0]) == "TGX"
    assert letters(Tagger(fitting.fit(without=["kitee"])).tag([text])[0]) == "TGS"


def test_corrections_become_examples(tmp_path):
    file = tmp_path / "checked.csv"
    file.write_text(
        "parish,name_text,read_text,given_names,surname\n"
        "kitee,Piika Anna Maria,,Anna,Maria\n"
        "juva,Renki Juho Tikkanen,Rmki Jnho Tik kamn,,\n",
        encoding="utf-8-sig",
    )
    found = read_corrections(file)
    assert [letters(example.pieces) for example in found["kitee"]] == ["TGS"]
    assert [(own.text, letters(own.pieces)) for own in found["juva"]] == [("Rmki Jnho Tik kamn", "TGSS")]


def test_a_file_with_no_names_is_refused(tmp_path):
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="no column name_text"):
        read_corrections(tmp_path / "other.csv")
