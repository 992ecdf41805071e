"""From files to life courses, through reprocessing, going back and removal."""

import pytest

from extraction.jobs.runs import go_back, refresh
from extraction.jobs.waiting import work_here
from extraction.publishing.removing import remove_book
from extraction.review.correcting import correct, undo
from records.linking import verdicts
from records.models import Book, Person
from tests.support.operating import NAME_COLUMN, PLACE_COLUMN, add, rows, write_opening

pytestmark = pytest.mark.django_db

KARTTULA = "karttula_muuttaneet_1881-1887_madeup"


def enter(folder, name, place, opening=1, **options):
    table = rows(opening)
    table[2][NAME_COLUMN], table[2][PLACE_COLUMN] = name, place
    add(write_opening(folder, table=table, **options))


def course():
    first = Person.objects.get(book__parish="pielavesi", record__position=2)
    return list(
        Person.objects.filter(life_course=first.life_course).order_by("pk").values_list("pk", flat=True)
    )


def test_courses_follow_the_books_and_a_verdict_outlives_a_new_reading(tmp_path, admin_user):
    name, later = "Renki Nikodemus Eliaanpoika Tuompo", {"opening": 2, "book": KARTTULA, "year": 1883}
    enter(tmp_path / "a", name, "Karttulaan")
    enter(tmp_path / "b", name, "Nilsiään", **later)
    both, first_run = course(), Book.objects.get(parish="karttula").published_run
    assert len(both) == 2
    refresh([first_run.book_id])  # which changes nobody
    work_here()
    assert course() == both

    enter(tmp_path / "b", "Renki Nikodemus Matinpoika Tuomi", "Nilsiään", **later)
    assert course() == both[:1]
    go_back(first_run)
    work_here()
    assert course() == both

    record = Person.objects.get(pk=both[1]).record
    document, (address,) = record.opening.published_document(), record.cells["name"]
    misread = correct(document, tuple(address), "Renki Heikki Matinpoika Tuomi", author=admin_user, version=0)
    work_here()
    assert course() == both[:1]
    undo(misread, author=admin_user)
    work_here()
    verdicts.confirm(both, admin_user)
    correct(document, tuple(address), misread.text, author=admin_user, version=0)
    work_here()
    assert course() == both
    remove_book(Book.objects.get(parish="pielavesi"))
    assert Person.objects.get(pk=both[1]).life_course == both[1]
