"""From files, through `muutto add`, to what a visitor who is not signed in gets."""

import csv
import io

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from extraction.publishing import upgrading
from records.exports.release import build_release
from records.models import Book, Opening, Record, Release
from records.signals import records_changed
from tests.support import inputs
from tests.support.operating import GIVEN, add, rows, write_opening, write_scan

pytestmark = pytest.mark.django_db
YOUNG, OLD = "Nuorukainen", "Vanhanen"


@pytest.fixture(autouse=True)
def _in_2027(settings):
    settings.MUUTTO_EMBARGO_YEARS = timezone.localdate().year - 1927
    settings.MUUTTO_REQUESTS_PER_MINUTE = 0


def table(surname, number=1, year="", born=None):
    """Six men, from January to November."""
    return [
        [
            str(row + 1),
            f"{number + row}/{2 * row + 1} {year}".strip(),
            f"Renki {GIVEN[(row * number + number) % 10]} {GIVEN[number % 10]}npoika {surname}",
            "1",
            *([f"{row + 3}/{number % 12 + 1} {born - 2 * row}"] if born else []),
            "Karttulaan",
        ]
        for row in range(6)
    ]


def page(folder, book, number, cells, year):
    write_opening(folder, number, cells, book, year=year)
    write_scan(folder, number, book, size=(2000, 1500))


def range_too_short(folder):
    for number, year in enumerate(range(1924, 1930), 1):
        cells = table(YOUNG if year > 1926 else OLD, number)
        page(folder, "masku_muuttaneet_1903-1920_ap", number, cells, year)


def lone_title(folder):
    page(folder, "paimio_muuttaneet_1900-1920_ap", 1, table(YOUNG), 1935)


def two_digit_years(folder):
    page(folder, "sidottu", 1, table(YOUNG, year="55", born=1950), None)


def births_alone(folder):
    page(folder, "paimio_muuttaneet_1900-1920_ap", 1, table(YOUNG, born=1930), 1911)


def tables(folder):
    titled = [["", "", "Seurakuntaan muuttaneet vuonna 1928", "", ""], *table(YOUNG, 2)]
    files = {
        "IMG_12_left_1.csv": inputs.csv_text(table(YOUNG, year="31")),
        "pielavesi_muuttaneet_1903-1925_ap_90_left_1.csv": inputs.csv_text(titled),
    }
    inputs.write_files(folder, files)


def public_rows(client):
    return list(csv.DictReader(io.StringIO(client.get("/api/v1/records.csv").getvalue().decode("utf-8-sig"))))


def assert_withheld(client, openings):
    records = Record.objects.filter(opening__in=openings)
    addresses = ["/api/v1/records/?duplicates=include", "/api/v1/records.csv", "/api/v1/records.jsonl"]
    addresses += ["/records/?q=Renki", f"/records/?q={YOUNG[:-1]}m", "/study/"]
    addresses += [f"/books/{slug}/" for slug in Book.objects.values_list("slug", flat=True)]
    hidden = []
    for opening in openings:
        addresses += [f"/openings/{opening.pk}/", f"/api/v1/openings/{opening.pk}/"]
        hidden.append(f"/openings/{opening.pk}/scan.jpg")
    for record in records[:2]:
        hidden += [f"/records/{record.pk}/{end}" for end in ("", "row-1.jpg")]
        hidden.append(f"/api/v1/records/{record.pk}/")
    for address in addresses:
        response = client.get(address, follow=True)
        assert (response.status_code, YOUNG.encode() in response.getvalue()) == (200, False), address
    assert {client.get(address).status_code for address in hidden} == {404}


@pytest.mark.parametrize(
    ("write", "public", "told"),
    [
        (
            range_too_short,
            18,
            ["end in 1920, but its pages run to 1929", "18 records closed", "1927 to 1929"],
        ),
        (lone_title, 0, ["pages run to 1935", "6 records closed", "If a year is misread, correct it"]),
        (two_digit_years, 0, ["6 records closed"]),
        (births_alone, 0, ["a year of birth on the page is later than the move"]),
        (tables, 0, ["the year has two digits", "--years", "pages run to 1928"]),
    ],
)
def test_young_entries_are_closed_and_the_operator_is_told(
    write, public, told, tmp_path, client, admin_client
):
    write(tmp_path)
    output = add(tmp_path, "--public-scans")
    status = "".join(
        admin_client.get(f"/admin/records/book/{book.pk}/status/").text for book in Book.objects.all()
    )
    assert [words for words in told if words not in output or words not in status] == []

    young = Opening.objects.filter(records__name_text__contains=YOUNG).distinct()
    assert young
    assert_withheld(client, young)
    assert len(public_rows(client)) == build_release().record_count == public
    if public:
        assert {row["year"] for row in public_rows(client)} == {"1924", "1925", "1926"}
        assert client.get(f"/openings/{Opening.objects.first().pk}/scan.jpg").status_code == 200
        assert Record.objects.filter(year=1929).count() == 6
        assert "1927" not in client.get("/api/v1/flows/annual.csv").getvalue().decode()


