"""Repairing a page through its forms."""

from dataclasses import replace

import pytest
from django.test import Client

from extraction.publishing.removing import remove_book
from extraction.review.training_set import TrainingSet
from records.models import Correction, Duplicate, Opening
from records.store.visibility import can_see_cells, visible_records
from tests.factories import make_book
from tests.support.faulty_pages import (
    DATE,
    EDGES,
    ENTRIES,
    NAME,
    PLACE,
    ROWS,
    bring,
    publish_page,
    published,
    reading,
    top_of,
    without,
)

SURNAMES = [row[NAME].split()[-1] for row in ENTRIES]
OTHERS = ["Olli Rissanen", "Liisa Hyvönen", "Paavo Lappalainen", "Kaisa Ruuskanen"] * 2
OTHER_PEOPLE = [
    [*row[:NAME], f"{row[NAME].split()[0]} {name}", *row[PLACE:]]
    for row, name in zip(ENTRIES, OTHERS, strict=True)
]
MERGED = without(ROWS, top_of(6))


@pytest.fixture
def page_of_eight(db):
    return publish_page(reading())


def act(client, opening, action, number=None, **more):
    url = f"/review/openings/{opening.pk}/repair/"
    page = client.get(url).context["page"]
    entry = next((item.key for item in page.items if item.text.startswith(f"{number} ")), "")
    more["at"] = ",".join(map(str, more.get("at", ())))
    return client.post(url, {"action": action, "version": page.version, "entry": entry, **more}, follow=True)


def entry_form(client, opening, number):
    """The address of an entry's form, and what a browser would send back untouched."""
    record = opening.records.get(number=number)
    shown = client.get(f"/review/records/{record.pk}/", follow=True)
    sent = {} if shown.context["reviewing"] else {"suggest": 1}
    for field in shown.context["form"]:
        if field.value() not in (None, False):
            sent[field.name] = sent[field.html_initial_name] = field.value()
    return shown.request["PATH_INFO"], sent


def edit(client, opening, number, changes):
    url, sent = entry_form(client, opening, number)
    return client.post(url, sent | changes)


def undo_last(client):
    client.post(f"/review/changes/{Correction.objects.filter(state='standing').first().pk}/undo/")


def plain(cells):
    """As the paper's CSV files have them."""

    def bare(cell):
        return replace(cell, outline=(), lines=tuple(replace(line, outline=()) for line in cell.lines))

    tables = tuple(replace(one, outline=(), cells=tuple(map(bare, one.cells))) for one in cells.tables)
    return replace(cells, tables=tables)


@pytest.mark.parametrize("outlined", [True, False])
def test_joining_striking_out_and_undoing_keep_the_addresses(db, aino, outlined):
    opening = publish_page(reading() if outlined else plain(reading()), with_scan=outlined)
    ids = published(opening, "pk")
    act(aino, opening, "join", 2)
    act(aino, opening, "strike", 5)
    assert published(opening, "pk") == without(ids, ids[1], ids[4])
    assert published(opening, "name_text")[0] == f"{ENTRIES[0][NAME]} {ENTRIES[1][NAME]}"
    assert Client().get(f"/records/{ids[1]}/").url.startswith(f"/records/{ids[0]}/")
    edit(aino, opening, 7, {f"cell-0-{PLACE}": "Turkuun"})
    assert published(opening, "place")[-2] == "turku"

    aino.post(f"/review/changes/{Correction.objects.get(kind='join').pk}/undo/")
    act(aino, opening, "keep", 5)
    assert published(opening, "pk") == ids
    assert published(opening, "place")[-2] == "turku"


def test_a_text_typed_before_a_split_goes_with_its_line(db, aino):
    opening = publish_page(reading(MERGED))
    url = f"/review/openings/{opening.pk}/0-5-{NAME}/"
    sent = {"document": opening.published_document().pk, "version": 0}
    aino.post(url, sent | {"text": "Renki Antti Partanen\nPiika Eeva Korppinen"})
    act(aino, opening, "split", 5, at=(500, top_of(6)))
    assert published(opening, "surname")[4:6] == ["Partanen", "Korppinen"]

    late = aino.post(f"/review/openings/{opening.pk}/0-6-{NAME}/", sent | {"text": "Renki Pekka Niska"})
    assert late.status_code == 409  # that address was entry 7's


