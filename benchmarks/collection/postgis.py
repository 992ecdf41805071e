"""Loads the synthetic collection by COPY, and builds the indexes afterwards."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.csv
from django.db import connection
from tqdm import tqdm

from benchmarks.collection.books import FIRST_YEAR, RECORDS_AN_OPENING, Plan, plan_books
from benchmarks.collection.rows import Rows, persons_of
from records.models import Book, Link, Opening, Person, Record, Word
from records.search.spelling import shape

TABLES = [model._meta.db_table for model in (Record, Person, Opening, Word, Link)]
LINKED_EVERY = 13  # one in so many records is a linked departure


def load_records(records: int) -> None:
    rng = np.random.default_rng(records)
    plans, rows = plan_books(records, rng), Rows(records, rng)
    Book.objects.bulk_create(_book(number, plan) for number, plan in enumerate(plans, 1))
    with _without_indexes(), connection.cursor() as cursor:
        vocabulary = sorted(rows.vocabulary, key=shape)
        _copy(
            Word,
            pa.table(
                {
                    "shape": list(map(shape, vocabulary)),
                    "text": vocabulary,
                    "latest_year": [FIRST_YEAR] * len(vocabulary),
                }
            ),
        )
        _copy(Opening, _openings(plans))
        record, book, opening = 1, 1, 1
        parishes = [list(books) for _, books in groupby(plans, lambda plan: plan.parish)]
        for books in tqdm(parishes, desc="parishes", mininterval=5):
            table = rows.of_parish(books, record, book, opening)
            _copy(Record, table.drop_columns("own_words"))
            _copy(Person, persons_of(table))
            record, book = record + len(table), book + len(books)
            opening += sum(-(-plan.size // RECORDS_AN_OPENING) for plan in books)
        # Arbitrary pairs: they give the table its size, but are not the same people.
        cursor.execute(
            """WITH departures AS (SELECT id, row_number() OVER (ORDER BY id) AS n
                                   FROM records_record WHERE direction = 'out' AND id %% %(every)s < 2),
                    arrivals AS (SELECT id, row_number() OVER (ORDER BY id DESC) AS n
                                 FROM records_record WHERE direction = 'in' AND id %% %(every)s < 2)
               INSERT INTO records_link (departure_id, arrival_id, score)
               SELECT d.id, a.id, 0.8 FROM departures d JOIN arrivals a USING (n)""",
            {"every": LINKED_EVERY},
        )
    with connection.cursor() as cursor:
        for table_name in (model._meta.db_table for model in (Book, Opening, Record, Person)):
            cursor.execute(
                f"SELECT setval(pg_get_serial_sequence('{table_name}', 'id'), max(id)) FROM {table_name}"
            )
        cursor.execute("VACUUM ANALYZE")


def _book(number: int, plan: Plan) -> Book:
    years = f"{plan.first_year}-{plan.last_year}"
    return Book(
        id=number,
        slug=f"{plan.parish.id}-{years}-{number}",
        title=f"{plan.parish.name_fi} {years}",
        parish_id=plan.parish.id,
        first_year=plan.first_year,
        last_year=plan.last_year,
        made_up=True,
    )


def _openings(plans: list[Plan]) -> pa.Table:
    openings = [
        (book, number, f"{plan.parish.id}_muuttaneet_{plan.first_year}-{plan.last_year}_mko1_{number}.jpg")
        for book, plan in enumerate(plans, 1)
        for number in range(1, -(-plan.size // RECORDS_AN_OPENING) + 1)
    ]
    books, numbers, images = zip(*openings, strict=True)
    return pa.table({"id": range(1, len(openings) + 1), "book_id": books, "number": numbers, "image": images})


def _copy(model: type[Record | Person | Opening | Word], table: pa.Table) -> None:
    """The columns that the table lacks get the model's defaults."""
    for field in model._meta.concrete_fields:
        if field.column not in table.column_names and not field.null:
            table = table.append_column(field.column, pa.repeat(str(field.get_default()), len(table)))
    rows = io.BytesIO()
    pyarrow.csv.write_csv(table, rows, pyarrow.csv.WriteOptions(include_header=False))
    names = ", ".join(f'"{name}"' for name in table.column_names)
    with (
        connection.cursor() as cursor,
        cursor.copy(f"COPY {model._meta.db_table} ({names}) FROM STDIN (FORMAT csv)") as copy,
    ):
        copy.write(rows.getvalue())


@contextmanager
def _without_indexes() -> Iterator[None]:
    """Primary keys stay: their values come in order."""
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
               FROM pg_index WHERE indrelid = ANY(%(tables)s::regclass[]) AND NOT indisunique
               UNION ALL
               SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
                      format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname,
                             pg_get_constraintdef(oid))
               FROM pg_constraint WHERE conrelid = ANY(%(tables)s::regclass[]) AND contype = 'f'""",
            {"tables": TABLES},
        )
        statements = cursor.fetchall()
        for drop, _ in statements:
            cursor.execute(drop)
        cursor.execute("SET maintenance_work_mem = '1GB'; SET max_parallel_maintenance_workers = 0")
        cursor.execute("SET synchronous_commit = off")
        yield
        for _, create in tqdm(statements, desc="indexes"):
            cursor.execute(create)
