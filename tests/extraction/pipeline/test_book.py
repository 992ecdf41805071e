"""`extract` and the portal run the same steps, so they give the same records."""

import csv
import json
from dataclasses import replace

import pytest

from extraction.commands import extract
from extraction.jobs.runs import ReaderChoice, reprocess
from extraction.jobs.waiting import work_here
from records.models import Book, Record
from tests.support.operating import BOOK, add, cells, rows, write_opening, write_scan

pytestmark = pytest.mark.django_db
AGAIN = f"{BOOK}_again"
COMPARED = ("side", "number", "year", "month", "day", "direction", "name_text", "place_id")


@pytest.fixture(autouse=True)
def reader(monkeypatch):
    """Sees no year and no side. Opening 2 loses its places unless it has a template, and 9 is 3 again."""

    def read_opening(scan, image, reader, template, usual):
        number = int(image.removesuffix(".png").removesuffix("_right").rpartition("_")[2])
        table = rows(3 if number == 9 else number)
        read = cells([row[:-1] for row in table] if (number, template) == (2, None) else table, year=None)
        return replace(read, image=image, tables=(replace(read.tables[0], side=None),))

    monkeypatch.setattr("extraction.pipeline.book.load_analyser", lambda name, template, device: template)
    monkeypatch.setattr("extraction.pipeline.book.read_opening", read_opening)


def write_years(folder, year, pages):
    lines = (json.dumps({"book": BOOK, "page": page, "corrected": year}) for page in pages)
    (folder / "years.jsonl").write_text("\n".join(lines))


def extracted(folder, out):
    assert extract.main([str(folder), "--out", str(out), "--reader", "builtin"]) == 0
    with out.open(encoding="utf-8-sig", newline="") as file:
        return [
            {name: row[name] for name in ("image", *COMPARED)} | {"duplicate": row["duplicate"] == "true"}
            for row in csv.DictReader(file)
        ]


def published():
    return [
        {name: str(getattr(record, name) or "") for name in COMPARED}
        | {"image": record.opening.image, "duplicate": record.duplicate}
        for record in Record.objects.order_by("book", "position")
    ]


def test_scans_with_year_files_templates_and_duplicates(tmp_path, capsys):
    folder = tmp_path / "in"
    for number in (1, 2, 3):
        write_scan(folder, number)
    write_years(folder, 1884, (1, 2, 3))
    write_scan(folder, 9, AGAIN).rename(folder / f"{AGAIN}_9_right.png")
    write_opening(folder, 10, rows(1), AGAIN, year=1884)  # it has a direction, so it is the better filming

    records = extracted(folder, tmp_path / "out.csv")
    assert f"{BOOK}_1 is marked as a duplicate of {AGAIN}_10" in capsys.readouterr().err
    add(folder, "--reader", "builtin")
    assert published() == records

    def values(name, image):
        return {record[name] for record in records if record["image"].startswith(image)}

    assert len(records) == 40
    assert values("year", f"{BOOK}_2") == {"1884"}
    assert "" not in values("place_id", f"{BOOK}_2")
    assert values("side", f"{AGAIN}_9") == {"right"}
    assert sum(record["duplicate"] for record in records) == 16


def test_a_year_file_may_come_later_and_outlasts_reading_again(tmp_path):
    write_scan(tmp_path, 1)
    add(tmp_path, "--reader", "builtin")
    write_years(tmp_path, 1886, [1])
    assert "1 opening updated" in add(tmp_path)
    assert {record["year"] for record in published()} == {"1886"}
    assert "nothing new" in add(tmp_path)

    reprocess(Book.objects.get(), reader=ReaderChoice("builtin"))
    work_here()
    assert {record["year"] for record in published()} == {"1886"}
