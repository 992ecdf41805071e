"""Removing, reordering, moving and replacing pages, through the admin's forms."""

from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.jobs.runs import reprocess
from extraction.jobs.waiting import work_here
from extraction.models import Job
from extraction.pipeline.inputs.formats.pagexml.writing import write_page
from extraction.publishing.removing import remove_book
from extraction.review.correcting import correct, suggest, undo
from portal.backups.files import stored_scans
from records.models import Book, Correction, Duplicate, Opening, Person, Record, Run
from tests.extraction.admin.test_pages import uploaded, url
from tests.extraction.review.test_repairs import MERGED, OTHER_PEOPLE, SURNAMES, act, edit
from tests.factories import make_book
from tests.support import inputs
from tests.support.faulty_pages import HEIGHT, PLACE, WIDTH, publish_page, published, reading, top_of
from tests.support.operating import PLACE_COLUMN, add, write_opening, write_scan

pytestmark = pytest.mark.django_db


@pytest.fixture
def book(tmp_path, admin_user):
    """Three pages with private scans. The second has a correction."""
    add(*(write(tmp_path / "book", number) for write in (write_opening, write_scan) for number in (1, 2, 3)))
    second = Opening.objects.get(number=2).published_document()
    correct(second, (0, 1, PLACE_COLUMN), "Utsjoelle", author=admin_user, version=0)
    work_here()
    return Book.objects.get()


def arrange(client, book, pages=(), work=True, **data):
    data["page"] = [opening.pk for opening in book.openings.filter(number__in=pages)]
    shown = client.post(url("records_book_pages", book.pk), data, follow=True).text
    if work:
        work_here()
    return shown


def people():
    return set(Person.objects.values_list("pk", "record", "record__name_text", "record__place"))


def test_a_removed_page_leaves_the_site_and_comes_back_as_it_was(book, admin_client, client, tmp_path):
    before, second = people(), book.openings.get(number=2)
    record = second.records.get(place="utsjoki")
    assert "Removed 1 page" in arrange(admin_client, book, [2], remove=1)
    assert book.records.count() == 16
    assert "taken out of the book" in client.get(f"/records/{record.pk}/", follow=True).text
    for path in ("", "page.xml"):
        assert client.get(f"/api/v1/openings/{second.pk}/{path}").status_code == 404
    assert [one["opening_count"] for one in client.get("/api/v1/books/").json()["results"]] == [2]
    assert second.scan.name in [file.name for file in stored_scans()]
    assert "has been taken out of" in add(tmp_path / "book")
    reprocess(book)
    work_here()
    assert (book.records.count(), Correction.objects.get().fits) == (16, True)

    Book.objects.update(scans_public=True)
    assert client.get(f"/openings/{second.pk}/thumbnail.jpg").status_code == 404
    assert "so these would be too" in arrange(admin_client, book, put_back=second.pk)
    arrange(admin_client, book, put_back=second.pk, public_scans="on")
    assert people() == before


def test_every_page_can_be_removed_and_the_book_deleted(
    book, admin_client, django_capture_on_commit_callbacks
):
    scan = book.openings.first().scan
    arrange(admin_client, book, [1, 2, 3], remove=1)
    assert not (Record.objects.exists() or Job.objects.filter(state="failed").exists())
    with django_capture_on_commit_callbacks(execute=True):
        remove_book(book)
    assert not (Opening.with_removed.exists() or scan.storage.exists(scan.name))


def test_removing_one_of_two_filmings_leaves_its_corrections_to_the_other(admin_client):
    first = publish_page(reading())
    second = publish_page(reading(), first.book)
    counted = Duplicate.objects.get().original
    edit(admin_client, counted, 2, {f"cell-0-{PLACE}": "Turkuun"})
    arrange(admin_client, first.book, [counted.number], remove=1)
    assert published(second if counted == first else first, "place", "duplicate")[1] == ("turku", False)


def test_reordering_keeps_the_ids(book, admin_client):
    before, ids = people(), list(book.openings.values_list("pk", flat=True))
    arrange(admin_client, book, [3], move=1, number=1, target=book.pk)
    assert list(book.openings.values_list("pk", "number")) == [(ids[2], 1), (ids[0], 2), (ids[1], 3)]
    assert (book.records.order_by("position").first().opening_id, people()) == (ids[2], before)


def test_a_moved_page_keeps_its_ids_and_outlives_its_first_book(
    book, admin_client, client, django_capture_on_commit_callbacks
):
    before, second = people(), book.openings.get(number=2)
    other = make_book("maaninka", scans_public=True)
    assert "so these would be too" in arrange(admin_client, book, [2], move=1, target=other.pk)
    assert "cannot be in one book" in arrange(
        admin_client, book, [2], move=1, target=make_book(made_up=True).pk
    )
    assert list(book.openings.values_list("number", flat=True)) == [1, 2, 3]

    Book.objects.update(scans_public=False)
    arrange(admin_client, book, [2], move=1, target=other.pk)
    assert people() == before
    assert set(second.records.values_list("book", "parish", "people__book")) == {
        (other.pk, "maaninka", other.pk)
    }
    arrange(admin_client, other, [1], move=1, target=book.pk, number=2)
    arrange(admin_client, book, [2, 3], move=1, title="Toinen kirja")
    new = Book.objects.get(title="Toinen kirja")
    assert (people(), new.records.count(), new.scans_public) == (before, 16, False)

    with django_capture_on_commit_callbacks(execute=True):
        remove_book(book)
    assert admin_client.get(f"/openings/{second.pk}/scan.jpg").status_code == 200
    assert client.get(f"/openings/{second.pk}/scan.jpg").status_code == 404
    reprocess(new)
    work_here()
    assert (people() < before, Record.objects.filter(place="utsjoki").count()) == (True, 1)


