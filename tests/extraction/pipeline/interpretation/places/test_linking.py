import pytest

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.places.linking import Linker
from records.domain import gazetteer
from records.domain.gazetteer import PlaceName
from tests.support.gazetteers import extended
from tests.support.tables import entries, fields, framed


def link(text, home="pielavesi", year=1900, others=(), places=None):
    cell = (text, ()) if isinstance(text, str) else (text.text, (text,))
    cells = dict(enumerate([cell, *((other, ()) for other in others)]))
    return Linker(places or gazetteer.load(), home, year).link(cells)[0]


@pytest.mark.parametrize(
    ("text", "place_id"),
    [
        ("Wiitasaari", "viitasaari"),
        ("Uleåborg", "oulu"),
        ("Lapinlax", "lapinlahti"),
        ("Pidisjärvi", "nivala"),
        ("H:fors", "helsinki"),
        ("Rlampi", "rautalampi"),
        ("Suonenj.", "suonenjoki"),
        ("Kiuruvedeltä", "kiuruvesi"),
        ("Lapinlahteen", "lapinlahti"),
        ("Turusta", "turku"),
        ("Huittisiin", "huittinen"),
        ("Uudestakaupungista", "uusikaupunki"),
        ("Kartlula", "karttula"),
        ("från Jorois församling", "joroinen"),
        ("Kuopion maaseurak.", "kuopion-msrk"),
        ("Pietarsaaren maaseurak.", "pedersore"),
        ("Ameriikkaan", "amerikka"),
        ("Pietariin", "pietari"),
        ("Pyhäjärvi W.l.", "pyhajarvi-vpl"),
        ("täällä", "pielavesi"),
    ],
)
def test_spellings(text, place_id):
    assert link(text).place_id == place_id


@pytest.mark.parametrize("text", ["Kirkonkylä", "Tuovilanlahti", "Naimaton", "?", "123"])
def test_what_is_no_parish_stays_unlinked(text):
    found = link(text)
    assert found.place_id is None and found.doubt


def test_distance_settles_a_homonym_and_without_it_the_runners_up_are_given():
    assert [link("Pyhäjärvi", home).place_id for home in ("pielavesi", "vihti")] == [
        "pyhajarvi-ol",
        "pyhajarvi-ul",
    ]
    unknown = link("Pyhäjärvi", home=None)
    assert (unknown.place_id, unknown.doubt, len(unknown.candidates)) == (None, "ambiguous", 3)


def test_the_other_places_of_a_page_say_where_its_book_is_from():
    assert (
        link("Pyhäjärvi", None, others=["Kiuruvesi", "Iisalmi", "Kärsämäki", "Pihtipudas"]).place_id
        == "pyhajarvi-ol"
    )


def test_a_bare_name_is_undecided_between_town_and_rural_parish():
    bare, town = link("Kuopio"), link("Kuopion kaup.")
    assert (bare.place_id, bare.undecided, bare.candidates[0][0]) == ("kuopio", True, "kuopion-msrk")
    assert (town.place_id, town.undecided) == ("kuopio", False)
    assert link("Kuopio", home="kuopio").place_id == "kuopion-msrk"
    assert [link("Iisalmi", year=year).place_id for year in (1880, 1910)] == ["iisalmen-msrk", "iisalmi"]


def test_the_town_is_the_near_one_where_there_is_only_one():
    assert link("kaupunkiin", home="maaria").place_id == "turku"
    assert link("Staden", home="porvoon-msrk").place_id == "porvoo"
    assert link("kaupunkiin", home="viitasaari").place_id is None


def test_the_books_habits_settle_a_bad_reading():
    assert link("Kaski", "hollola").place_id != "kaavi"
    assert link("Kaari", "hollola", others=["Kaavi", "Kaavilta", "Kaaviin", "Kaavi."]).place_id == "kaavi"


def test_frames_choose_between_two_near_names():
    assert [link(framed("Kxrkku", {1: ("a", 0.4)}), "tyrvaa").place_id] == ["karkku"]
    found = [link(framed("Kiixx", {3: ("k", 0.45), 4: (last, 0.45)}), "kokemaki") for last in "az"]
    assert found[0].place_id == "kiikka" and found[0].confidence > (found[1].confidence or 0)


def test_an_operators_name_links_for_sure():
    found = link("Enontaipale", places=extended(names=[PlaceName("eno", "Enontaipale")]))
    assert (found.place_id, found.confidence) == ("eno", 1.0)


def test_an_operators_spelling_without_latin_letters_is_linked():
    places = extended(names=[PlaceName("viipuri", "Выборг")])
    assert link("выборг", places=places).place_id == "viipuri"
    assert link("Москва", places=places).place_id is None


def places_in_a_clean_book(*texts, years=(1900, 1905), title="vuonna 1902"):
    near = ["Lapualle", "Vaasaan", "Helsinkiin", "Amerikkaan"] * 3
    rows = (f"{at} | Renki Heikki Juhani Mäki | {text} | 1" for at, text in enumerate([*texts, *near], 1))
    found = entries("\n".join(rows), titles=[title], facts=BookFacts("kauhava", *years))
    return fields(found, "place_id")[: len(texts)]


def test_a_village_is_not_linked_to_a_distant_parish_that_it_resembles():
    villages = "Laukola", "Pukkala", "Hankala"
    assert places_in_a_clean_book(*villages) == [None] * len(villages)


@pytest.mark.parametrize(
    ("text", "place_id"),
    [
        ("Sörnäisiin", "helsinki"),
        ("Pispalaan", "pirkkala"),
        ("Imatralle", "ruokolahti"),
        ("Dalsbruk", "dragsfjard"),
        ("Duluth Minn.", "amerikka"),
        ("Ashtabula Ohio", "amerikka"),
        ("Toivola, Mich.", "amerikka"),
        ("Port Arthur", "kanada"),
        ("Forssaan", "forssa"),  # a mill town long before it was a parish
        ("Wiitasari", "viitasaari"),
    ],
)
def test_the_places_that_migrants_went_to(text, place_id):
    assert places_in_a_clean_book(text) == [place_id]


@pytest.mark.parametrize(("year", "place_id"), [(1895, None), (1919, "harlu")])
def test_a_parish_is_no_answer_decades_before_it_existed(year, place_id):
    assert places_in_a_clean_book("Harlu", years=(1890, 1925), title=f"vuonna {year}") == [place_id]


def test_a_neighbour_may_be_spelled_freely():
    assert places_in_a_clean_book("Lappua", "Korteijärvelle") == ["lapua", "kortesjarvi"]
