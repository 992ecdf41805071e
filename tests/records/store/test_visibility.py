"""The embargo and private scans, on every route that the site has: a new route is tested unasked."""

import datetime
import io
import itertools
import re

import pytest
from django.core.files.base import ContentFile
from django.urls import URLResolver, get_resolver
from django.utils import timezone
from PIL import Image

from records.domain.cells import Cell, CellKind, Line, OpeningCells, Table
from records.exports.release import build_release
from records.linking.links import relink
from records.models import Document, Record, RetiredRecord, Run
from records.signals import records_changed
from records.store import visibility
from records.store.derived import complete
from tests.factories import make_book, make_opening, make_record

pytestmark = pytest.mark.django_db

# Each is the id of a book, of its opening and of a record on it.
OPEN, PRIVATE_SCAN, RECENT, UNDATED, RETIRED = range(9001, 9006)
SECRET = "Salaisuus"
FILLERS = {
    r"<int:pk>": [OPEN, PRIVATE_SCAN, RECENT, UNDATED, RETIRED],
    r"<slug:pk>": ["pielavesi", "maaninka"],
    r"<slug:slug>": [f"book-{RECENT}", "kuopio"],
    r"<int:\w+>": [1],
    r"<address:\w+>": ["0-0-0"],
    r"<entry:key>": ["0-0"],
    r"<slug:version>": [timezone.localdate().isoformat()],
    r"<str:name>": ["records.parquet"],
}
SEARCHES = ["", "?q=Juho+Tikkanen&parish=maaninka", "?duplicates=include&year_min=1900&sex=male"]
ONCE_ONLY = re.compile(rb'(csrfmiddlewaretoken" value|nonce|data-csrf\w*)="[^"]*"')


def routes(patterns=None, prefix="/"):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if not isinstance(entry, URLResolver):
            yield prefix + str(entry.pattern)
        elif entry.app_name != "admin":
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))


def addresses():
    for route in routes():
        if route.endswith((".js", "/schema/", "/docs/", ".gpkg")):  # no data; or its bytes hold the time
            continue
        parts = re.split(r"(<[^>]+>)", route)
        choices = [
            next(v for k, v in FILLERS.items() if re.fullmatch(k, p)) if "<" in p else [p] for p in parts
        ]
        for filled in itertools.product(*choices):
            takes_filters = len(parts) == 1 and re.match("/(api/v1/(records|flows)|records|study)", route)
            yield from ("".join(map(str, filled)) + query for query in (SEARCHES if takes_filters else [""]))


def publish(pk, parish, scans_public=True, last_year=1990, **fields):
    book = make_book(parish, id=pk, slug=f"book-{pk}", scans_public=scans_public, last_year=last_year)
    opening = make_opening(book, id=pk, width=400, height=300)
    picture = io.BytesIO()
    Image.new("L", (400, 300), 200).save(picture, "JPEG")
    opening.scan.save("scan.jpg", ContentFile(picture.getvalue()))
    cell = Cell(
        0, 0, CellKind.LINE, (Line(fields.get("notes", "Juho")),), ((9, 9), (90, 9), (90, 40), (9, 40))
    )
    cells = OpeningCells(opening.image, (Table("left", (cell,)),), width=400, height=300)
    book.published_run = Run.objects.create(book=book)
    book.published_run.documents.add(Document.objects.create(opening=opening, content=cells.to_bytes()))
    book.save()
    return make_record(opening=opening, id=pk, boxes=[[9, 9, 390, 40]], males=1, sex="male", **fields)


@pytest.fixture
def hidden():
    last = visibility.last_public_year()
    publish(OPEN, "pielavesi", year=last, place_id="maaninka", household=OPEN)
    publish(PRIVATE_SCAN, "pielavesi", scans_public=False, name_text="Anna Remes")
    recent = publish(
        RECENT, "maaninka", year=last + 1, direction="in", place_id="pielavesi", notes=SECRET, household=OPEN
    )
    undated = publish(UNDATED, "maaninka", last_year=None, year=None, notes=SECRET)
    make_record(opening=recent.opening, id=9100, year=last, row=1, name_text="Eeva Huttunen")
    RetiredRecord.objects.create(id=RETIRED, opening=recent.opening, table=0, row=5, successor=RECENT)
    assert recent.departure_link.departure_id == OPEN
    return [recent, undated]


def answers(client):
    return {
        address: (response.status_code, response.get("Location"), ONCE_ONLY.sub(b"", response.getvalue()))
        for address in addresses()
        for response in [client.get(address)]
    }


def test_nothing_that_the_public_sees_depends_on_a_record_under_embargo(
    hidden, client, admin_client, settings
):
    settings.MUUTTO_REQUESTS_PER_MINUTE = 0
    assert build_release().record_count == 3
    before = answers(client)
    assert [
        address for address, (status, _, body) in before.items() if status >= 500 or SECRET.encode() in body
    ] == []
    pictures = {address for address, (_, _, body) in before.items() if body.startswith(b"\xff\xd8")}
    assert pictures == {
        f"/openings/{OPEN}/scan.jpg",
        f"/openings/{OPEN}/thumbnail.jpg",
        f"/records/{OPEN}/row-1.jpg",
    }

    for record in hidden:
        record.name_text, record.place_id, record.title = "Muu Henkilö", "amerikka", "Lukkari"
        record.sex, record.males, record.females, record.persons, record.month = "female", 0, 7, 7, 6
        complete([record])
        record.save()
        relink(record.book)
        records_changed.send(sender=Record, book=record.book)
    after = answers(client)
    assert [address for address in before if before[address] != after[address]] == []

    for address in (
        "/api/v1/records/",
        f"/api/v1/openings/{RECENT}/",
        f"/records/{RECENT}/",
        "/api/v1/records.csv",
    ):
        response = admin_client.get(address)
        assert SECRET.encode() in response.getvalue()
        assert "private" in response["Cache-Control"]


def test_a_scan_has_no_address_of_its_own(hidden, client):
    name = hidden[0].opening.scan.name
    assert {client.get(f"{root}/{name}").status_code for root in ("", "/media", "/static", "/files")} == {404}


def test_a_year_opens_when_all_of_it_is_a_hundred_years_old(monkeypatch):
    make_record(year=1926)
    for today, count in ((datetime.date(2026, 12, 31), 0), (datetime.date(2027, 1, 1), 1)):
        monkeypatch.setattr(timezone, "localdate", lambda today=today: today)
        assert visibility.visible_records().count() == count


@pytest.mark.parametrize(("latest_year", "shown"), [(1900, True), (1990, False), (None, False)])
def test_an_opening_with_no_records_goes_by_its_own_bound(latest_year, shown):
    book = make_book(last_year=1900, scans_public=True)
    opening = make_opening(book, scan="scan.jpg", latest_year=latest_year)
    assert visibility.can_see_scan(None, opening) is shown
