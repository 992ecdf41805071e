"""Builds a dated release: every public record, with what is needed to understand, check and cite it."""

import csv
import gzip
import hashlib
import itertools
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from records.domain.spreadsheet import csv_cell
from records.exports import description, formats
from records.exports.batches import batches
from records.exports.summaries import SUMMARY_TABLES
from records.exports.withdrawing import count_held, withdraw
from records.models import Book, Link, Parish, Record, Release
from records.models.columns import column_values
from records.models.places import LATITUDE, LONGITUDE
from records.store.visibility import last_public_year, past_embargo, visible_persons, visible_records

CHECKSUMS = "SHA256SUMS"


def build_release() -> Release:
    taken = set(Release.objects.values_list("version", flat=True))
    today = timezone.localdate().isoformat()
    version = next(
        v for v in itertools.chain([today], (f"{today}-{n}" for n in itertools.count(2))) if v not in taken
    )
    release = Release(
        version=version, last_public_year=last_public_year(), citation=description.citation(version)
    )
    with tempfile.TemporaryDirectory(prefix="muutto-release-") as temporary:
        folder = Path(temporary)
        _write_data(folder, release)
        sums = {path.name: _sha256(path) for path in folder.iterdir()}
        package = description.data_package(
            release, {name: ((folder / name).stat().st_size, sums[name]) for name in sums}
        )
        (folder / "datapackage.json").write_text(json.dumps(package, indent=2, ensure_ascii=False), "utf-8")
        sums["datapackage.json"] = _sha256(folder / "datapackage.json")
        (folder / CHECKSUMS).write_text("".join(f"{sums[name]}  {name}\n" for name in sorted(sums)))
        sums[CHECKSUMS] = _sha256(folder / CHECKSUMS)
        release.files = {name: _store(folder / name, version) | {"sha256": sums[name]} for name in sums}
        ids = pyarrow.parquet.read_table(folder / "records.parquet", columns=["id"])["id"]
    with transaction.atomic():
        release.save(force_insert=True)
        closed = Record.objects.exclude(past_embargo()).values_list("pk", flat=True)
        if held := count_held(ids, closed):
            withdraw(release, f"{held:,} of its records were closed while it was being built")
    return release


def remove_release(release: Release) -> None:
    stored = [file["stored"] for file in release.files.values()]
    release.delete()
    for name in stored:
        default_storage.delete(name)


def _write_data(folder: Path, release: Release) -> None:
    is_outermost = not connection.in_atomic_block
    # A table is packed as CSV while the database works on the next.
    with ThreadPoolExecutor() as packers, transaction.atomic(), connection.cursor() as cursor:
        if is_outermost:  # so that all the files tell of the same moment
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        records = visible_records()
        tables = {
            "records": records.order_by("id"),
            "persons": visible_persons().order_by("record_id", "position"),
        }
        copies = []
        for name, rows in tables.items():
            _write_parquet(folder, name, rows)
            copies.append(packers.submit(_copy_as_csv, folder, name))
        ids = records.values("id")
        links = Link.objects.filter(departure__in=ids, arrival__in=ids).order_by("departure_id")
        _write_table(folder, "links", links)
        _write_table(folder, "books", Book.objects.annotate(opening_count=Count("openings")).order_by("id"))
        _write_table(folder, "places", Parish.objects.annotate(lon=LONGITUDE, lat=LATITUDE).order_by("id"))
        for table in SUMMARY_TABLES:
            opener = gzip.open if table.file_name.endswith(".gz") else open
            with opener(folder / table.file_name, "wb") as summary:
                summary.writelines(table.write())
        made_up = Book.objects.filter(made_up=True).count()
    release.record_count = pyarrow.parquet.read_metadata(folder / "records.parquet").num_rows
    for copy in copies:
        copy.result()
    (folder / "README.md").write_text(description.readme(release, made_up), "utf-8")


def _write_parquet(folder: Path, table: str, rows: QuerySet) -> None:
    columns = description.TABLES[table]
    with (folder / f"{table}.parquet").open("wb") as file:
        file.writelines(formats.parquet(batches(rows, columns), columns))


def _copy_as_csv(folder: Path, table: str) -> None:
    with (
        pyarrow.parquet.ParquetFile(folder / f"{table}.parquet") as parquet,
        gzip.open(folder / f"{table}.csv.gz", "wb", compresslevel=4) as packed,
    ):
        groups = (pa.Table.from_batches([batch]) for batch in parquet.iter_batches())
        packed.writelines(formats.csv(groups, description.TABLES[table]))


def _write_table(folder: Path, table: str, rows: QuerySet) -> None:
    columns = description.TABLES[table]
    with (folder / f"{table}.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(column.name for column in columns)
        writer.writerows(map(csv_cell, row) for row in column_values(rows, columns).iterator())


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _store(path: Path, version: str) -> dict[str, Any]:
    with path.open("rb") as file:
        stored = default_storage.save(f"releases/{version}/{path.name}", File(file))
    return {"stored": stored, "bytes": path.stat().st_size}