def test_nothing_is_arranged_in_a_busy_book_or_without_a_tick(book, admin_client):
    assert "Tick some pages" in arrange(admin_client, book, remove=1)
    assert "no longer in this book" in admin_client.post(url("records_book_pages", book.pk), {"page": 0}).text
    reprocess(book)
    assert "is being processed" in arrange(admin_client, book, [1], remove=1)
    assert book.openings.count() == 3


@pytest.mark.parametrize("way", ["remove", "move", "replace"])
def test_a_page_that_failed_can_be_removed_moved_or_replaced(book, admin_client, tmp_path, way):
    add(write_scan(tmp_path, 4), wait=False)
    failed = book.openings.get(number=4)
    Run.objects.filter(state="working").update(reader="/gone")
    work_here()
    assert "Failed: " in admin_client.get(url("records_book_pages", book.pk)).text
    if way == "replace":
        new = {"page_files": uploaded(write_scan(tmp_path, 5))}
        admin_client.post(url("records_book_replace", book.pk, failed.pk), new)
        work_here()
    else:
        arrange(admin_client, book, [4], **{way: 1}, target=make_book().pk)
    assert not Job.objects.filter(state="failed").exists()
    assert bool(Opening.with_removed.get(pk=failed.pk).published_document()) == (way != "remove")


def rescanned(cells):
    """The files of a larger picture of the page, which lies elsewhere in it."""

    def moved(thing):
        return replace(
            thing, outline=tuple((round(1.4 * x) + 60, round(1.4 * y) + 90) for x, y in thing.outline)
        )

    own = tuple(replace(moved(cell), lines=tuple(map(moved, cell.lines))) for cell in cells.tables[0].cells)
    headings = tuple(replace(heading, line=moved(heading.line)) for heading in cells.headings)
    size = round(1.6 * WIDTH), round(1.6 * HEIGHT)
    cells = replace(cells, tables=(replace(moved(cells.tables[0]), cells=own),), headings=headings)
    content = write_page(replace(cells, width=size[0], height=size[1]), scan_name="new.jpg")
    return [
        SimpleUploadedFile("new.jpg", inputs.saved(inputs.picture(*size), "JPEG")),
        SimpleUploadedFile("new.xml", content),
    ]


def replace_with(client, opening, files, **data):
    address = url("records_book_replace", opening.book_id, opening.pk)
    shown = client.post(address, {"page_files": files, **data}, follow=True).text
    work_here()
    opening.refresh_from_db()
    return shown


def test_a_new_scan_of_a_page_takes_its_corrections_and_ids(admin_client, admin_user):
    opening = publish_page(reading(MERGED))
    act(admin_client, opening, "split", 5, at=(500, top_of(6)))
    work_here()
    edit(admin_client, opening, 6, {"surname": "Korhola"})
    document = opening.published_document()
    older = correct(document, (0, 1, PLACE), "Turkuun", author=admin_user, version=0)
    newer = correct(document, (0, 1, PLACE), "Ouluun", author=admin_user, version=older.pk)
    suggest(document, (0, 2, PLACE), "Poriin")
    before, old_scan = (published(opening, "pk", "surname", "place"), people()), opening.sha256

    assert "so these would be too" in replace_with(admin_client, opening, rescanned(reading(MERGED)))
    assert len(stored_scans()) == 1
    replace_with(admin_client, opening, rescanned(reading(MERGED)), public_scans="on")
    assert (opening.sha256 != old_scan, opening.width) == (True, round(1.6 * WIDTH))
    assert (published(opening, "pk", "surname", "place"), people()) == before
    assert set(Correction.objects.values_list("opening", "fits")) == {(opening.pk, True)}
    assert admin_client.get("/review/suggestions/").context["now"] == "Iisalmeen"
    undo(newer, author=admin_user)
    assert published(opening, "place")[0] == "turku"

    arrange(admin_client, opening.book, put_back=Opening.with_removed.get(removed=True).pk, public_scans="on")
    assert Opening.objects.get().sha256 == old_scan
    assert published(opening, "pk", "surname") == [row[:2] for row in before[0]]


def test_a_page_of_other_people_takes_neither_and_the_old_one_keeps_them(admin_client):
    opening = publish_page(reading(), make_book(direction="out"))
    edit(admin_client, opening, 2, {"surname": "Huttula"})
    before = published(opening, "pk", "surname")
    replace_with(admin_client, opening, rescanned(reading(entries=OTHER_PEOPLE)))
    ids, surnames = zip(*published(opening, "pk", "surname"), strict=True)
    assert not {*ids, *surnames} & {*dict(before), *SURNAMES, "Huttula"}
    assert "1 correction no longer fits" in admin_client.get(url("records_book_status", opening.book_id)).text

    arrange(admin_client, opening.book, put_back=Opening.with_removed.get(removed=True).pk)
    assert published(opening, "pk", "surname") == before


def test_a_bad_replacement_changes_nothing(book, admin_client, tmp_path):
    opening = book.openings.first()
    for cause, files in [
        ("a.jpg: the file is empty", [SimpleUploadedFile("a.jpg", b"")]),
        ("hold 2 openings", [uploaded(write_scan(tmp_path, number)) for number in (7, 8)]),
        ("that very scan", [uploaded(write_scan(tmp_path, 1))]),
        ("pixels, but the stored", [uploaded(write_opening(tmp_path, 1))]),
    ]:
        assert cause in replace_with(admin_client, opening, files)
    assert Opening.with_removed.count() == 3