def test_what_is_understood_changes_the_record_and_trains_nothing(page_of_eight, aino):
    opening = page_of_eight
    given = {"surname": "Korhola", "place_id": "turku", "month": 4, "males": 2, "direction": "in"}
    edit(
        aino,
        opening,
        6,
        given | {"other-0-given_names": "Aatu", "with_above": "on", f"cell-0-{DATE}": "12/3"},
    )
    fields = "name_text", "surname", "place", "month", "day", "persons", "direction", "household"
    fifth, sixth, seventh = published(opening, *fields)[4:7]
    head = opening.records.get(number=5).pk
    assert sixth == ("Piika Eeva Korhonen", "Korhola", "turku", 4, 12, 3, "in", head)
    assert (fifth[-1], seventh[2]) == (head, "turku")  # under a ditto
    record = opening.records.get(number=6)
    assert record.inferred["surname"] == "reviewer"
    assert list(record.people.order_by("position").values_list("given_names", flat=True)) == ["Eeva", "Aatu"]
    assert f"/records/{record.pk}/" in Client().get("/records/?q=Korhola").text
    assert [text for name, text in TrainingSet(Opening.objects.all()) if name.endswith(".txt")] == [b"12/3\n"]

    edit(aino, opening, 6, {"given_names": "Eva"})
    assert published(opening, "given_names", "surname")[5] == ("Eva", "Korhola")
    undo_last(aino)
    undo_last(aino)
    assert published(opening, "surname", "household")[5] == ("Korhonen", None)


def test_a_visitor_suggests_through_the_same_form(page_of_eight, client, aino):
    opening = page_of_eight
    assert "Nothing was changed" in edit(client, opening, 2, {"comment": "mummo"}).text
    edit(client, opening, 2, {"surname": "<b>Huttula", "visitor": "Liisa"})
    edit(aino, opening, 2, {"day": 10})
    assert published(opening, "surname") == SURNAMES
    shown = aino.get("/review/suggestions/")
    assert "Surname: &lt;b&gt;Huttula" in shown.text
    verdict = {
        "suggestion": shown.context["suggestion"].pk,
        "version": shown.context["version"],
        "accept": "",
    }
    assert "Accepted" in aino.post("/review/suggestions/", verdict, follow=True).text
    assert published(opening, "surname", "day")[1] == ("<b>Huttula", 10)
    assert client.post(f"/review/openings/{opening.pk}/repair/", {"action": "join"}).status_code == 302
    assert Correction.objects.count() == 2


def test_a_conflict_keeps_what_was_typed(page_of_eight, aino, eero):
    url, late = entry_form(eero, page_of_eight, 2)
    edit(aino, page_of_eight, 2, {f"cell-0-{PLACE}": "Turkuun"})
    refused = eero.post(url, late | {"surname": "Huttula"})
    assert (refused.status_code, refused.context["form"]["surname"].value()) == (409, "Huttula")
    eero.post(url, late | {"surname": "Huttula", "version": refused.context["form"]["version"].value()})
    assert published(page_of_eight, "surname", "place")[1] == ("Huttula", "turku")


def test_bad_repairs_are_refused_with_their_cause(page_of_eight, aino):
    for cause, action, number, more in [
        ("no entry above", "join", 1, {}),
        ("not on the scan", "add", None, {"at": (10, 100, 10, 9000)}),
        ("too low", "add", None, {"at": (300, 200, 300, 201)}),
        ("does not run through", "split", 2, {"at": (300, top_of(6))}),
        ("on top of each other", "columns", None, {"at": (40, 41, 500), "table": 0}),
        ("no such table", "columns", None, {"at": (40, 500), "table": 7}),
        ("Nothing was changed", "columns", None, {"at": EDGES, "table": 0}),
        ("has changed meanwhile", "strike", 2, {"version": 1}),
    ]:
        assert cause in act(aino, page_of_eight, action, number, **more).text
    for changes in ({"month": 2, "day": 30}, {"year": 99999}, {"place_id": "x"}, {f"cell-0-{NAME}": "a\0"}):
        assert edit(aino, page_of_eight, 2, changes).status_code == 400
    assert not Correction.objects.exists()


