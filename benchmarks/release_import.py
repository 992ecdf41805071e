"""How fast `muutto add --wait` takes a synthetic tree in the shape of the paper's CSV release.

python -m benchmarks.release_import
"""

import argparse
import csv
import json
import sys
import time
from contextlib import suppress
from datetime import date
from itertools import count, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil

from benchmarks.collection.misreading import misread
from benchmarks.working import installation, machine, query
from extraction.training.handwriting import Language
from extraction.training.openings.forms import Role
from extraction.training.openings.moves import Move, moves
from records.domain import gazetteer
from tests.support.commands import Muutto

# The release has 6.2 million rows on 200,000 images, in 2,781 books of 468 parishes.
ROWS_A_TABLE = 16
IMAGES_A_BOOK = range(20, 121)
BOOKS_A_PARISH = 6
DAYS_BETWEEN_MOVES = 4
MISREAD_WORDS = 0.5
DITTO_SHARE = 0.7
FORMS = (
    (Role.NUMBER, Role.MONTH, Role.DAY, Role.NAME, Role.PLACE, Role.MALES, Role.FEMALES, Role.PAGE),
    (
        Role.NUMBER,
        Role.DATE,
        Role.NAME,
        Role.BORN,
        Role.VILLAGE,
        Role.MALES,
        Role.FEMALES,
        Role.PLACE,
        Role.REMARK,
    ),
    (Role.DATE, Role.NAME, Role.MALES, Role.FEMALES, Role.PLACE),
)


def write_tree(root: Path, rows: int, images_a_book: range = IMAGES_A_BOOK) -> int:
    """Whole books, until there are at least this many rows. Returns how many there are."""
    rng, places = Random(0), gazetteer.load()
    slugs = rng.sample(sorted(places.catalogue), len(places.catalogue))
    written = 0
    for book in count():
        if written >= rows:
            break
        slug, first_year = slugs[book // BOOKS_A_PARISH % len(slugs)], 1820 + 15 * (book % BOOKS_A_PARISH)
        images = min(rng.choice(images_a_book), -(-(rows - written) // (2 * ROWS_A_TABLE)))
        days = DAYS_BETWEEN_MOVES * min(1, IMAGES_A_BOOK.stop / images)  # a thick book is a town's
        last_year = first_year + int(images * ROWS_A_TABLE * days / 365) + 1
        name = f"muuttaneet_{first_year}-{last_year}_madeup{book}"
        folder = root / slug / name
        folder.mkdir(parents=True)
        form, language, years = rng.choice(FORMS), rng.choice(list(Language)), []
        for order, side in enumerate(("left", "right"), 1):
            stream = moves(rng, language, places.catalogue[slug], date(first_year, 1, 1), days)
            for image in range(1, images + 1):
                table = list(islice(stream, ROWS_A_TABLE))
                _write_table(folder / f"autods_{slug}_{name}_{image}_{side}_{order}.csv", table, form, rng)
                year = str(table[0].day.year)
                years.append({"book": f"{slug}_{name}", "page": image, "side": side, "corrected": year})
        (folder / "years.jsonl").write_text("".join(f"{json.dumps(year)}\n" for year in years))
        written += 2 * images * ROWS_A_TABLE
    return written


def _write_table(path: Path, table: list[Move], form: tuple[Role, ...], rng: Random) -> None:
    def as_read(move: Move, above: Move | None, role: Role) -> str:
        text = move.texts[role]
        if (
            role in (Role.MONTH, Role.PLACE)
            and above
            and above.texts[role] == text
            and rng.random() < DITTO_SHARE
        ):
            return '"'
        words = text.split()
        return " ".join(
            misread(w, rng) if len(w) > 3 and w[0].isalpha() and rng.random() < MISREAD_WORDS else w
            for w in words
        )

    with path.open("w", newline="", encoding="utf-8") as file:
        pairs = zip(table, [None, *table], strict=False)
        csv.writer(file).writerows([as_read(move, above, role) for role in form] for move, above in pairs)


def watch_import(muutto: Muutto, root: Path, kill_at: int | None = None) -> int:
    """The most memory that any of its processes held. With `kill_at`, it is killed at that many records."""
    command = muutto.start("add", root, "--made-up", "--wait")
    peak = 0
    while command.poll() is None:
        with suppress(psutil.NoSuchProcess):
            leader = psutil.Process(command.pid)
            peak = max(
                peak, *(member.memory_info().rss for member in (leader, *leader.children(recursive=True)))
            )
        if kill_at and count_records(muutto) >= kill_at:
            command.kill()
        time.sleep(0.5)
    assert kill_at or command.returncode == 0, command.log.read_text()[-3000:]
    return peak


def count_records(muutto: Muutto) -> int:
    return query(muutto, "SELECT count(*) FROM records_record")[0][0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[62_000, 620_000])
    parser.add_argument(
        "--interrupt", action="store_true", help="also kill an import halfway and give it again"
    )
    arguments = parser.parse_args()
    for size in arguments.rows:
        with TemporaryDirectory() as scratch:
            root = Path(scratch, "migration-data-csv-release-v1")
            rows = write_tree(root, size)
            print(machine(), flush=True)
            with installation() as muutto:
                began = time.monotonic()
                peak = watch_import(muutto, root)
                seconds, records = time.monotonic() - began, count_records(muutto)
                ((duplicates,),) = query(muutto, "SELECT count(*) FROM records_duplicate")
                ((disk,),) = query(muutto, "SELECT pg_database_size(current_database())")
            print(
                f"{rows:,} synthetic rows: {seconds:.0f} s, {rows / seconds:,.0f} rows a second, at most "
                f"{peak / 1e6:.0f} MB a process; {records:,} records, {duplicates} duplicate openings, "
                f"{disk / 1e6:,.0f} MB of database.",
                flush=True,
            )
            if arguments.interrupt:
                with installation() as muutto:
                    watch_import(muutto, root, kill_at=records // 2)
                    interrupted = count_records(muutto)
                    watch_import(muutto, root)
                    resumed = count_records(muutto)
                print(f"Killed at {interrupted:,} records and given again: {resumed:,} records.", flush=True)
                if resumed != records:
                    return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
