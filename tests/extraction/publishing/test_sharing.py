"""A correction holds on every filming of its opening."""

import pytest

from extraction.jobs.waiting import work_here
from extraction.publishing.duplicates import overrule
from extraction.publishing.removing import remove_book
from extraction.review.correcting import correct, undo
from records.models import Book, Correction, Duplicate, Opening, Record
from records.store.corrections import HEADINGS
from tests.support.operating import BOOK, NAME_COLUMN, PLACE_COLUMN, add, rows, write_opening

pytestmark = pytest.mark.django_db
COPY = f"{BOOK}_again"
CELL, CELL_OF_COPY = (0, 2, PLACE_COLUMN), (0, 3, PLACE_COLUMN + 1)


def add_copy(folder):
    """With other misreadings, a row and a column more, and lower on the film."""
    table = [["", *row] for row in rows()]
    for row in table:
        row[NAME_COLUMN + 1] = row[NAME_COLUMN + 1].replace("nen", "men")
    add(write_opening(folder, 7, [[""] * 8, *table], COPY, shift=90))


def type_in(slug, address, text, author):
    document = Opening.objects.get(book__slug=slug).published_document()
    return correct(document, address, text, author=author, version=0)


def counted(*fields):
    work_here()
    return list(
        Record.objects.filter(duplicate=False, number=3)
        .order_by("book_id")
        .values_list("book__slug", *fields)
    )


def test_a_correction_of_the_copy_reaches_the_counted_one_and_its_cells(tmp_path, admin_user, client):
    add(write_opening(tmp_path))
    add_copy(tmp_path)
    before = counted("place")
    correction = type_in(COPY, CELL_OF_COPY, "Tampereelle", admin_user)
    type_in(COPY, (HEADINGS, 0, 0), "Seurakunnasta muuttaneet vuonna 1885", admin_user)
    assert counted("place", "year") == [(BOOK, "tampere", 1885)]
    for opening, (_, row, column) in zip(Opening.objects.order_by("pk"), (CELL, CELL_OF_COPY), strict=True):
        cells = client.get(f"/api/v1/openings/{opening.pk}/").json()["tables"][0]["cells"]
        shown = [(cell["row"], cell["column"], cell["text"]) for cell in cells if cell["corrected"]]
        assert shown == [(row, column, "Tampereelle")]
    undo(correction, author=admin_user)
    assert counted("place") == before


def test_corrections_follow_as_the_counted_one_changes(tmp_path, admin_user):
    add(write_opening(tmp_path))
    type_in(BOOK, CELL, "Tampereelle", admin_user)
    work_here()
    add_copy(tmp_path)
    assert not Record.objects.filter(number=3).exclude(place="tampere").exists()
    overrule(Duplicate.objects.all(), Duplicate.Verdict.SAME, admin_user, swap=True)
    assert counted("place") == [(COPY, "tampere")]
    type_in(COPY, CELL_OF_COPY, "Ouluun", admin_user)
    overrule(Duplicate.objects.all(), Duplicate.Verdict.SAME, admin_user, swap=True)
    assert counted("place") == [(BOOK, "oulu")]
    overrule(Duplicate.objects.all(), Duplicate.Verdict.DISTINCT, admin_user)
    assert counted("place") == [(BOOK, "tampere"), (COPY, "oulu")]


def test_a_deleted_book_leaves_its_corrections_to_the_other_filming(tmp_path, admin_user):
    add(write_opening(tmp_path))
    add_copy(tmp_path)
    type_in(BOOK, CELL, "Tampereelle", admin_user)
    work_here()
    remove_book(Book.objects.get(slug=BOOK))
    assert (Correction.objects.get().address, Correction.objects.get().author) == (CELL_OF_COPY, admin_user)
    type_in(COPY, (0, 1, PLACE_COLUMN + 1), "Ouluun", admin_user)
    assert counted("place") == [(COPY, "tampere")]


def test_the_operator_is_told_of_pages_that_the_column_roles_do_not_fit(tmp_path, admin_client):
    add(write_opening(tmp_path, 1), write_opening(tmp_path, 2, [["", *row] for row in rows(2)]))
    address = f"/admin/records/book/{Book.objects.get().pk}/columns/?opening=1"
    roles = {name: field.initial for name, field in admin_client.get(address).context["form"].fields.items()}
    assert "must hold the names" in admin_client.post(address, roles | {f"left-{NAME_COLUMN}": "other"}).text
    admin_client.post(address, roles | {f"left-{PLACE_COLUMN}": "village"})
    work_here()
    assert Record.objects.exclude(village="").count() == 16
    page = admin_client.get(address).text
    assert 'href="?opening=2"' in page and 'href="?opening=1"' not in page
