import pytest
from django.core.management import call_command
from django.db import connection

from records.models import Person, Record
from tests.factories import make_book, make_record

pytestmark = pytest.mark.django_db


def stored(table, columns="*"):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {columns} FROM {table} ORDER BY id")
        return cursor.fetchall()


def test_reindexing_mends_the_rows_that_are_out_of_date_and_writes_no_others():
    book = make_book("pielavesi")
    stale, _ = (make_record(book, place_id="maaninka") for _ in range(2))
    right = stored("records_record"), stored("records_person")
    Record.objects.filter(pk=stale.pk).update(words="", distance_km=None, name_order="z")
    Person.objects.filter(record=stale).update(words="")
    assert stored("records_record") != right[0] and stored("records_person") != right[1]
    before = stored("records_record", "ctid")
    call_command("reindex")
    assert (stored("records_record"), stored("records_person")) == right
    after = stored("records_record", "ctid")
    assert [one == other for one, other in zip(before, after, strict=True)] == [False, True]
