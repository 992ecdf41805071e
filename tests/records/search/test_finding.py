"""Finding a person of whom the searcher knows more, less or otherwise than the entry says."""

import io

import pandas as pd
import pytest

from records.filters.selection import Selection
from records.models.records import ID_BLOCK_BITS
from tests.factories import make_book, make_records

pytestmark = pytest.mark.django_db


def entry(name, **fields):
    """`name` is given names, patronymic and surname, with slashes between."""
    parts = dict(zip(("given_names", "patronymic", "surname"), name.split("/"), strict=True))
    return {"name_text": " ".join(filter(None, parts.values())), **parts, **fields}


def found(**filters):
    return [record.name_text for record in Selection(filters).page().records]


@pytest.fixture(params=["few records", "many records"])
def any_size(request, monkeypatch):
    if request.param == "many records":
        monkeypatch.setattr("records.search.guesses.FEW_RECORDS", 1)
        monkeypatch.setattr("records.search.terms.MOST_FITTING", 0)


def test_a_missing_word_costs_rank_and_a_contradicting_one_more(any_size):
    names = ["Paavo/Antinpoika/Pääkkönen", "Paavo//Pääkkönen", "Paavo/Paavonpoika/Pääkkönen", "Olli//Remes"]
    make_records([entry(name) for name in names])
    best_first = ["Paavo Paavonpoika Pääkkönen", "Paavo Pääkkönen", "Paavo Antinpoika Pääkkönen"]
    assert found(q="Paavo Paavonpoika Pääkkönen") == best_first
    assert found(given_names="Paavo", patronymic="Paavonpoika", surname="Pääkkönen") == best_first


@pytest.mark.parametrize(
    ("asked", "clue"), [("Eufrosyne Qvick", "Eufrosyne//"), ("Anna Pääkkönen", "//Pääkkönen")]
)
def test_a_clue_is_followed_through_the_country_unless_it_leads_to_too_many(monkeypatch, asked, clue):
    monkeypatch.setattr("records.search.guesses.FEW_RECORDS", 1)
    monkeypatch.setattr("records.search.guesses.rarity", lambda word: 20)
    make_records([entry(clue, id=1 + (block << ID_BLOCK_BITS)) for block in (0, 2, 3)])
    monkeypatch.setattr("records.search.guesses.MOST_BY_CLUE", 3)
    assert found(q=asked) == [clue.strip("/")] * 3
    monkeypatch.setattr("records.search.guesses.MOST_BY_CLUE", 2)
    assert found(q=asked) == []


def test_a_missing_patronymic_is_allowed_however_common_the_name(monkeypatch):
    monkeypatch.setattr("records.search.guesses.MOST_GUESSES", 0)
    make_records([entry("Juho//Korhonen"), entry("Juho/Antinpoika/Korhonen")])
    assert found(q="Renki Juho Juhonpoika Korhonen") == ["Juho Korhonen"]


def test_the_rare_word_counts_most():
    make_records([entry("Anna//Korhonen"), entry("Eufrosyne//Korhonen")])
    assert found(q="Anna Eufrosyne Korhonen") == ["Eufrosyne Korhonen", "Anna Korhonen"]


def test_runners_up_are_found_in_the_order_of_their_probability(any_size, client):
    def read_as(surname, probability):
        readings = [
            {"text": "Juho", "probability": 0.9, "runners_up": []},
            {"text": surname, "probability": 0.3, "runners_up": [["Vauhkonen", probability]]},
        ]
        return entry(f"Juho//{surname}", name_readings=readings)

    make_records([read_as("Niemelä", 0.06), read_as("Lindberg", 0.3), entry("Juho//Lindberg", year=1881)])
    assert found(q="Juho Vauhkonen") == found(surname="Vauhkonen") == ["Juho Lindberg", "Juho Niemelä"]
    assert found(q="Vauhkonen", exact=True) == []
    assert "May also read: <mark>Vauhkonen</mark>" in client.get("/records/?q=Vauhkonen").text


@pytest.fixture
def family():
    wife = {"relation": "wife", "given_names": "Anna", "patronymic": "Heikintytär", "surname": "Tikkanen"}
    wife |= {"sex": "female", "birth_year": 1855, "birth_month": 3, "birth_day": 2}
    text = "Juho Tikkanen ja vaimo Anna Heikintytär"
    make_records([entry("Juho//Tikkanen", name_text=text, sex="male", birth_year=1850, others=[wife])])
    return text


def test_a_wife_is_found_by_her_own_name_and_birth_and_under_her_husbands_surname(family, client):
    for filters in (
        {"q": "Anna Tikkanen"},
        {"q": "Anna Heikintytär", "birth_date": "2.3.1855", "sex": "female"},
        {"given_names": "Anna", "surname": "Tikkanen", "birth_year": 1855},
        {"birth_date": "1855-03-02"},
    ):
        assert found(**filters) == [family]
        persons = client.get("/api/v1/persons/", filters).json()["results"]
        assert [person["given_names"] for person in persons] == ["Anna"]


@pytest.mark.parametrize(
    "filters",
    [
        {"given_names": "Juho", "patronymic": "Heikintytär"},
        {"given_names": "Anna", "birth_year": 1850},
        {"given_names": "Tikkanen"},
        {"surname": "An*a"},
        {"q": "Juho", "birth_date": "2.3.1855"},
        {"sex": "female"},
    ],
)
def test_two_peoples_details_are_not_mixed(family, filters):
    assert found(**filters) == []


