"""What an operator learns of the collection, and the smaller things on the admin's pages."""

import csv
import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.admin.troubles import TROUBLES
from extraction.jobs.runs import reprocess
from extraction.jobs.states import record_failure
from extraction.jobs.waiting import work_here
from extraction.publishing.removing import discard_run
from records.models import Book, CataloguedBook, Duplicate, PageCheck, Parish, Record, Run
from tests.extraction.admin.test_pages import url
from tests.factories import make_book, make_opening, make_records
from tests.support.operating import add, write_opening, write_scan

pytestmark = pytest.mark.django_db
GOOD = {"place_id": "kuopio", "place_text": "Kuopioon"}


def book_with(title, fault=None, sound=1, blank=0, off=0, **facts):
    book = make_book(title=title, **facts)
    book.published_run = Run.objects.create(book=book, state="complete")
    book.save()
    opening = make_opening(book, scan="a.jpg")
    for _ in range(blank):
        make_opening(book)
    PageCheck.objects.create(opening=opening, rows_off=off, disagreement=off)
    make_records([GOOD] * sound + [GOOD | fault] * 2 if fault else [GOOD] * sound, opening=opening)
    return book


def titles(client, query):
    return [
        book.title for book in client.get(url("records_book_changelist") + query).context["cl"].result_list
    ]


def test_each_book_has_its_trouble_and_a_way_to_the_cure(admin_client):
    book_with("none")
    record_failure(book_with("failed"), "why")
    make_book(title="empty")
    make_opening(make_book(title="unread"))
    book_with("no-entries", sound=0)
    book_with("copy", {"duplicate": True}, sound=0)
    book_with("no-parish", parish=None)
    book_with("undated", {"latest_year": None}, last_year=None)
    book_with("blank", blank=10)
    book_with("year", {"year": None}, sound=0)
    book_with("direction", {"direction": ""}, sound=2)
    book_with("place", {"place_id": None, "place_text": ""})
    book_with("unlinked", {"place_id": None})
    book_with("images", image_count=30)
    book_with("names", {"doubtful": {"surname": "unsure_reading"}})
    book_with("totals", off=3)

    assert titles(admin_client, "?o=3") == [*(trouble.name for trouble in TROUBLES), "none"]
    front = admin_client.get(url("index")).text
    for trouble in TROUBLES:
        address = trouble.address(Book.objects.get(title=trouble.name))
        assert admin_client.get(address).status_code == 200
        assert f'href="{address.replace("&", "&amp;")}">{trouble.cure}' in front
    assert titles(admin_client, "?trouble=unlinked") == ["unlinked"]
    assert titles(admin_client, "?usable=none") == ["no-entries", "no-parish", "year"]
    assert "3 books</strong> have no usable record" in front
    assert admin_client.get(url("records_book_changelist")).text.count("none-usable") == 3
    for column in range(1, 12):
        assert len(titles(admin_client, f"?o=-{column}")) == len(TROUBLES) + 1
    assert titles(admin_client, "?o=-11")[0] == "undated"

    file = admin_client.get(url("records_book_download") + "?usable=few&o=-2.1").getvalue().decode()
    assert [(row["title"], row["usable_share"], row["trouble"]) for row in csv.DictReader(io.StringIO(file))][
        :2
    ] == [
        ("place", "0.3333", "Many records have no place"),
        ("unlinked", "0.3333", "Many places are not recognised"),
    ]


def catalogue():
    workbook = openpyxl.Workbook()
    for row in [
        ("parish_normalized", "images", "years", "source", "Luokittelu", "archive_id", "url"),
        ("pielavesi", 37, "1881-1887", "AP", "print 17", "I Ba:3", "https://sshy.example/?bid=1"),
        ("pielavesi", 12, "1888-1890", "AP", "print 17", "I Ba:4", "javascript:x"),
        ("kuopio", 20, "1875-1890", "MKO1", "handrawn", "I Bb:1", "https://sshy.example/?bid=3"),
    ]:
        workbook.active.append(row)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def missing(client):
    page = client.get(url("records_cataloguedbook_changelist")).context["page"]
    return {parish.name: [entry["years"] for entry in parish.missing] for parish in page}


