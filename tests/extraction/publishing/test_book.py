import pytest
from django.db import connection

from extraction.jobs.runs import facts_changed, go_back, refresh, reprocess
from extraction.jobs.waiting import work_here
from extraction.models import Job, UnlinkedSpelling
from extraction.publishing.removing import remove_book
from records.models import Book, Person, Record, RetiredRecord, Run
from records.signals import records_changed
from records.store.visibility import last_public_year, visible_records
from tests.support.operating import BOOK, NAME_COLUMN, PLACE_COLUMN, add, rows, write_opening

pytestmark = pytest.mark.django_db


def ids_by_name():
    return dict(Record.objects.values_list("name_text", "pk"))


def test_entries_become_records_that_can_be_searched(tmp_path, client):
    add(write_opening(tmp_path))
    first = Record.objects.order_by("position").first()
    assert (first.name_text, first.parish_id, first.direction) == (rows()[0][NAME_COLUMN], "pielavesi", "out")
    assert (first.year, first.latest_year, first.males) == (1881, 1881, 1)
    assert first.place_id and first.distance_km and first.boxes
    found = client.get("/api/v1/records/", {"q": first.name_text}).json()["results"]
    assert first.pk in [record["id"] for record in found]


def test_text_that_copy_gives_a_meaning_stays_text(tmp_path):
    table = rows()
    table[2][NAME_COLUMN] = r"Renki Juho \N \. O'Tikkanen"
    add(write_opening(tmp_path, table=table))
    assert Record.objects.filter(name_text=table[2][NAME_COLUMN]).exists()


def test_young_and_undated_records_are_not_public(tmp_path):
    last = last_public_year()
    young = BOOK.replace("1881-1887", f"{last}-{last + 30}")
    write_opening(tmp_path, 1, book=young, year=last)
    write_opening(tmp_path, 2, book=young, year=None)
    new_year = [[str(number), "Tammikuu", *row[2:]] for number, row in enumerate(rows(3), 1)]
    write_opening(tmp_path, 3, new_year, book=young, year=last + 1)
    add(tmp_path)
    assert Record.objects.count() == 24
    assert set(visible_records().values_list("opening__number", flat=True)) == {1}


def test_ids_stay_when_rows_shift_and_come_back_with_their_row(tmp_path, client):
    add(write_opening(tmp_path))
    before, table = ids_by_name(), rows()
    lost = before[table[3][NAME_COLUMN]]

    add(write_opening(tmp_path, table=[*table[:3], [""] * 7, *table[4:]], shift=9))
    assert ids_by_name() == {name: pk for name, pk in before.items() if pk != lost}
    assert client.get(f"/records/{lost}/").status_code in (301, 302)
    assert Run.objects.first().changes["removed"] == 1

    add(write_opening(tmp_path, shift=-6))
    assert ids_by_name() == before
    assert not RetiredRecord.objects.exists()


def test_a_run_says_what_it_changed_and_can_be_taken_back(tmp_path):
    add(write_opening(tmp_path))
    book, before = Book.objects.get(), list(Record.objects.order_by("pk").values())
    first_run = book.published_run
    book.direction = "in"
    book.save()
    facts_changed(book)
    assert not Record.objects.filter(direction="in").exists()
    work_here()
    changes = Book.objects.get().published_run.changes
    assert (changes["changed"], changes["replaced_run"]) == (8, first_run.pk)
    assert ["direction", 8] in changes["fields"]

    go_back(first_run)
    work_here()
    assert list(Record.objects.order_by("pk").values()) == before
    assert Book.objects.values_list("published_run", "direction").get() == (first_run.pk, "")


def test_an_error_while_publishing_leaves_the_old_records(tmp_path, monkeypatch):
    add(write_opening(tmp_path))
    book, before = Book.objects.get(), list(Record.objects.order_by("pk").values())

    def break_down(**_):
        raise RuntimeError("no summary today")

    monkeypatch.setattr("extraction.jobs.states.MAX_TRIES", 1)
    records_changed.connect(break_down)
    try:
        run = reprocess(book)
        work_here()
    finally:
        records_changed.disconnect(break_down)
    assert "no summary today" in Job.objects.get(run=run).cause
    assert Run.objects.get(pk=run.pk).state == "failed"
    assert list(Record.objects.order_by("pk").values()) == before
    assert Book.objects.get().published_run == book.published_run


def test_remarks_checks_and_unlinked_spellings_are_kept(tmp_path):
    table = rows(count=12)
    for row in table[6:]:
        row[0] = str(int(row[0]) + 2)
    table[1][PLACE_COLUMN] = table[5][PLACE_COLUMN] = "Xyzzyqwå"
    write_opening(tmp_path, 1, table)
    write_opening(tmp_path, 2, [[""] * 7], year=None)
    add(tmp_path)
    full, blank = Book.objects.get().openings.all()
    assert (full.remark, bool(blank.remark)) == ("", True)
    assert full.checks.get().disagreement == 2
    assert list(UnlinkedSpelling.objects.values_list("text", "records")) == [("Xyzzyqwå", 2)]


def test_only_the_rows_that_changed_are_written_again(tmp_path):
    def stored():
        records = Record.objects.raw("SELECT id, ctid::text AS place_on_disk FROM records_record")
        return {(record.pk, record.place_on_disk) for record in records}

    add(write_opening(tmp_path))
    before, table = stored(), rows()
    table[2][NAME_COLUMN] = "Renki Aapeli Lipponen"
    add(write_opening(tmp_path, table=table))
    assert [pk for pk, _ in stored() - before] == [ids_by_name()["Renki Aapeli Lipponen"]]


def test_many_changes_queue_one_job(tmp_path):
    add(write_opening(tmp_path))
    for _ in range(3):
        refresh([Book.objects.get().pk])
    assert Job.objects.unfinished().count() == 1


def test_removing_a_book_leaves_nothing(tmp_path):
    add(write_opening(tmp_path))
    remove_book(Book.objects.get())
    assert not any(model.objects.exists() for model in (Book, Record, Run, Job))


def test_tables_that_are_taken_for_empty_are_counted_before_linking_joins_them(tmp_path):
    tables = ["records_person", "records_record"]
    with connection.cursor() as cursor:
        cursor.execute("UPDATE pg_class SET reltuples = 0, relpages = 9 WHERE relname = ANY(%s)", [tables])
        add(write_opening(tmp_path))
        cursor.execute("SELECT reltuples FROM pg_class WHERE relname = ANY(%s) ORDER BY relname", [tables])
        assert cursor.fetchall() == [(Person.objects.count(),), (Record.objects.count(),)]
