"""Adds a synthetic scan, searches and downloads. `make lowest` runs it with the lowest declared versions."""

import csv
import io
import json
import tempfile
from pathlib import Path
from urllib.parse import quote

import cv2

from extraction.training.openings.samples import BOOKS, sample_openings
from tests.support.commands import Muutto, fetch


def main(folder):
    opening = next(sample_openings(BOOKS[0]))
    cv2.imwrite(str(scan := folder / opening.cells.image), opening.image)
    muutto = Muutto(folder / "data", folder, MUUTTO_READER="builtin")
    for of_a_real_site in ("DATABASE_URL", "MUUTTO_STORAGE", "MUUTTO_URL"):
        muutto.env.pop(of_a_real_site, None)
    try:
        muutto.run("add", scan, "--made-up", "--wait", "--processes", 1)
        site = muutto.serve("--no-worker").url
        records = list(csv.DictReader(io.StringIO(fetch(f"{site}/api/v1/records.csv").decode("utf-8-sig"))))
        assert len(records) > 0.8 * len(opening.arrivals + opening.departures)
        surname = next(record["surname"] for record in records if record["surname"])
        found = json.loads(fetch(f"{site}/api/v1/records/?q={quote(surname)}"))["results"]
        assert surname in [record["surname"] for record in found]
        assert fetch(f"{site}/api/v1/records.parquet").startswith(b"PAR1")
    finally:
        muutto.destroy()
    print(f"Read {len(records)} records, found {surname} among them, and downloaded them.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o711)  # root's database runs under another account
        main(Path(scratch))