def test_the_catalogue_tells_what_is_missing_and_how_to_cite_what_is_here(admin_client, client, tmp_path):
    add(write_opening(tmp_path, book="pielavesi_muuttaneet_1881-1887_ap"))
    assert "load the catalogue" in admin_client.get(url("index")).text
    upload = {"book_files": SimpleUploadedFile("list.xlsx", catalogue())}
    shown = admin_client.post(url("records_book_add"), upload, follow=True).text
    assert "Loaded the catalogue, with 3 books" in shown
    assert ("bid=3" in shown, "javascript:x" in shown) == (True, False)
    rural = Parish.objects.get(pk="kuopion-msrk").name_fi
    assert missing(admin_client) == {rural: ["1875-1890"], "Pielavesi": ["1888-1890"]}
    cited = client.get(f"/records/{Record.objects.first().pk}/").context["citation"]
    assert cited.startswith("Pielavesi 1881–1887 (AP), I Ba:3, image 1")

    add(write_opening(tmp_path, 2, book="pielavesi_muuttaneet_1888-1890_ap", year=1888))
    later = Book.objects.get(first_year=1888)
    assert (later.archive_reference, later.image_count, later.layouts[0]["form"]) == ("I Ba:4", 12, "17")
    (tmp_path / "list.xlsx").write_bytes(catalogue())
    assert "with 3 books" in add(tmp_path / "list.xlsx")
    assert b"I Bb:1" in admin_client.get(url("records_cataloguedbook_changelist") + "?download=1").getvalue()

    own = make_book("kuopion-msrk", title="Oma nimi")
    assert "Oma nimi" in admin_client.get(url("records_cataloguedbook_changelist")).text
    entry = CataloguedBook.objects.get(parish_slug="kuopio")
    admin_client.post(url("records_book_change", own.pk), {"title": own.title, "catalogued": entry.pk})
    assert (missing(admin_client), Book.objects.get(pk=own.pk).archive_reference) == ({}, "I Bb:1")


def test_a_duplicate_is_chosen_and_judged_by_book_number_and_picture(admin_client, tmp_path):
    add(*(write(tmp_path, number) for write in (write_opening, write_scan) for number in (1, 2)))
    book = Book.objects.get()
    first, second = book.openings.all()
    asked = {"app_label": "records", "model_name": "duplicate", "field_name": "copy", "term": "Pielavesi 2"}
    (offered,) = admin_client.get(url("records_duplicate_openings"), asked).json()["results"]
    assert offered["text"].startswith(f"{book}, image 2")
    pair = Duplicate.objects.create(copy=second, original=first)
    for address in (url("records_duplicate_changelist"), url("records_duplicate_change", pair.pk)):
        shown = admin_client.get(address).text
        for opening in (first, second):
            assert f"/openings/{opening.pk}/thumbnail.jpg" in shown
            assert f"{book}, image {opening.number}" in shown


def test_there_is_no_way_back_to_a_discarded_run(admin_client, tmp_path):
    add(write_opening(tmp_path))
    first = Run.objects.get()
    address = url("records_run_change", reprocess(first.book).pk)
    work_here()
    assert "Go back" in admin_client.get(address).text
    discard_run(first)
    assert "Go back" not in admin_client.get(address).text


@pytest.mark.parametrize(
    ("kind", "latitude", "longitude", "question"),
    [
        ("parish", 26.9, 63.3, "swapped"),
        ("abroad", 24.7, 59.4, "swapped"),
        ("town", 6.3, 26.9, "far from Finland"),
    ],
)
def test_an_unlikely_position_is_questioned(admin_client, kind, latitude, longitude, question):
    data = {"id": "uusi", "name_fi": "Uusi", "kind": kind, "latitude": latitude, "longitude": longitude}
    data |= {"names-TOTAL_FORMS": 0, "names-INITIAL_FORMS": 0}
    assert question in admin_client.post(url("records_parish_add"), data).text
    assert not Parish.objects.filter(pk="uusi").exists()
    admin_client.post(url("records_parish_add"), data | {"position_is_right": "on"})
    assert Parish.objects.get(pk="uusi").point.y == latitude
