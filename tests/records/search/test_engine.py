import pytest

from records.filters.selection import Selection
from records.search import engine
from tests.factories import make_book, make_records

pytestmark = pytest.mark.django_db


def add(*names, parish="pielavesi"):
    return make_records([{"name_text": name} for name in names], make_book(parish))


def found(q, **filters):
    return [record.name_text for record in Selection({"q": q, **filters}).page().records]


def walk(selection, size, cursor="", step="next"):
    pages = []
    while cursor is not None:
        page = selection.page(cursor, size)
        pages.append([record.pk for record in page.records])
        cursor = getattr(page, step)
    return [pk for page in (pages if step == "next" else reversed(pages)) for pk in page]


SAME_PERSON = [
    ("Juho Antinpoika", "Johan Andersson"),
    ("Johan Andersson", "Juhana Antin poika"),
    ("Antin tytär Liisa", "Elisabeth Anders:dr"),
    ("Pekka Ollinpoika", "Petter Olofsson"),
    ("Kaisa Matintytär", "Catharina Mattsdotter"),
    ("Heikki Tuomaanpoika", "Henr. Thomasson"),
    ("Väisänen", "Wäisänen"),
    ("vaisanen", "Väisänen"),
    ("Va\u0308isa\u0308nen", "VÄISÄNEN"),
    ("Kärkkäinen", "Kärkkäin"),
    ("Korhonen", "Korhotar"),
    ("Lindqvist", "Lindkvist"),
    ("Ruotsal", "Ruotsalainen"),
    ("Heikki", "Heikkinen"),
    ("Anna Heikki*", "Anna Heikkinen"),
    ("E. Huttunen", "Eeva Huttunen"),
    ("Huttunen", "Hultuuen"),
    ("Huttunen", "Hut?unen"),
    ("Margareta", "Marqarcta"),
    ("Margaretq", "Greta"),
    ("Tuovilanlahti", "Tuovilanlax"),
    ("Tikkanen Juho", "Torp. Juho Tikkanen"),
]


def test_finds_other_forms_spellings_and_misreadings():
    add(*{written for _, written in SAME_PERSON})
    assert [(q, written) for q, written in SAME_PERSON if written not in found(q)] == []


def test_leaves_out_other_people():
    add("Matti Korhonen", "Antti Virtanen", "Matti Antintytär", "Maria Virtanen")
    for scope in ({}, {"parish": "pielavesi"}):
        assert found("Matti Virtanen", **scope) == []
        assert found("Matti Antinpoika", **scope) == []
        assert found("J. Korhonen", **scope) == []


def test_best_matches_come_first_and_exact_mode_stops_there():
    add("Juho Tikkauan", "Juho Tikkauen", "Juho Tikkanenkoski", "Johan Tickanen", "Juho Tikkanen")
    page = Selection({"q": "juho tikkanen"}).page()
    assert [(record.name_text, page.matches[record.pk]) for record in page.records] == [
        ("Juho Tikkanen", "exact"),
        ("Johan Tickanen", "form"),
        ("Juho Tikkanenkoski", "prefix"),
        ("Juho Tikkauen", "similar"),
        ("Juho Tikkauan", "similar"),
    ]
    assert found("juho tikkanen", exact="true") == ["Juho Tikkanen"]


def test_searches_the_plain_reading_and_an_inherited_surname():
    make_records(
        [
            {"name_text": "Anna Korhonen", "name_plain": "Anna Kurppa"},
            {"name_text": "son Aaro", "surname": "Remes"},
        ]
    )
    assert found("Kurppa", exact="1") == ["Anna Korhonen"]
    assert found("Aaro Remes") == ["son Aaro"]


def test_among_few_records_every_word_may_be_misread(monkeypatch):
    add("Pig StsnayRytkönenv", "Pig Stina Ruxtsaqaiben", "Pig Maria Huttunen")
    assert found("Stina Rytkönen", parish="pielavesi") == ["Pig StsnayRytkönenv"]
    assert found("Stina Rytkönen") == ["Pig StsnayRytkönenv"]
    monkeypatch.setattr("records.search.guesses.FEW_RECORDS", 3)
    assert found("Stina Rytkönen", parish="pielavesi") == []


def test_within_a_large_parish_the_surname_is_enough_to_go_on(monkeypatch):
    monkeypatch.setattr("records.search.guesses.FEW_RECORDS", 2)
    add("Sxchrix Ruotsalainen", "Maria Ruotsalainen")
    assert found("Zachris Ruotsalainen", parish="pielavesi") == ["Sxchrix Ruotsalainen"]


def test_within_a_parish_one_word_may_be_past_recognition():
    add("Zachris Ruxtsaqaiben", "Zachris Remes")
    add("Zachris Ruxtsaqaiben", parish="maaninka")
    assert found("Zachris Ruotsalainen", parish="pielavesi") == ["Zachris Ruxtsaqaiben"]
    assert found("Zachris Ruotsalainen", parish="pielavesi", exact="true") == []
    assert found("Zachris Ruotsalainen", parish="pielavesi", occupation="renki") == []


def test_occupation_and_village():
    make_records([{"title": "Dräng", "village": "Wenetmäki 3"}, {"title": "Piika", "village": "Lammassalo"}])
    for filters in (
        {"occupation": "renki"},
        {"village": "Venetmaki"},
        {"village": "venet"},
        {"village": "Venetmäli"},
    ):
        assert [record.title for record in Selection(filters).page().records] == ["Dräng"]


@pytest.mark.parametrize("q", ["%", "1880", "') | !(", "\\", ":*", "\u0301", "*", "** *"])
def test_a_query_without_words_finds_nothing(q):
    add("Juho Tikkanen")
    assert found(q) == []
    assert Selection({"q": q}).count().number == 0


@pytest.mark.parametrize(
    "filters", [{"q": "Juho"}, {"q": "Juho Tikkanen"}, {"q": "Juho Tikkanen", "parish": "pielavesi"}]
)
def test_every_plan_gives_the_same_pages_both_ways(filters, monkeypatch):
    names = [
        "Juho Tikkanen",
        "Johan Tikkanen",
        "Anna Remes",
        "Jnho Tikkauan",
        "Jnho Tikkauen",
        "Juho Tikkanenmäki",
    ] * 7
    make_records(
        [{"id": 1 + n * 2**engine.ID_BLOCK_BITS // 9, "name_text": name} for n, name in enumerate(names)]
    )
    everything = set(Selection(filters).records().values_list("id", flat=True))
    assert len(everything) == 35
    for glance, blocks, ranked in [(10**7, 8, 200), (0, 100, 2), (0, 0, 2)]:
        for name, value in {"GLANCE": glance, "MOST_BLOCKS": blocks, "RANKED": ranked}.items():
            monkeypatch.setattr(engine, name, value)
        assert [Selection(filters).count(most) for most in (20, 35)] == [(20, False), (35, True)]
        forwards = walk(Selection(filters), 4)
        assert sorted(forwards) == sorted(everything)
        assert walk(Selection(filters), 5, "last", "previous") == forwards


def test_marks_the_words_that_were_asked_for():
    add("Johan Tikkauen")
    query = Selection({"q": "Juho Tikkanen"}).query
    assert [query.highlights(word) for word in ("Johan", "Tikkauen,", "Remes")] == [True, True, False]
