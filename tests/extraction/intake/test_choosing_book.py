"""Adding never changes another book: from files, through the command or an upload, to a visitor."""

import csv
import json
import re
import shutil
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse

from extraction.commands import extract
from extraction.jobs.waiting import work_here
from records.models import Book, Document, Opening, Record, Run
from tests.support import inputs
from tests.support.operating import BOOK, NAME_COLUMN, add, rows, write_opening, write_scan

pytestmark = pytest.mark.django_db


def write_book(folder, people, series="pertteli", numbers=(1, 2), year=1881, scans=False):
    """Another number for `people` gives other men, and other pictures."""
    for number in numbers:
        write_opening(folder, number, rows(100 * people + number), book=series, year=year)
        if scans:
            write_scan(folder, number, book=series, size=(400 + 4 * people, 300 + 3 * people))
    return folder


def public(client, **query):
    found = client.get("/api/v1/records/", query).json()["results"]
    return {record["id"]: (record["name_text"], record["parish"], record["year"]) for record in found}


def open_scans(client):
    return {
        o.pk for o in Opening.objects.all() if client.get(f"/openings/{o.pk}/scan.jpg").status_code == 200
    }


def upload(admin_client, folder, address=None, **fields):
    files = [SimpleUploadedFile(path.name, path.read_bytes()) for path in sorted(folder.iterdir())]
    page = admin_client.post(
        address or reverse("admin:records_book_add"), {"book_files": files, **fields}, follow=True
    )
    work_here()
    return page


@pytest.mark.parametrize(
    ("folders", "options", "numbers"),
    [
        (("Pertteli 1880-1883", "Pertteli 1890-1893"), ("", ""), (1, 2)),
        (("Pertteli 1880-1883", "Pertteli 1881-1893"), ("", ""), (3, 4)),
        (("a/Pertteli 1880-1883", "b/Pertteli 1880-1883"), ("", ""), (1, 2)),
        (("a", "b"), ("", ""), (2, 3)),
        (("a", "b"), ("", "--parish kisko"), (3, 4)),
        (("a", "b"), ("", "--direction in"), (3, 4)),
        (("a", "b"), ("--book Kirja", "--book Kirja"), (1, 2)),
        (("a", "b"), ("--book Kirja", "--book Kirja --years 1880-1890"), (3, 4)),
        (("Pertteli 1880-1883", "Pertteli 1890-1893"), ("--book Kirja", "--book Kirja"), (3, 4)),
    ],
)
def test_like_names_do_not_make_one_book(tmp_path, client, folders, options, numbers):
    first = write_book(tmp_path / folders[0], 1), *options[0].split()
    second = write_book(tmp_path / folders[1], 2, numbers=numbers), *options[1].split()
    add(*first)
    book, before = Book.objects.values().get(), public(client)
    add(*second)
    assert (len(before), len(public(client))) == (16, 32)
    assert (Book.objects.values().get(pk=book["id"]), public(client, book=book["id"])) == (book, before)
    assert "nothing new" in add(*first)
    assert "nothing new" in add(*second)
    assert (Book.objects.count(), Run.objects.count()) == (2, 2)


@pytest.mark.parametrize("name", ["kisko.pdf", "kisko.zip"])
def test_pdfs_and_archives_of_one_name_are_two_books(tmp_path, name):
    for width in (100, 110):
        pages = [inputs.picture(width, height) for height in (80, 90)]
        content = {
            "kisko.pdf": inputs.saved(pages[0], "PDF", save_all=True, append_images=pages[1:]),
            "kisko.zip": inputs.zipped({f"{n}.png": inputs.saved(p, "PNG") for n, p in enumerate(pages)}),
        }
        said = add(inputs.write_files(tmp_path, {name: content[name]}) / name, wait=False)
    assert [book.openings.count() for book in Book.objects.all()] == [2, 2]
    assert "a book of its own" in said


