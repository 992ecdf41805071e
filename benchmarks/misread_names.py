"""How often a search for a true name and its parish finds the entry, once its letters are corrupted."""

import argparse
import csv
import random
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.load import use_folder
from extraction.training.interpreter.examples import corrupt
from portal.database.access import database
from portal.database.cluster import Cluster


def outcomes(
    names: list[str], parish: str, share: float, seed: int, stride: int = 1
) -> dict[str, Counter[str]]:
    """Stores the corrupted names as a book, and searches for every `stride`th true one. Needs a database."""
    from records.filters.parameters import BadParameters
    from records.filters.selection import Selection
    from records.models import Book, Opening, Record
    from records.store.derived import complete

    rng = random.Random(seed)
    book = Book.objects.create(slug="misread", title="Misread", parish_id=parish, made_up=True)
    opening = Opening.objects.create(book=book, number=1)
    fixed = {"book": book, "opening": opening, "parish_id": parish, "table": 0, "row": 0, "latest_year": 1900}
    records = [
        Record(position=n, name_text=corrupt(name, share, rng), **fixed) for n, name in enumerate(names)
    ]
    complete(records)
    Record.objects.bulk_create(records)
    ways = {
        "Name and parish": {"parish": parish},
        "Name alone": {},
        "Exact mode": {"parish": parish, "exact": "1"},
    }
    results: dict[str, Counter[str]] = {way: Counter() for way in ways}
    for name, record in list(zip(names, records, strict=True))[::stride]:
        for way, filters in ways.items():
            try:
                ids = Selection({"q": name, **filters}).page().ids
            except BadParameters:  # too long a query counts as not found
                ids = []
            results[way].update(searches=1, page=record.pk in ids, ten=record.pk in ids[:10], listed=len(ids))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, help="a CSV file from `muutto extract` of transcribed books")
    parser.add_argument("--parish", default="pielavesi")
    parser.add_argument("--share", type=float, default=0.19, help="of characters")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--stride", type=int, default=1, help="search only for every so many names")
    options = parser.parse_args()
    with options.records.open(encoding="utf-8", newline="") as file:
        names = [row["name_text"] for row in csv.DictReader(file) if any(map(str.isalpha, row["name_text"]))]
    with tempfile.TemporaryDirectory(prefix="muutto-names-") as temporary:
        folder = Path(temporary)
        folder.chmod(0o711)  # as root, the database's account has to pass through
        use_folder(folder)
        try:
            with database():
                results = outcomes(names, options.parish, options.share, options.seed, options.stride)
        finally:
            Cluster(folder).destroy()
    print("| Search | On the first page of 50 | In the first ten | Results listed, mean |\n|---|--:|--:|--:|")
    for way, count in results.items():
        page, ten, listed = (count[key] / count["searches"] for key in ("page", "ten", "listed"))
        print(f"| {way} | {page:.1%} | {ten:.1%} | {listed:.1f} |")
    print(f"\n{count['searches']:,} searches, {len(names):,} names, {options.share:.0%} corrupted.")


if __name__ == "__main__":
    main()
