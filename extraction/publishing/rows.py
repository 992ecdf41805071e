"""Entries as rows of the tables of records and persons."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from operator import attrgetter

import msgspec
from django.db import connection, models

from extraction.pipeline.embargo.bounds import Bound
from extraction.pipeline.interpretation.entry import Entry
from records.domain.person_columns import PersonColumns
from records.models import Book, Opening, Person, Record
from records.store.copying import copy_rows, count_if_taken_for_empty, light_rows

Stored = type[Record] | type[Person]

OF_A_PERSON = [field.name for field in fields(PersonColumns)]
# The rest of an entry's fields mean something else in a record, or are not stored.
COPIED = [
    field.name
    for field in fields(Entry)
    if field.name not in ("opening", "image", "side", "direction", "household", "people")
]
_of_entry, _of_person = attrgetter(*COPIED), attrgetter(*OF_A_PERSON)
_Record, _Person = light_rows(Record, COPIED), light_rows(Person, OF_A_PERSON)
LARGEST = {
    field.name: 2**15 - 1 if isinstance(field, models.SmallIntegerField) else 2**31 - 1
    for field in Record._meta.concrete_fields
    if isinstance(field, models.IntegerField) and field.name in COPIED and field.null
}


def build_records(
    book: Book, openings: Sequence[Opening], entries: Sequence[Entry], bounds: Sequence[Bound]
) -> list[Record]:
    """Without ids, so `household` is left for `join_households`."""
    records = []
    for position, (entry, bound) in enumerate(zip(entries, bounds, strict=True)):
        record = _Record(
            *_of_entry(entry),
            book_id=book.pk,
            opening_id=openings[entry.opening].pk,
            parish_id=book.parish_id,
            position=position,
            side=str(entry.side or ""),
            direction=str(entry.direction or ""),
            latest_year=bound.year,
        )
        record.name_readings = msgspec.to_builtins(entry.name_readings)  # as search reads them back
        for name, largest in LARGEST.items():
            if not 0 <= (getattr(record, name) or 0) <= largest:  # a run of misread digits
                setattr(record, name, None)
        records.append(record)
    return records


def join_households(records: Sequence[Record], entries: Sequence[Entry]) -> None:
    for record, entry in zip(records, entries, strict=True):
        record.household = None if entry.household is None else records[entry.household].pk


def build_persons(records: Sequence[Record], entries: Sequence[Entry]) -> list[Person]:
    """Without ids. The records must have theirs, and their households."""
    return [
        _Person(
            *_of_person(found),
            record_id=record.pk,
            book_id=record.book_id,
            position=position,
            household=record.household or record.pk,
        )
        for record, entry in zip(records, entries, strict=True)
        for position, found in enumerate(entry.people)
    ]


def replace_records(book: Book, records: Iterable[Record], persons: Iterable[Person]) -> None:
    """A person who stays keeps the life course that linking has given."""
    _replace(book, Record, records)
    _replace(book, Person, persons, kept="life_course")


def _replace(book: Book, model: Stored, rows: Iterable[models.Model], kept: str = "") -> None:
    """Only rows that differ are written: one correction must not churn the indexes for a whole book."""
    table = model._meta.db_table
    if not model.objects.filter(book=book).exists():
        copy_rows(model, rows, table)
        count_if_taken_for_empty(model)
        return
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE fresh (LIKE {table})")
        copy_rows(model, rows, "fresh")
        cursor.execute("ANALYZE fresh (id)")
        if kept:
            cursor.execute(
                f"""UPDATE fresh SET {kept} = stored.{kept} FROM {table} stored
                    WHERE stored.book_id = %s AND stored.id = fresh.id AND stored.{kept} <> fresh.{kept}""",
                [book.pk],
            )
        cursor.execute(
            f"""WITH same AS (
                    DELETE FROM fresh USING {table} stored
                    WHERE stored.book_id = %s AND stored.id = fresh.id
                        AND ROW(stored.*) IS NOT DISTINCT FROM ROW(fresh.*)
                    RETURNING fresh.id)
                DELETE FROM {table} WHERE book_id = %s AND id NOT IN (SELECT id FROM same)""",
            [book.pk, book.pk],
        )
        cursor.execute(f"INSERT INTO {table} SELECT * FROM fresh ORDER BY id")
        cursor.execute("DROP TABLE fresh")
