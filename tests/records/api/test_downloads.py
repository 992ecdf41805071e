import csv
import dataclasses
import gzip
import io
import json

import pandas as pd
import pyarrow as pa
import pytest
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st

from records.domain.columns import RECORD_COLUMNS
from records.domain.spreadsheet import escape_cell
from records.exports import batches, formats
from tests.factories import make_book, make_record, make_records

AWKWARD = ["=1+1", 'Juho "Jussi", poika;\nWäisänen', " -x", "NULL", "\\.", "12/3", "\\N", "344."]


def download(client, format, query=""):
    response = client.get(f"/api/v1/records.{format}?{query}")
    assert response.status_code == 200
    return response.getvalue()


@pytest.fixture
def awkward(db, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 300)
    monkeypatch.setattr(formats, "PARQUET_GROUP_ROWS", 3)
    make_records(
        [{"name_text": text, "place_confidence": 0.5, "inferred": {"year": "book"}} for text in AWKWARD]
    )


def test_csv_is_the_selection_with_formulas_disarmed(client, awkward):
    make_record(make_book("uskela"))
    rows = list(csv.DictReader(io.StringIO(download(client, "csv", "parish=pielavesi").decode())))
    assert [row["name_text"] for row in rows] == ["'=1+1", AWKWARD[1], "' -x", *AWKWARD[3:]]
    assert (rows[0]["year"], rows[0]["month"], json.loads(rows[0]["inferred"])) == (
        "1880",
        "",
        {"year": "book"},
    )


def test_excel_csv_suits_a_finnish_excel(client, awkward):
    data = download(client, "excel.csv")
    assert data.startswith(b"\xef\xbb\xbfid;")
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig")), delimiter=";"))
    assert [rows[n]["name_text"] for n in (0, 1, 5, 7)] == ["'=1+1", AWKWARD[1], "'12/3", "344."]
    assert rows[0]["place_confidence"] == "0,5"


def test_excel_csv_is_refused_where_excel_would_drop_rows(client, awkward, monkeypatch):
    monkeypatch.setitem(
        formats.FORMATS, "excel.csv", dataclasses.replace(formats.FORMATS["excel.csv"], most_rows=6)
    )
    assert "at most 6 rows" in client.get("/api/v1/records.excel.csv").json()["detail"]


def test_json_lines_are_what_the_api_gives(client, awkward):
    listed = [
        {c.name: row[c.name] for c in RECORD_COLUMNS}
        for row in client.get("/api/v1/records/").json()["results"]
    ]
    assert [json.loads(line) for line in download(client, "jsonl").splitlines()] == listed


def test_parquet_keeps_text_unchanged(client, awkward):
    assert list(pd.read_parquet(io.BytesIO(download(client, "parquet"))).name_text) == AWKWARD


@pytest.mark.parametrize("query", ["parish=uskela", "q=%25", "near=0,0&radius_km=1"])
def test_an_empty_selection_is_a_file_with_headings(client, awkward, query):
    assert download(client, "csv", query).decode().splitlines() == [",".join(c.name for c in RECORD_COLUMNS)]
    assert pd.read_parquet(io.BytesIO(download(client, "parquet", query))).shape == (0, len(RECORD_COLUMNS))


def test_a_packed_download_is_the_same_file(client, awkward):
    response = client.get("/api/v1/records.csv", headers={"Accept-Encoding": "gzip"})
    assert (response["Content-Encoding"], gzip.decompress(response.getvalue())) == (
        "gzip",
        download(client, "csv"),
    )


def test_an_abandoned_download_frees_its_slot_and_connection(transactional_db, client, awkward):
    response = client.get("/api/v1/records.csv")
    pieces = iter(response.streaming_content)
    assert b"=1+1" in next(pieces) + next(pieces)
    response.close()
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*), current_setting('statement_timeout') FROM pg_locks WHERE objsubid = 2"
        )
        assert cursor.fetchone() == (0, "0")


def test_a_search_downloads_what_it_lists(client, db):
    make_records([{"name_text": name} for name in ("Johan Tikkauen", "Anna Remes", "Juho Tikkanen")])
    table = pd.read_csv(io.BytesIO(download(client, "csv", "q=Juho+Tikkanen&parish=pielavesi")))
    assert list(table.name_text) == ["Johan Tikkauen", "Juho Tikkanen"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("=+-@＝ \t\r\n\u00a0\"',;aä1", min_size=1, max_size=5))
def test_downloads_escape_as_extract_does(text):
    table = pa.Table.from_pylist([{"id": 1, "notes": text}], batches.schema_of(RECORD_COLUMNS))
    (row,) = csv.DictReader(io.StringIO(b"".join(formats.csv([table], RECORD_COLUMNS)).decode(), newline=""))
    assert row["notes"] == escape_cell(text)
