"""Writes many rows at once by COPY, which is many times as fast as `bulk_create` and `bulk_update`."""

from collections.abc import Collection, Iterable
from operator import itemgetter

import msgspec
from django.db import connection, models


def copy_rows(
    model: type[models.Model], rows: Iterable[models.Model], table: str, only: Collection[str] = ()
) -> None:
    """Adds the rows to a table that has the model's columns, or `only` those named."""
    columns = [field for field in model._meta.concrete_fields if not only or field.column in only]
    values_of = itemgetter(*(field.attname for field in columns))
    json_positions = [index for index, field in enumerate(columns) if isinstance(field, models.JSONField)]
    names = ", ".join(f'"{field.column}"' for field in columns)
    with (
        connection.wrap_database_errors,
        connection.cursor() as cursor,
        cursor.copy(f"COPY {table} ({names}) FROM STDIN") as copy,
    ):
        for stored in rows:
            row = list(values_of(vars(stored)))
            for index in json_positions:
                row[index] = msgspec.json.encode(row[index]).decode()
            copy.write_row(row)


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
