import csv
import io

import pytest

from records.models import PageCheck
from records.quality.table import BOOK_COLUMNS
from tests.factories import make_book, make_opening, make_records
from tests.records.api.test_schema import DOCS

pytestmark = pytest.mark.django_db
GOOD = {"place_id": "kuopio", "place_text": "Kuopioon"}


@pytest.fixture
def book():
    book = make_book(title="=Kirja", image_count=40)
    old, young = make_opening(book), make_opening(book)
    PageCheck.objects.create(opening=old, rows_off=0)
    PageCheck.objects.create(opening=old, side="right")
    PageCheck.objects.create(opening=young, rows_off=2, disagreement=2)
    faults = [
        {"year": None},
        {"direction": ""},
        {"place_id": None},
        {"doubtful": {"surname": "unsure_reading"}},
    ]
    make_records([GOOD | fault for fault in (*faults, {"duplicate": True})], opening=old)
    make_records([GOOD | {"year": 1975}] * 3 + [GOOD | {"latest_year": None}], opening=young)
    return book


def listed(client, *names):
    rows = csv.DictReader(io.StringIO(client.get("/api/v1/books.csv").getvalue().decode()))
    return [[row[name] for name in names] for row in rows]


def test_the_public_gets_the_shares_of_the_public_records(book, client, admin_client):
    make_book()
    names = (
        "records",
        "duplicates",
        "year_share",
        "usable_share",
        "names_in_doubt",
        "disagreeing_share",
        "closed",
    )
    nothing = ["0", "0", "", "", "0", ""]
    assert listed(client, *names) == [["4", "1", "0.75", "0.25", "1", "0", ""], [*nothing, ""]]
    assert listed(admin_client, *names) == [["8", "1", "0.875", "0.625", "1", "0.5", "4"], [*nothing, "0"]]
    assert listed(client, "title", "opening_count", "image_count")[0] == ["'=Kirja", "2", "40"]
    assert "Usable</a></dt><dd>25%" in client.get(f"/books/{book.slug}/").text
    assert len(client.get(f"/api/v1/records/?book={book.pk}&stage=usable").json()["results"]) == 1


def test_a_year_opens_with_nothing_counted_again(book, client, settings):
    settings.MUUTTO_EMBARGO_YEARS = 20
    assert listed(client, "records", "usable", "pages_checked") == [["7", "4", "1"]]


def test_every_column_is_in_the_docs():
    assert [
        one.name for one in BOOK_COLUMNS if f"`{one.name}`" not in (DOCS / "downloads.md").read_text()
    ] == []
