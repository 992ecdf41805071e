import pytest

from extraction.jobs.runs import refresh
from extraction.jobs.waiting import work_here
from extraction.publishing.duplicates import overrule
from extraction.publishing.removing import remove_book
from records.models import Book, Duplicate, Record
from tests.support.operating import BOOK, NAME_COLUMN, add, rows, write_opening

pytestmark = pytest.mark.django_db
COPY = f"{BOOK}_again"


def counted():
    return set(Record.objects.filter(duplicate=False).values_list("book__slug", "opening__number"))


def interpret_all_again():
    refresh(Book.objects.values_list("pk", flat=True))
    work_here()


@pytest.fixture
def filmed_twice(tmp_path):
    misread = rows(2)
    for row in misread:
        row[NAME_COLUMN] = row[NAME_COLUMN].replace("nen", "men").replace("o", "a", 1)
    add(write_opening(tmp_path, 1), write_opening(tmp_path, 2))
    add(write_opening(tmp_path, 7, misread, COPY), write_opening(tmp_path, 8, rows(3), COPY))


def test_both_are_kept_and_one_is_counted(filmed_twice):
    assert Record.objects.count() == 32
    assert counted() == {(BOOK, 1), (BOOK, 2), (COPY, 8)}
    interpret_all_again()
    assert counted() == {(BOOK, 1), (BOOK, 2), (COPY, 8)}


def test_an_opening_twice_in_one_book(tmp_path):
    add(write_opening(tmp_path, 1), write_opening(tmp_path, 2, rows(1), shift=5))
    assert len(counted()) == 1


def test_an_operators_word_outlasts_reprocessing(filmed_twice, admin_user):
    overrule(Duplicate.objects.all(), Duplicate.Verdict.SAME, admin_user, swap=True)
    assert counted() == {(BOOK, 1), (COPY, 7), (COPY, 8)}
    interpret_all_again()
    assert counted() == {(BOOK, 1), (COPY, 7), (COPY, 8)}
    overrule(Duplicate.objects.all(), Duplicate.Verdict.DISTINCT, admin_user)
    interpret_all_again()
    assert len(counted()) == 4


def test_of_three_filmings_exactly_the_chosen_one_is_counted(filmed_twice, tmp_path, admin_user):
    add(write_opening(tmp_path, 9, rows(2), f"{BOOK}_third"))
    pair = Duplicate.objects.filter(copy__number=9, original__number=2)
    overrule(pair, Duplicate.Verdict.SAME, admin_user, swap=True)
    interpret_all_again()
    assert {number for _, number in counted()} == {1, 8, 9}


def test_the_copy_is_counted_when_the_original_goes(filmed_twice):
    remove_book(Book.objects.get(slug=BOOK))
    assert counted() == {(COPY, 7), (COPY, 8)}