@pytest.mark.parametrize("folders", [("Pertteli 1880-1883", "Pertteli 1890-1893"), ("a", "b")])
def test_extract_tells_two_folders_apart(tmp_path, folders):
    paths = [str(write_book(tmp_path / name, people)) for people, name in enumerate(folders, 1)]
    assert extract.main([*paths, "--out", str(tmp_path / "out.csv")]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert len({row["book"] for row in csv.DictReader(file)}) == 2


@pytest.mark.parametrize(
    ("folders", "series", "options"),
    [
        (("Pertteli 1880-1883", "later/Pertteli 1880-1883"), "pertteli", ""),
        (("a", "b"), "pertteli", ""),
        (("a", "a"), "IMG", "--parish kisko --years 1880-1883"),
        (("a", "b"), "IMG", "--book Kirja --parish kisko"),
        (("a", "b"), BOOK, ""),
    ],
)
def test_a_second_batch_joins_its_book(tmp_path, folders, series, options):
    for folder, numbers in zip(folders, ((1, 2), (3, 4)), strict=True):
        batch = write_book(tmp_path / folder, 1, series, numbers)
        add(batch, *options.split())
        shutil.rmtree(batch)
    assert Book.objects.get().records.count() == 32


def test_a_batch_joins_a_book_whose_slug_lacks_its_years(tmp_path):
    add(write_book(tmp_path / "Pertteli 1880-1883", 1))
    Book.objects.update(slug="pertteli")
    add(write_book(tmp_path / "later" / "Pertteli 1880-1883", 1, numbers=[3]))
    assert Book.objects.get().records.count() == 24


def test_a_corrected_page_replaces_its_own_among_books_of_one_name(tmp_path):
    add(write_book(tmp_path / "a", 1))
    add(write_book(tmp_path / "b", 2))
    table = rows(201)
    table[0][NAME_COLUMN] = "Renki Aapeli Lipponen"
    assert "Pertteli (2): 1 opening updated" in add(write_opening(tmp_path / "c", 1, table, "pertteli"))


def test_files_that_could_be_of_two_books_are_refused_until_one_is_named(tmp_path):
    add(write_book(tmp_path / "a", 1))
    add(write_book(tmp_path / "b", 2))
    more = write_book(tmp_path / "c", 2, numbers=[3])
    with pytest.raises(CommandError) as failure:
        add(more)
    assert "--into pertteli or --into pertteli_2" in failure.value.output
    add(more, "--into", "pertteli_2")
    assert [book.openings.count() for book in Book.objects.order_by("pk")] == [2, 3]


def test_new_files_with_a_known_sshy_name_cannot_refile_the_book(tmp_path):
    add(write_opening(tmp_path / "a", 1))
    with pytest.raises(CommandError) as failure:
        add(write_opening(tmp_path / "b", 2), "--parish", "kisko")
    assert "parish from pielavesi to kisko" in failure.value.output
    assert Book.objects.values_list("parish", "openings__number").get() == ("pielavesi", 1)


@pytest.mark.parametrize("wait", [True, False])
@pytest.mark.parametrize("series", [("IMG", "IMG"), ("a", "b"), (BOOK, BOOK.replace("pielavesi", "kisko"))])
def test_a_blank_image_does_not_make_two_books_one(tmp_path, series, wait):
    for people, parish in enumerate(("pielavesi", "kisko")):
        folder = write_book(tmp_path / str(people), people, series[people], numbers=[2 + people])
        write_scan(folder, 1, series[people])
        add(folder, "--parish", parish, wait=wait)
    assert [(book.parish_id, book.openings.count()) for book in Book.objects.order_by("pk")] == [
        ("pielavesi", 2),
        ("kisko", 2),
    ]


def test_one_picture_may_stand_in_for_the_scans_of_many_pages(tmp_path):
    for people in (1, 2):
        folder = write_book(tmp_path / str(people), people)
        for number in (1, 2):
            inputs.picture(400, 300).save(folder / f"pertteli_{number}.png")
        add(folder)
    assert [book.records.count() for book in Book.objects.all()] == [16, 16]


def test_known_files_with_other_facts_say_what_changed(tmp_path):
    folder = write_book(tmp_path / "Pertteli 1880-1883", 1)
    add(folder)
    said = add(folder, "--parish", "kisko", "--years", "1880-1885")
    assert "facts updated: parish from pertteli to kisko, last year from 1883 to 1885\n" in said


def test_the_admin_asks_before_known_files_change_facts(tmp_path, admin_client, client):
    folder = write_book(tmp_path, 1, scans=True)
    upload(admin_client, folder, title="Kirja")
    page = upload(admin_client, folder, title="Kirja", parish="kisko", public_scans="on")
    assert "Parish from pertteli to kisko" in page.text
    assert "Scans from private to public" in page.text
    assert (Book.objects.get().parish_id, open_scans(client)) == ("pertteli", set())

    answer = reverse("admin:records_book_facts"), {"question": page.context["question"]}
    admin_client.post(*answer)
    work_here()
    assert {parish for _, parish, _ in public(client).values()} == {"kisko"}
    assert len(open_scans(client)) == 2

    Book.objects.update(scans_public=False)
    assert "has changed since" in admin_client.post(*answer, follow=True).text
    assert not open_scans(client)


def test_a_repeated_upload_title_is_another_book(tmp_path, admin_client, client):
    upload(admin_client, write_book(tmp_path / "a", 1, "IMG", scans=True), title="Kirja", parish="akaa")
    before = public(client)
    second = write_book(tmp_path / "b", 2, "DSC", scans=True)
    upload(admin_client, second, title="Kirja", parish="kisko", public_scans="on")
    assert public(client, parish="akaa") == before
    assert open_scans(client) == {opening.pk for opening in Opening.objects.filter(book__parish="kisko")}
    assert len(open_scans(client)) == 2


def test_another_books_scans_stay_private(tmp_path, client):
    add(write_book(tmp_path / "Kisko 1900-1901", 1, "kisko", year=1900, scans=True), "--public-scans")
    shown = open_scans(client)
    add(write_book(tmp_path / "Kisko 1910-1911", 2, "kisko", year=1910, scans=True))
    assert (Book.objects.count(), len(public(client)), len(shown), open_scans(client)) == (2, 32, 2, shown)


def test_a_public_batch_does_not_open_the_book_that_it_joins(tmp_path, client):
    add(write_book(tmp_path / "a", 1, scans=True))
    said = add(write_book(tmp_path / "b", 1, numbers=[3], scans=True), "--public-scans")
    assert "stay private" in said
    assert (Book.objects.get().openings.count(), open_scans(client)) == (3, set())


def test_a_scan_joins_a_public_book_only_as_a_public_one(tmp_path, admin_client, client):
    add(write_book(tmp_path / "a", 1, scans=True), "--public-scans")
    more = write_book(tmp_path / "b", 1, numbers=[3], scans=True)
    with pytest.raises(CommandError) as failure:
        add(more)
    assert "--public-scans" in failure.value.output
    address = reverse("admin:records_book_upload", args=[Book.objects.get().pk])
    assert "it would be public" in upload(admin_client, more, address).text
    assert len(open_scans(client)) == 2
    upload(admin_client, more, address, public_scans="on")
    assert len(open_scans(client)) == 3


def test_adding_again_with_the_facts_kept_leaves_scans_private(tmp_path, client):
    command = write_book(tmp_path, 1, scans=True), "--public-scans", "--keep-facts"
    add(*command)
    assert open_scans(client)
    Book.objects.update(scans_public=False)
    add(*command)
    assert not open_scans(client)


def test_a_stale_form_changes_only_what_was_changed_in_it(tmp_path, admin_client, client):
    add(write_book(tmp_path, 1, scans=True), "--public-scans")
    address = reverse("admin:records_book_change", args=[Book.objects.get().pk])

    def opened():
        page = admin_client.get(address)
        shown = {field.name: field.value() for field in page.context["adminform"].form if field.value()}
        return shown | dict(re.findall(r'name="(initial-\w+)"(?: value="([^"]*)")?', page.text))

    stale = opened()
    Book.objects.update(scans_public=False, parish="kisko")
    admin_client.post(address, stale | {"title": "Kirja"})
    assert Book.objects.values_list("title", "parish").get() == ("Kirja", "kisko")
    admin_client.post(address, {"title": "Kirja", "scans_public": "on"})
    assert not open_scans(client)
    admin_client.post(address, opened() | {"scans_public": "on"})
    assert open_scans(client)


def write_table(folder, ending, table):
    return inputs.write_files(folder, {f"autods_{BOOK}_1_{ending}.csv": inputs.csv_text(table)})


@pytest.mark.parametrize("endings", [("left_1", "right_2"), ("left_5", "left_6")])
@pytest.mark.parametrize("fixed", [0, 1])
@pytest.mark.parametrize("named", [True, False])
def test_replacing_one_table_keeps_the_other_and_the_year(tmp_path, client, endings, fixed, named):
    tables = [rows(1), rows(2)]
    for ending, table in zip(endings, tables, strict=True):
        write_table(tmp_path / "all", ending, table)
    years = [{"book": BOOK, "page": 1, "side": side, "corrected": "1883"} for side in ("left", "right")]
    add(inputs.write_files(tmp_path / "all", {"years.jsonl": "\n".join(map(json.dumps, years))}))
    if not named:  # as the first release stored them
        document = Document.objects.get()
        cells = document.cells()
        document.content = replace(cells, tables=tuple(replace(t, name="") for t in cells.tables)).to_bytes()
        document.save()
    before, sides = public(client), dict(Record.objects.values_list("pk", "side"))
    pk = Record.objects.get(table=fixed, row=0).pk

    tables[fixed][0][NAME_COLUMN] = name = tables[fixed][0][NAME_COLUMN].replace("Renki", "Torppari")
    add(write_table(tmp_path / "fixed", endings[fixed], tables[fixed]))
    assert public(client) == before | {pk: (name, "pielavesi", 1883)}
    assert (len(before), dict(Record.objects.values_list("pk", "side"))) == (16, sides)


def test_a_table_that_comes_later_is_added_to_its_opening(tmp_path):
    add(write_table(tmp_path / "a", "left_5", rows(1)))
    add(write_table(tmp_path / "b", "left_6", rows(2)))
    assert [Record.objects.filter(side=side).count() for side in ("left", "right")] == [8, 8]


def test_a_table_replaces_its_own_in_a_page_file(tmp_path):
    add(write_opening(tmp_path / "a", year=1884))
    before = set(Record.objects.values_list("pk", "name_text", "year"))
    add(write_table(tmp_path / "b", "left_1", rows()[1:]))
    assert len(before & set(Record.objects.values_list("pk", "name_text", "year"))) == 7


def test_going_back_says_which_pages_it_takes_off_the_site(tmp_path, admin_client, client):
    add(write_opening(tmp_path, 1))
    first = Run.objects.get()
    add(write_opening(tmp_path, 2))
    for run in Run.objects.all():
        page = admin_client.get(reverse("admin:records_run_change", args=[run.pk])).text
        assert f"Run {first.pk} takes 1 opening off the site" in page
        assert f"{BOOK}_2.xml, 8 records" in page
    page = admin_client.post(reverse("admin:records_run_go_back", args=[first.pk]), follow=True).text
    assert f"off the site: {BOOK}_2.xml." in page
    work_here()
    assert len(public(client)) == 8