def test_one_persons_name_comes_before_the_same_words_of_two():
    lodger = {"relation": "other", "given_names": "Anna", "surname": "Tikkanen"}
    both = entry("Juho//Remes", name_text="Juho Remes ja Anna Tikkanen", others=[lodger])
    make_records([both, entry("Juho//Tikkanen")])
    assert found(q="Juho Tikkanen") == ["Juho Tikkanen", both["name_text"]]


def test_a_star_stands_for_any_letters(any_size):
    make_records([entry("Juho//Tikkanen"), entry("Anna//Wäisänen"), entry("Olli//Remes", village="Sulkava")])
    for pattern in ("Tik*nen", "*kkanen", "Tik*kanen", "*ikka*", "T*", "J*o *nen"):
        assert found(q=pattern) == ["Juho Tikkanen"], pattern
    assert found(surname="*nen") == ["Juho Tikkanen", "Anna Wäisänen"]
    assert found(q="V*nen") == found(q="W*nen", exact=True) == ["Anna Wäisänen"]
    assert found(q="V*nen", exact=True) == found(q="x*q") == []


def test_the_box_also_takes_the_home_the_notes_and_unlinked_places():
    make_records(
        [
            entry("Juho//Tikkanen", village="Sulkava", house_number="7"),
            entry("Anna//Remes", farm="Sulkava", house_number="12", notes="Sokea"),
            entry("Olli//Huttunen", village="Tuovilanlax 3", place_text="Fitchburg"),
        ]
    )
    for field in ("q", "village"):
        assert found(**{field: "Sulkava N:o 7"}) == found(**{field: "S*ava 7"}) == ["Juho Tikkanen"]
        assert found(**{field: "Sulkava 999"}) == []
        assert found(**{field: "Tuovilanlahti"}) == ["Olli Huttunen"]
    assert found(q="Remes Sulkava") == found(q="sokea") == ["Anna Remes"]
    assert found(q="Fitchburg") == ["Olli Huttunen"]


@pytest.mark.parametrize("table", ["records", "persons"])
def test_sorting_by_name_follows_the_finnish_alphabet(client, table):
    names = ["Juho//Aho", "Anna//Vaara", "Juho//Waara", "Anna//Virta", "Anna//Åberg", "Eeva//Öhman", "Aaro//"]
    make_records([entry(name) for name in reversed(names)])
    page, listed = {"next": f"/api/v1/{table}/?order=name&limit=2"}, []
    while page["next"]:
        page = client.get(page["next"]).json()
        listed += page["results"]
    assert [f"{row['given_names']}//{row['surname']}" for row in listed] == names
    file = pd.read_csv(io.BytesIO(client.get(f"/api/v1/{table}.csv?order=name").getvalue()))
    assert list(file.id) == [row["id"] for row in listed]
    assert client.get(f"/api/v1/{table}/?order=name&cursor=a0_5_1").status_code == 400


@pytest.mark.parametrize("table", ["records", "persons"])
def test_a_download_says_how_each_row_matched(client, table):
    names = [
        "Juho/Antinpoika/Tikkanen",
        "Johan/Andersson/Tikkanen",
        "Juho//Tikkauen",
        "Juho/Ollinpoika/Tikkanen",
    ]
    make_records([entry(name) for name in names])
    asked = {"q": "Juho Antinpoika Tikkanen"}
    file = pd.read_csv(io.BytesIO(client.get(f"/api/v1/{table}.csv", asked).getvalue()))
    said = [
        ("exact", "juho:exact antinpoika:exact tikkanen:exact"),
        ("form", "juho:form antinpoika:form tikkanen:exact"),
        ("similar", "juho:exact antinpoika:missing tikkanen:similar"),
        ("similar", "juho:exact antinpoika:different tikkanen:exact"),
    ]
    assert list(zip(file.match, file.match_words, strict=True)) == said
    listed = client.get(f"/api/v1/{table}/", asked).json()["results"]
    assert sorted((row["match"], row["match_words"]) for row in listed) == sorted(said)
    assert "Not found in this entry: Antinpoika" in client.get("/records/", asked).text


def test_closed_records_change_no_search(client, admin_client, monkeypatch):
    monkeypatch.setattr("records.search.vocabulary.MOST_MISREADINGS", 1)
    monkeypatch.setattr("records.search.guesses.FEW_RECORDS", 5)
    monkeypatch.setattr("records.search.guesses.SIZE_KEPT", 0)
    monkeypatch.setattr("records.search.engine.RANKED", 3)
    make_records([entry("Juho//Hultuuen"), entry("Jnbo//Hxtxunen"), entry("Anna//Huttnuen")])

    def answers(visitor):
        queries = ("Huttunen", "Juho Huttunen", "Hu*nen")
        return [visitor.get("/api/v1/records/", {"q": q, "limit": 1}).json() for q in queries]

    before = answers(client)
    assert before[0]["results"]
    make_records([entry(f"Juho//{name}", year=2000) for name in ["Huttuuen", "Huttunen"] * 4], make_book())
    assert answers(client) == before != answers(admin_client)