def test_columns_are_carried_to_the_pages_of_the_form_and_undone_together(db, aino):
    wrong = [*EDGES[:3], 385, *EDGES[4:]]
    first = publish_page(reading(edges=wrong))
    second = publish_page(reading(edges=wrong, entries=OTHER_PEOPLE), first.book, number=2)
    before = published(second, "name_text")
    assert "1 other page got" in act(aino, first, "columns", at=EDGES, table=0, carry="on").text
    assert published(second, "name_text") == [row[NAME] for row in OTHER_PEOPLE] != before
    undo_last(aino)
    assert published(second, "name_text") == before


def test_repairs_follow_an_opening_that_was_filmed_twice(db, aino):
    def refilmed(thing):
        return replace(
            thing, outline=tuple((round(0.9 * x) + 30, round(0.9 * y) + 25) for x, y in thing.outline)
        )

    cells = reading(MERGED)
    own = tuple(
        replace(refilmed(cell), lines=tuple(map(refilmed, cell.lines))) for cell in cells.tables[0].cells
    )
    first = publish_page(cells)
    book = make_book(direction="out", made_up=True, scans_public=True)
    copy = publish_page(replace(cells, tables=(replace(refilmed(cells.tables[0]), cells=own),)), book)
    assert Duplicate.objects.exists()
    act(aino, first, "split", 5, at=(500, top_of(6)))
    assert published(copy, "surname") == SURNAMES
    edit(aino, first, 6, {f"cell-0-{PLACE}": "Turkuun", "surname": "Korhola"})
    assert published(copy, "surname", "place")[5] == ("Korhola", "turku")
    remove_book(first.book)
    edit(aino, copy, 1, {"day": 4})
    assert published(copy, "surname", "place")[5] == ("Korhola", "turku")


def test_a_young_year_closes_and_an_old_one_opens_nothing(page_of_eight, admin_client):
    edit(admin_client, page_of_eight, 2, {"year": 1975})
    assert published(page_of_eight, "latest_year")[1] == 1975
    assert not can_see_cells(None, page_of_eight)
    assert not visible_records().filter(number=2).exists()

    book = make_book(direction="out", first_year=1970, last_year=1980)
    young = publish_page(reading(entries=OTHER_PEOPLE, year="1975"), book)
    edit(admin_client, young, 2, {"year": 1875})
    assert published(young, "year")[1] == 1875
    assert not visible_records().filter(opening=young).exists()


def test_striking_out_a_young_entry_leaves_its_page_closed(db, admin_client, aino):
    opening = publish_page(reading(entries=[*ENTRIES[:7], ["8", "30/5 1975", *ENTRIES[7][NAME:]]]))
    if can_see_cells(None, opening):  # a lone year is taken for misread until a person has typed it
        edit(admin_client, opening, 8, {f"cell-0-{DATE}": "31/5 1975"})
    act(admin_client, opening, "strike", 8)
    assert len(published(opening, "pk")) == 7
    key = f"0-{top_of(1)}"
    for path in ("repair/", f"entries/{key}/", f"entries/{key}/0.jpg"):
        assert aino.get(f"/review/openings/{opening.pk}/{path}").status_code == 404
        assert admin_client.get(f"/review/openings/{opening.pk}/{path}").status_code == 200


@pytest.mark.parametrize("stored_without_witnesses", [False, True])
def test_no_correction_lands_on_a_page_of_other_people(page_of_eight, aino, stored_without_witnesses):
    opening = page_of_eight
    sent = {"document": opening.published_document().pk, "version": 0, "text": "Turkuun"}
    aino.post(f"/review/openings/{opening.pk}/0-1-{PLACE}/", sent)
    if stored_without_witnesses:
        Correction.objects.update(witnesses=None, scan="")
    edit(aino, opening, 2, {"surname": "Huttula"})
    corrected = published(opening, "surname", "place")

    bring(opening, reading(entries=OTHER_PEOPLE))
    assert published(opening, "surname", "place")[:2] == [
        ("Rissanen", "kuopio"),
        ("Hyvönen", corrected[1][1]),
    ]
    assert not Correction.objects.filter(fits=True).exists()
    bring(opening, reading(entries=[ENTRIES[2], *ENTRIES[:2], *ENTRIES[3:]]))  # each is a row lower
    assert not Correction.objects.filter(fits=True).exists()
    bring(opening, reading())
    assert published(opening, "surname", "place") == corrected
