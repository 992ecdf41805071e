import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pipeline.interpretation.people.names import name_of
from extraction.pipeline.interpretation.people.tagging import shipped_tagger
from extraction.pipeline.interpretation.people.tags import Style


def tags(text, style=Style.UNKNOWN):
    return "".join(word.tag for word in shipped_tagger().tag([text], style)[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("d. 12 Maj 1785 inflyttade drängen Johan Mattsson med hustru Maria ifrån Lojo", "DDDDVTGPOWGVL"),
        ("Helmikuun 3 p. muutti piika Liisa Antintytär Korhonen Kuopioon", "DDDVTGPSL"),
    ],
)
def test_free_text_has_a_date_a_direction_and_a_place(text, expected):
    assert tags(text, Style.PROSE) == expected


def test_the_pages_habit_weighs_on_a_name_that_could_be_read_either_way():
    def first_as_surname(style):
        word = shipped_tagger().tag(["Martin Oskar"], style)[0][0]
        return word.for_surname if word.tag == "S" else 1 - word.for_surname

    assert first_as_surname(Style.SURNAME_FIRST) > 5 * first_as_surname(Style.SURNAME_LAST)


def test_a_lost_space_is_put_back():
    assert tags("Piika AnnaLaukkanen") == "TGS"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text('Anna Juho vaimo ja 3 lasta,;.:?"/-Åé²', max_size=60) | st.text(), max_size=5))
def test_any_texts_are_tagged_together_as_they_are_alone(texts):
    for text, words in zip(texts, shipped_tagger().tag(texts), strict=True):
        (alone,) = shipped_tagger().tag([text])
        assert [word.probability for word in words] == pytest.approx([w.probability for w in alone], abs=1e-4)
        assert all(text[word.start : word.end] == word.text for word in words)
        name = name_of(words)
        assert name.size >= 1
        assert all(0 <= chance <= 1.0001 for chance in name.chances)
