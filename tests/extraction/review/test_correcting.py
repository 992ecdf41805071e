import pytest

from extraction.jobs.waiting import work_here
from extraction.review.correcting import (
    ConflictError,
    CorrectionError,
    accept,
    correct,
    reject,
    suggest,
    undo,
)
from records.models import Correction, Opening, Record
from records.store.corrections import HEADINGS, corrected_cells
from tests.support.operating import PLACE_COLUMN, add, rows, write_opening

pytestmark = pytest.mark.django_db
CELL = (0, 2, PLACE_COLUMN)


@pytest.fixture
def document(tmp_path):
    add(write_opening(tmp_path))
    return Opening.objects.get().published_document()


def third_record():
    work_here()
    return Record.objects.get(number=3)


def test_a_correction_reaches_the_record_and_can_be_undone(document, admin_user):
    before = third_record()
    first = correct(document, CELL, "Tampereelle", author=admin_user, version=0)
    second = correct(document, CELL, " Ouluun ", author=admin_user, version=first.pk)
    assert (third_record().pk, third_record().place_id) == (before.pk, "oulu")
    undo(second, author=admin_user)
    assert third_record().place_id == "tampere"
    undo(first, author=admin_user)
    assert third_record().place_id == before.place_id
    assert Correction.objects.filter(state="undone", closed_by=admin_user).count() == 2


def test_a_second_reviewer_is_told_instead_of_overwriting(document, admin_user):
    first = correct(document, CELL, "Tampereelle", author=admin_user, version=0)
    with pytest.raises(ConflictError, match="admin has meanwhile made this cell “Tampereelle”") as conflict:
        correct(document, CELL, "Ouluun", author=admin_user, version=0)
    assert conflict.value.standing == first
    assert third_record().place_id == "tampere"


def test_a_correction_follows_its_cell_into_another_row(document, admin_user, tmp_path):
    correct(document, CELL, "Tampereelle", author=admin_user, version=0)
    before = third_record()
    add(write_opening(tmp_path, table=[[""] * 7, *rows()], shift=-33))
    after = third_record()
    assert (after.pk, after.row, after.place_id) == (before.pk, 3, "tampere")
    assert list(corrected_cells(after.opening).standing) == [(0, 3, PLACE_COLUMN)]


def test_a_correction_that_no_longer_fits_is_kept_and_may_fit_again(document, admin_user, tmp_path):
    correction = correct(document, CELL, "Tampereelle", author=admin_user, version=0)
    add(write_opening(tmp_path, shift=500))
    assert corrected_cells(Opening.objects.get()).misfits == (correction,)
    assert not Correction.objects.get().fits
    assert not Record.objects.filter(place="tampere").exists()
    with pytest.raises(ConflictError, match="read again"):
        correct(document, CELL, "Ouluun", author=admin_user, version=correction.pk)

    add(write_opening(tmp_path, shift=3))
    assert Correction.objects.get().fits
    assert third_record().place_id == "tampere"


def test_a_year_heading_can_be_corrected(document, admin_user):
    correct(document, (HEADINGS, 0, 0), "Muuttaneet vuonna 1885", author=admin_user, version=0)
    assert third_record().year == 1885


def test_a_suggestion_waits_for_a_reviewer(document, admin_user):
    good, bad = suggest(document, CELL, "Ouluun", visitor="Aino"), suggest(document, CELL, "Turkuun")
    assert third_record().place_id != "oulu"
    reject(bad, author=admin_user)
    accept(good, author=admin_user, version=0)
    assert third_record().place_id == "oulu"
    with pytest.raises(ConflictError):
        accept(bad, author=admin_user, version=good.pk)


@pytest.mark.parametrize(("address", "text"), [((0, 99, 0), "x"), (CELL, "x" * 501), (CELL, "a\0b")])
def test_bad_input_is_refused(document, admin_user, address, text):
    with pytest.raises(CorrectionError):
        correct(document, address, text, author=admin_user, version=0)