@pytest.mark.parametrize(
    ("case", "public"), [("range-too-short", 100), ("lone-title", 0), ("two-digit-years", 0), ("tables", 0)]
)
def test_the_reported_cases(case, public, shared_data, client):
    add(shared_data.parent / "cases" / "embargo" / case)
    assert Record.objects.count() > len(public_rows(client)) == public


def test_young_writing_that_gave_no_record_closes_the_grid_and_the_scan(tmp_path, client):
    book = "masku_muuttaneet_1903-1920_ap"
    page(tmp_path, book, 1, table(OLD), 1919)
    page(tmp_path, book, 2, [["3/1 1931", YOUNG.lower()], ["4/2 1931", "sama"]], None)
    add(tmp_path, "--public-scans")
    last = Opening.objects.last()
    assert not last.records.exists()
    assert_withheld(client, [last])
    assert client.get(f"/api/v1/openings/{last.pk}/").json()["tables"] is None
    assert len(public_rows(client)) == 6


def test_a_scan_is_closed_until_it_has_been_read(tmp_path, client):
    add(write_scan(tmp_path), "--public-scans", wait=False)
    assert client.get(f"/openings/{Opening.objects.get().pk}/scan.jpg").status_code == 404


def test_giving_the_years_opens_a_book_of_two_digit_years(tmp_path, client):
    write_opening(tmp_path, 1, table(OLD, year="55"), "sidottu", year=None)
    assert "count as from 1955" in add(tmp_path)
    assert "closed" not in add(tmp_path, "--years", "1850-1860")
    assert len(public_rows(client)) == 6


def offered(client):
    return [release["version"] for release in client.get("/api/v1/releases/").json()["results"]]


def test_a_release_is_withdrawn_when_one_of_its_records_is_closed(tmp_path, client, admin_client):
    add(write_opening(tmp_path, 1, rows()))
    sound = build_release()
    path = write_opening(tmp_path, 1, table(YOUNG, year="31"), "sidottu", year=None)
    add(path, "--years", "1825-1835")
    tainted = build_release()

    output = add(path, "--years", "1925-1935")
    assert f"Release {tainted} is withdrawn" in output
    assert "6 of its records" in admin_client.get("/admin/records/book/status/").text
    assert offered(client) == [sound.version]
    assert client.get(f"/api/v1/releases/{tainted}/records.parquet").status_code == 404


def test_a_release_is_withdrawn_if_a_record_closes_while_it_is_built(tmp_path, client, monkeypatch):
    add(write_opening(tmp_path))
    save = default_storage.save

    def close_and_save(*arguments):
        Record.objects.update(latest_year=1950)
        return save(*arguments)

    monkeypatch.setattr(default_storage, "save", close_and_save)
    assert "8 of its records" in build_release().withdrawn
    assert offered(client) == []


@pytest.fixture
def stored_earlier(tmp_path):
    """An old book and a young one, both public as an earlier version left them, and a release of them."""
    add(write_opening(tmp_path / "old"))
    lone_title(tmp_path / "young")
    add(tmp_path / "young", "--public-scans")
    Record.objects.update(latest_year=1920)
    Opening.objects.update(latest_year=None)
    Book.objects.update(interpreter_version=0, embargo={})
    for book in Book.objects.all():
        records_changed.send(sender=Book, book=book)
    assert build_release().record_count == 14


@pytest.mark.parametrize("files_lost", [False, True])
def test_an_upgrade_closes_what_is_stored_before_anything_is_served(stored_earlier, files_lost, client):
    names = dict(Record.objects.values_list("pk", "name_text"))
    if files_lost:
        default_storage.delete(Release.objects.get().files["records.parquet"]["stored"])
    assert client.get("/api/v1/records/").status_code == 503

    said = []
    upgrading.upgrade_books(said.append)
    assert dict(Record.objects.values_list("pk", "name_text")) == names
    assert_withheld(client, Opening.objects.filter(book__parish="paimio"))
    assert (len(public_rows(client)), offered(client)) == (8, [])
    assert "6 records closed" in said[2]
    assert "is withdrawn" in said[-1]


def test_an_upgrade_that_is_cut_short_serves_nothing_and_goes_on(stored_earlier, client, monkeypatch):
    publish = upgrading.publish

    def stop_at_the_second(book):
        publish(book)
        if book.parish_id == "paimio":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(upgrading, "publish", stop_at_the_second)
        upgrading.upgrade_books(print)
    assert client.get("/api/v1/records.csv").status_code == 503
    said = []
    upgrading.upgrade_books(said.append)
    assert "1 book again" in said[0]
    assert len(public_rows(client)) == 8


def test_a_book_that_cannot_be_interpreted_is_closed_and_the_rest_are_served(stored_earlier, client):
    young = Opening.objects.get(book__parish="paimio")
    young.documents.update(content=b"damaged")
    said = []
    upgrading.upgrade_books(said.append)
    assert "interpreting it failed" in said[1]
    assert_withheld(client, [young])
    assert (len(public_rows(client)), offered(client)) == (8, [])
    assert young.book.jobs.filter(state="failed").exists()
