import pytest

from extraction.pipeline.interpretation.people.names import parse_name


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Piika Anna Kaisa Juhontytär Ojala", ("Piika", "Anna Kaisa", "Juhontytär", "Ojala", "female")),
        ("Drg Karl Henriksson Savolainen m fam", ("Drg", "Karl", "Henriksson", "Savolainen", "male")),
        ("Bonde dotter Eva Elias dr Niskanen", ("Bonde dotter", "Eva", "Elias dr", "Niskanen", "female")),
        ("Torpparinpoika Matti Aho vaimoineen", ("Torpparinpoika", "Matti", "", "Aho", "male")),
        ("Nyberg, Hilda Maria Karlsdr änka", ("änka", "Hilda Maria", "Karlsdr", "Nyberg", "female")),
        ("Markkanen Erik Aaronp.", ("", "Erik", "Aaronp.", "Markkanen", "male")),
        ("Renki Juho Lahti Vaimo Hilma Aho", ("Renki", "Juho", "", "Lahti", "male")),
        ("Pastori J. M. von Essen", ("Pastori", "J. M.", "", "von Essen", "male")),
        ("Piika Anna Aurora Laaksonen", ("Piika", "Anna Aurora", "", "Laaksonen", "female")),
        ("Frans Werner Malin", ("", "Frans Werner", "", "Malin", "male")),
        ("Hervanta drengen Johan Viktor Ahlgren", ("drengen", "Johan Viktor", "", "Ahlgren", "male")),
        ("Anders Sjöblom. Dreng B.B.p. 85. Bet N152", ("Dreng", "Anders", "", "Sjöblom", "male")),
        ("Dreng Jakob Ands. Päivärinta", ("Dreng", "Jakob", "Ands.", "Päivärinta", "male")),
        ("Tytär Arviida", ("Tytär", "Arviida", "", "", "female")),
        ("?", ("", "", "", "", "")),
    ],
)
def test_parts(text, parts):
    assert parse_name(text)[:5] == parts


def test_a_crofters_son_is_no_son_of_the_entry_above():
    assert [parse_name(text).relation for text in ("Son Johan", "Torp son Johan Aho")] == ["child", None]
