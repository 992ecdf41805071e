"""Writes many rows at once by COPY, which is many times as fast as `bulk_create` and `bulk_update`."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any

import msgspec
from django.db import connection, models

ROWS_A_COPY = 10_000  # the driver keeps in memory all that the database has not yet taken


def light_rows(model: type[models.Model], first: Sequence[str]) -> Any:
    """A class with the model's columns, for rows that are only to be copied. It takes `first` by position.

    A row has a third of a model instance's size, and is made in a twentieth of the time.
    """
    blank = model()
    names = dict.fromkeys([*first, *(field.attname for field in model._meta.concrete_fields)])
    pk = property(attrgetter("id"), lambda row, pk: setattr(row, "id", pk))
    columns = [(name, Any, getattr(blank, name)) for name in names]
    return msgspec.defstruct(model.__name__, columns, namespace={"pk": pk}, eq=False, gc=False)


def copy_rows(
    model: type[models.Model], rows: Iterable[models.Model], table: str, only: Collection[str] = ()
) -> None:
    """Adds the rows to a table that has the model's columns, or `only` those named."""
    columns = [field for field in model._meta.concrete_fields if not only or field.column in only]
    values_of = attrgetter(*(field.attname for field in columns))
    json_positions = [index for index, field in enumerate(columns) if isinstance(field, models.JSONField)]
    names = ", ".join(f'"{field.column}"' for field in columns)
    remaining = iter(rows)
    while some := list(islice(remaining, ROWS_A_COPY)):
        with (
            connection.wrap_database_errors,
            connection.cursor() as cursor,
            cursor.copy(f"COPY {table} ({names}) FROM STDIN") as copy,
        ):
            for stored in some:
                row = list(values_of(stored))
                for index in json_positions:
                    row[index] = msgspec.json.encode(row[index]).decode()
                copy.write_row(row)


def count_if_taken_for_empty(model: type[models.Model]) -> None:
    """Call it after adding rows. A table whose rows were all rolled back or deleted is planned as empty.

    Every index then looks free, and a join may read a whole index for each row, which takes hours.
    """
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT FROM pg_class WHERE oid = %s::regclass AND reltuples = 0 AND relpages > 0", [table]
        )
        if cursor.rowcount:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")


def update_changed(model: type[models.Model], rows: Iterable[models.Model], columns: Collection[str]) -> None:
    """Stores these columns of the rows in which they differ. Call it inside a transaction."""
    table = model._meta.db_table
    plain, stored, fresh = (", ".join(of + name for name in columns) for of in ("", "stored.", "fresh."))
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE fresh AS SELECT id, {plain} FROM {table} WITH NO DATA")
        copy_rows(model, rows, "fresh", {"id", *columns})
        cursor.execute("ANALYZE fresh (id)")
        cursor.execute(
            f"""UPDATE {table} stored SET ({plain}) = ROW({fresh}) FROM fresh
                WHERE stored.id = fresh.id AND ROW({stored}) IS DISTINCT FROM ROW({fresh})"""
        )
        cursor.execute("DROP TABLE fresh")
