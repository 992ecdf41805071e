"""Streams rows out of the database as Arrow tables: one statement, so one snapshot, in flat memory."""

from collections.abc import Generator

import pyarrow as pa
import pyarrow.csv
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet

from records.domain.tables import Columns
from records.models.columns import column_values

BATCH_BYTES = 2 * 2**20
ARROW_TYPES = {
    "integer": pa.int64(),
    "number": pa.float64(),
    "string": pa.string(),
    "boolean": pa.bool_(),
    "object": pa.string(),  # as JSON
}


def schema_of(columns: Columns) -> pa.Schema:
    return pa.schema([(column.name, ARROW_TYPES[column.kind]) for column in columns])


def batches(selected: QuerySet, columns: Columns) -> Generator[pa.Table]:
    """Yields the rows in Arrow tables, with empty text as null. COPY is far quicker than the ORM."""
    try:
        sql, parameters = column_values(selected, columns).query.sql_with_params()
    except EmptyResultSet:
        return
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY ({sql}) TO STDOUT (FORMAT csv)", parameters) as copy,
    ):
        rows = bytearray()
        for row in copy:
            rows += row
            if len(rows) >= BATCH_BYTES:
                yield _parse(rows, schema_of(columns))
                rows = bytearray()
        if rows:
            yield _parse(rows, schema_of(columns))


def _parse(rows: bytearray, schema: pa.Schema) -> pa.Table:
    return pyarrow.csv.read_csv(
        pa.py_buffer(rows),
        pyarrow.csv.ReadOptions(column_names=schema.names, use_threads=False, block_size=len(rows) + 1),
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types=schema,
            null_values=[""],
            strings_can_be_null=True,
            true_values=["t"],
            false_values=["f"],
        ),
    )
