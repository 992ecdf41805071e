"""The same rows for Datasette: SQLite with FTS5 on the name, and indexes for the same filters."""

import sqlite3
from contextlib import closing
from pathlib import Path

from records.domain.columns import RECORD_COLUMNS
from records.exports.batches import batches
from records.store.visibility import visible_records

TYPES = {"integer": "INTEGER", "number": "REAL", "boolean": "INTEGER"}
INDEXED = ("parish", "place_id", "year", "book", "birth_year")


def copy_to_sqlite(path: Path) -> None:
    """Only what Muutto lists, since Datasette has no embargo."""
    path.unlink(missing_ok=True)
    columns = ", ".join(f'"{column.name}" {TYPES.get(column.kind, "TEXT")}' for column in RECORD_COLUMNS)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            f"""PRAGMA journal_mode = off; PRAGMA synchronous = off; PRAGMA cache_size = -500000;
                CREATE TABLE records ({columns}, PRIMARY KEY (id))"""
        )
        insert = f"INSERT INTO records VALUES ({', '.join('?' * len(RECORD_COLUMNS))})"
        for table in batches(visible_records().order_by("id"), RECORD_COLUMNS):
            database.executemany(insert, zip(*(column.to_pylist() for column in table.columns), strict=True))
        database.executescript(
            "".join(f"CREATE INDEX by_{name} ON records ({name});" for name in INDEXED)
            + """CREATE VIRTUAL TABLE records_fts USING FTS5 (name_text, content="records");
                 INSERT INTO records_fts (records_fts) VALUES ('rebuild');
                 INSERT INTO records_fts (records_fts) VALUES ('optimize');
                 ANALYZE"""
        )
