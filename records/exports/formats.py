"""The download formats. Each turns batches of a table's rows into the pieces of a file."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from records.domain.spreadsheet import FORMULA_START, NUMBER_LOOK_ALIKE, TEXT_MARK
from records.domain.tables import Columns, Kind
from records.exports.batches import schema_of

EXCEL_ROWS = 1_048_575  # under the heading; Excel drops the rest
PARQUET_GROUP_ROWS = 50_000


@dataclass(frozen=True)
class Format:
    content_type: str
    write: Callable[[Iterable[pa.Table], Columns], Iterator[bytes]]
    most_rows: int | None = None


def csv(tables: Iterable[pa.Table], columns: Columns) -> Iterator[bytes]:
    yield ",".join(schema_of(columns).names).encode() + b"\n"
    for table in tables:
        yield _csv_rows(_marked_as_text(table, columns, FORMULA_START), ",")


def excel_csv(tables: Iterable[pa.Table], columns: Columns) -> Iterator[bytes]:
    """CSV for Finnish Excel: semicolons, decimal commas and a byte order mark."""
    yield codecs.BOM_UTF8 + ";".join(schema_of(columns).names).encode() + b"\n"
    for table in tables:
        table = _marked_as_text(table, columns, f"{FORMULA_START}|{NUMBER_LOOK_ALIKE}")
        for name in _names(columns, "number"):
            table = _replaced(table, name, pc.replace_substring(table[name].cast(pa.string()), ".", ","))
        yield _csv_rows(table, ";")


def json_lines(tables: Iterable[pa.Table], columns: Columns) -> Iterator[bytes]:
    """Each line is what the API gives: unknown text is empty, an unknown number or id is null."""
    texts = [column.name for column in columns if column.kind == "string" and not column.refers]
    objects = _names(columns, "object")
    encoder = msgspec.json.Encoder()
    for table in tables:
        for name in texts:
            table = _replaced(table, name, table[name].fill_null(""))
        rows = table.to_pylist()
        for row in rows:
            row.update({name: msgspec.Raw(row[name]) for name in objects})
        yield encoder.encode_lines(rows)


def parquet(tables: Iterable[pa.Table], columns: Columns) -> Iterator[bytes]:
    sink, group = _Drain(), []
    with pyarrow.parquet.ParquetWriter(sink, schema_of(columns), compression="snappy") as writer:
        for table in tables:
            group.append(table)
            if sum(map(len, group)) >= PARQUET_GROUP_ROWS:
                writer.write_table(pa.concat_tables(group))
                group.clear()
                yield sink.take()
        if group:
            writer.write_table(pa.concat_tables(group))
    yield sink.take()  # never reached after an error, so a file that was cut short has no footer


class _Drain(io.BytesIO):
    """A sink whose bytes can be taken away as they come. Arrow keeps its own count of them."""

    def take(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def _names(columns: Columns, kind: Kind) -> list[str]:
    return [column.name for column in columns if column.kind == kind]


def _marked_as_text(table: pa.Table, columns: Columns, pattern: str) -> pa.Table:
    """Escapes the text that matches, as `escape_cell` does but a column at a time."""
    for name in _names(columns, "string"):
        at_risk = pc.match_substring_regex(table[name], pattern)
        if pc.any(at_risk).as_py():
            marked = pc.binary_join_element_wise(TEXT_MARK, table[name], "")
            table = _replaced(table, name, pc.if_else(at_risk, marked, table[name]))
    return table


def _replaced(table: pa.Table, name: str, values: pa.ChunkedArray) -> pa.Table:
    return table.set_column(table.schema.get_field_index(name), name, values)


def _csv_rows(table: pa.Table, delimiter: str) -> bytes:
    sink = io.BytesIO()
    pyarrow.csv.write_csv(table, sink, pyarrow.csv.WriteOptions(include_header=False, delimiter=delimiter))
    return sink.getvalue()


FORMATS = {
    "csv": Format("text/csv; charset=utf-8", csv),
    "excel.csv": Format("text/csv; charset=utf-8", excel_csv, EXCEL_ROWS),
    "jsonl": Format("application/x-ndjson", json_lines),
    "parquet": Format("application/vnd.apache.parquet", parquet),
}
