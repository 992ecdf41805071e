"""How often a search for a person's true name has their entry among its first ten results.

python -m benchmarks.finding FOLDER --transcribed pielavesi/ --scans scans/

FOLDER is a data folder: a new one, or one that `benchmarks.load` has filled. The books are added to it once.
The scans' people are searched for by the `first_name` and `surname` of their labels. The transcribed names
are stored again with some of their characters corrupted, in a transaction that is then rolled back.
"""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from django.core.management import call_command
from django.db import transaction
from django.utils.module_loading import import_string

from benchmarks.load import use_folder
from benchmarks.real_scans import UNSCORED, pair, read_rows
from extraction.pipeline.interpretation.people.names import Name, name_of
from extraction.pipeline.interpretation.people.tagging import shipped_tagger
from extraction.pipeline.interpretation.people.tags import Style
from extraction.training.interpreter.examples import corrupt
from portal.database.access import database
from records.domain import scans

FIRST = 10
WAYS = ("Name alone", "With the parish")


class Wanted(NamedTuple):
    name: str
    record: int | None  # None if its entry was not read at all
    within: dict[str, Any]  # its parish, or its book where that is unknown


def scanned_people(folder: Path, reader: str) -> Iterator[Wanted]:
    from records.models import Opening, Parish

    for scan in sorted(path for path in folder.iterdir() if path.suffix.lower() in scans.SUFFIXES):
        labels = read_rows(scan.with_suffix(".csv"))
        if not Opening.objects.filter(image=scan.name).exists():
            years = sorted(label["year"] for label in labels if label["year"].isdecimal())
            facts = ["--parish", scan.stem] if Parish.objects.filter(pk=scan.stem).exists() else []
            add(scan, "--reader", reader, "--book", scan.stem, "--years", f"{years[0]}-{years[-1]}", *facts)
        opening = Opening.objects.get(image=scan.name)
        book = opening.book
        within = {"parish": book.parish_id} if book.parish_id else {"book": book.pk}
        for side in dict.fromkeys(label["side"] for label in labels):
            own = [label for label in labels if label["side"] == side]
            stored = (
                opening.records.filter(side=side).order_by("position").values("id", "name_text", "number")
            )
            rows = [{name: str(value or "") for name, value in row.items()} for row in stored]
            for label, row in zip(own, pair(own, rows), strict=True):
                names = label["first_name"], label["surname"]
                if all(names) and UNSCORED not in names:
                    yield Wanted(" ".join(names), int(row["id"]) if row else None, within)


def corrupted_people(share: float, seed: int) -> dict[str, list[Wanted]]:
    """Corrupts the transcribed books' names in the database. Gives two ways to ask for each."""
    from extraction.publishing.ids import fresh_ids
    from extraction.publishing.rows import replace_records
    from records.models import Book, Person
    from records.store.derived import complete

    rng, wanted = random.Random(seed), defaultdict(list)
    for book in Book.objects.filter(made_up=False, openings__scan="").distinct().order_by("slug"):
        records, persons = list(book.records.order_by("position")), []
        for record in records:
            within, true = {"parish": book.parish_id}, record.name_text
            if not record.duplicate and any(map(str.isalpha, true)):
                wanted["the whole cell"].append(Wanted(true, record.pk, within))
                if record.given_names and record.surname and record.surname in true:
                    name = f"{record.given_names.split()[0]} {record.surname}"
                    wanted["first name and surname"].append(Wanted(name, record.pk, within))
            record.name_text = corrupt(true, share, rng)
        tagged = shipped_tagger().tag([record.name_text for record in records], Style.UNKNOWN)
        for record, first in zip(records, map(name_of, tagged), strict=True):
            vars(record).update(_fields(first), farm=first.farm)
            persons += [
                Person(record=record, book=book, position=position, household=record.pk, **_fields(each))
                for position, each in enumerate([first, *first.others])
            ]
        for person, pk in zip(persons, fresh_ids(Person, len(persons)), strict=True):
            person.pk = person.life_course = pk
        complete(records, persons)
        replace_records(book, records, persons)
    return wanted


def _fields(name: Name) -> dict[str, str]:
    return {
        "title": name.title,
        "given_names": name.given,
        "patronymic": name.patronymic,
        "surname": name.surname,
    }


def add(*arguments: Any) -> None:
    call_command("add", *map(str, arguments), "--wait", "--processes", "1")


def row(title: str, people: Sequence[Wanted]) -> str:
    """Each way of searching: found among the first ten, and on the first page; the median and p95 in ms."""
    from records.filters.parameters import BadParameters
    from records.filters.selection import Selection

    cells = []
    for narrowed in (False, True):
        places, times = [], []
        for person in people:
            began = time.monotonic()
            try:
                ids = Selection({"q": person.name} | (person.within if narrowed else {})).page().ids
            except BadParameters:  # too long a query counts as not found
                ids = []
            times.append(1000 * (time.monotonic() - began))
            places.append(ids.index(person.record) if person.record in ids else np.inf)
        ten, page = np.mean(np.less(places, FIRST)), np.mean(np.isfinite(places))
        cells += [f"{ten:.1%}", f"{page:.1%}", "{:.0f} / {:.0f}".format(*np.percentile(times, [50, 95]))]
    return f"| {title} | {len(people):,} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--transcribed", type=Path, required=True, help="PAGE XML of whole books")
    parser.add_argument("--scans", type=Path, help="each with its labels in a CSV file of the same name")
    parser.add_argument("--reader", default="builtin")
    parser.add_argument("--share", type=float, default=0.19, help="of characters to corrupt")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--stride", type=int, default=1, help="search only for every so many corrupted names")
    options = parser.parse_args()
    use_folder(options.folder)
    with database():
        if not import_string("records.models.Book").objects.filter(made_up=False).exists():
            add(options.transcribed)
        scanned = list(scanned_people(options.scans, options.reader)) if options.scans else []
        print(f"Among {import_string('records.models.Record').objects.count():,} records.\n")
        print("| People | Searches |", *(f"{way}: first ten | first page | ms |" for way in WAYS))
        print("|---|" + "--:|" * 7)
        if scanned:
            print(row("Real scans", scanned), flush=True)
        with transaction.atomic():
            for way, people in corrupted_people(options.share, options.seed).items():
                print(row(f"Corrupted, by {way}", people[:: options.stride]), flush=True)
            transaction.set_rollback(True)


if __name__ == "__main__":
    main()
