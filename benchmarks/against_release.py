"""Times this checkout beside an earlier one, through their commands and addresses, on synthetic books.

python -m benchmarks.against_release EARLIER_CHECKOUT [--collections OURS THEIRS]... [--datasette PROGRAM]

The earlier checkout needs its `make setup`. Each collection is a folder that the same checkout's
`python -m benchmarks.load` has filled; THEIRS may be left out.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit

import django
import psutil

from benchmarks import timing
from benchmarks.features import time_features
from benchmarks.load import SQLITE_FILE
from benchmarks.release_import import ROWS_A_TABLE, write_tree
from benchmarks.working import installation, machine, made_up_scans, unfinished
from tests.support.commands import Muutto
from tests.support.visiting import PASSWORD, Visitor

HERE = Path(__file__).parents[1]
PARTS = ("scans", "import", "correction", "thick-book")
VISITORS, CROWD_SECONDS, SAMPLE, WARM_UP, POPULAR = 20, 30, 64, 4, 100
TYPED = "Renki Nikodemus Oikaistu"

Figures = dict[str, str]


class Installation(Muutto):
    def __init__(self, checkout: Path, data: Path, logs: Path) -> None:
        super().__init__(data, logs, MUUTTO_LOG_LEVEL="warning", DJANGO_SUPERUSER_PASSWORD=PASSWORD)
        self.program = checkout.resolve() / ".venv/bin/muutto"
        for name in (
            "DATABASE_URL",
            "MUUTTO_STORAGE",
            "OMP_NUM_THREADS",
            "PYTHONPATH",
            "PYTHONDONTWRITEBYTECODE",
        ):
            self.env.pop(name, None)
        self.env["MUUTTO_REQUESTS_PER_MINUTE"] = "1000000"  # counted, though all come from one address

    def _command(self, arguments: Any) -> list[str]:
        return [str(self.program), *map(str, arguments)]

    def watch(self, *arguments: Any) -> tuple[float, float]:
        """A command's seconds, and the most megabytes that one of its Python processes held."""
        began, command, peak = time.monotonic(), self.start(*arguments), 0
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                members = [leader := psutil.Process(command.pid), *leader.children(recursive=True)]
                peak = max(peak, *(member.memory_info().rss for member in members))
            with suppress(subprocess.TimeoutExpired):
                command.wait(0.2)
        assert command.returncode == 0, command.log.read_text()[-3000:]
        return time.monotonic() - began, peak / 1e6


def time_scans(muutto: Installation, scans: list[Path]) -> Figures:
    alone, peak = muutto.watch("extract", *scans, "--reader", "builtin", "--out", muutto.logs / "records.csv")
    added, _ = muutto.watch("add", *scans, "--reader", "builtin", "--made-up", "--wait")
    return {
        f"`extract`, {len(scans)} scans: seconds an opening": f"{alone / len(scans):.2f}",
        "The same: MB a process": f"{peak:.0f}",
        "`add --wait`: seconds an opening": f"{added / len(scans):.2f}",
    }


def time_import(muutto: Installation, root: Path, rows: int) -> Figures:
    seconds, _ = muutto.watch("add", root, "--made-up", "--wait")
    return {f"Importing {rows:,} rows: rows a second": f"{rows / seconds:,.0f}"}


def time_thick_book(muutto: Installation, root: Path, images: int) -> Figures:
    seconds, peak = muutto.watch("add", root, "--made-up", "--wait")
    return {f"Adding a book of {images:,} tables' openings: seconds; MB": f"{seconds:.0f}; {peak:,.0f}"}


def time_correction(muutto: Installation, root: Path, images: int) -> Figures:
    """The second of two corrections, since a worker loads its models for the first."""
    muutto.watch("add", root, "--made-up", "--wait")
    muutto.run("createsuperuser", "--no-input", "--username", "operator", "--email", "")
    site = muutto.serve()
    reviewer, visitor = Visitor(site).signed_in("operator"), Visitor(site)
    for record in visitor.records()[100:400:200]:
        page = visitor.api(f"openings/{record['opening']}/")
        table, row, column = next(
            (index, cell["row"], cell["column"])
            for index, own in enumerate(page["tables"])
            for cell in own["cells"]
            if cell["text"] == record["name_text"]
        )
        began = time.monotonic()
        reviewer.submit(f"/review/openings/{record['opening']}/{table}-{row}-{column}/", text=TYPED)
        while visitor.api(f"records/{record['id']}/")["name_text"] != TYPED:
            assert unfinished(muutto) or time.monotonic() < began + timing.PATIENCE
            time.sleep(0.1)
        seconds = time.monotonic() - began
    muutto.stop(site)
    return {f"A correction in {images} openings: seconds until it is public": f"{seconds:.1f}"}


def time_portal(checkout: Path, folder: Path, datasette: str | None) -> Figures:
    from benchmarks import cases, flows, session

    with TemporaryDirectory() as logs:
        muutto = Installation(checkout, folder.resolve(), Path(logs))
        site = muutto.serve()
        try:
            port, visitor = urlsplit(site.url).port or 0, Visitor(site)
            mix = [case for case in (*cases.CASES, *flows.CASES) if case.released]
            records, others = (
                _sample(visitor, SAMPLE * len(mix), 0),
                _sample(visitor, SAMPLE * len(mix) // 2, 1),
            )
            exact = cases.listing("Exact search", lambda record: {"q": cases.name(record)})
            chosen = {case.title: case for case in mix}
            timed = {
                "Exact search": [exact.address(record) + "&exact=true" for record in records[:SAMPLE]],
                "A record's page": [f"/records/{record.pk}/" for record in records[:SAMPLE]],
                "The nation's study page": [f"/study/?year_min={1800 + at}" for at in range(SAMPLE // 2)],
            }
            addresses, unasked = (
                [case.address(record) for case, record in zip(cycle(mix), sample)]
                for sample in (records, others)
            )
            # First, so that every web process has loaded what it needs before the other rows.
            new = [address for address in dict.fromkeys(unasked) if address not in addresses]
            figures = _crowded("who repeat no address", partial(timing.queue, port, new))
            for title, own in timed.items():
                figures[f"{title}, first asked: ms"] = _median(port, own)
                figures[f"{title}, asked again: ms"] = _median(port, own)
            for among in (addresses, random.Random(0).sample(addresses, POPULAR)):
                figures |= _crowded(f"among {len(among):,} addresses", partial(timing.crowd, port, among))
        finally:
            muutto.stop(site)
    if datasette:
        with session.running_datasette(datasette, folder / SQLITE_FILE) as (port, _):
            for title, case in (("exact search", exact), ("a record's page", chosen["Page: a record"])):
                assert case.datasette
                figures[f"Datasette, {title}: ms"] = _median(
                    port, list(map(case.datasette, records[:SAMPLE]))
                )
    return figures


def _crowded(who: str, visit: Callable[[int, float], timing.Timings]) -> Figures:
    began, crowd = time.monotonic(), visit(VISITORS, CROWD_SECONDS)
    assert not crowd.errors, crowd.errors[:3]
    rate = len(crowd.milliseconds) / (time.monotonic() - began)
    return {
        f"{VISITORS} visitors {who}: requests a second; p95 in ms": f"{rate:.0f}; {crowd.percentile(95):.0f}"
    }


def _median(port: int, addresses: list[str]) -> str:
    timings = timing.visit(port, addresses, timing.PATIENCE)
    assert not timings.errors, timings.errors[:3]
    return f"{timing.Timings(timings.milliseconds[WARM_UP:]).percentile(50):.0f}"


def _sample(visitor: Visitor, size: int, seed: int) -> list[Any]:
    """Whole records, drawn at random, with the attributes that the cases use."""
    rng, found = random.Random(seed), []
    last = visitor.api("records/?cursor=last&limit=1")["results"][0]["id"]
    while len(found) < size:
        with suppress(HTTPError):
            row = visitor.api(f"records/{rng.randint(1, last)}/")
            if not row["duplicate"] and all(
                row[name]
                for name in ("given_names", "patronymic", "surname", "direction", "year", "place_id")
            ):
                region = SimpleNamespace(region="")
                found.append(
                    SimpleNamespace(**row | {"pk": row["id"], "parish_id": row["parish"], "parish": region})
                )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("earlier", type=Path)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--collections", type=Path, nargs="+", action="append", default=[], metavar="FOLDER")
    parser.add_argument("--datasette", metavar="PROGRAM")
    parser.add_argument("--openings", type=int, default=48)
    parser.add_argument("--scans", type=Path, help="a folder that keeps the drawn scans for the next time")
    parser.add_argument("--rows", type=int, default=62_000)
    parser.add_argument("--features", action="store_true", help="time the rest after scans and import")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
    django.setup()
    columns: dict[Path, Figures] = {options.earlier: {}, HERE: {}}

    def on_both(measure: Callable[..., Figures], *arguments: Any, then_on: str = "") -> None:
        for checkout, figures in columns.items():
            with installation(partial(Installation, checkout)) as muutto:
                figures |= measure(muutto, *arguments)
                figures |= time_features(muutto, then_on) if then_on and options.features else {}
            print(checkout, figures, file=sys.stderr, flush=True)  # in case a later part fails

    print(machine(), flush=True)
    if "scans" in options.parts:
        with made_up_scans(options.openings, options.scans) as scans:
            on_both(time_scans, scans, then_on="On the scans")
    with TemporaryDirectory() as scratch:
        if "import" in options.parts:
            rows = write_tree(root := Path(scratch, "release"), options.rows)
            on_both(time_import, root, rows, then_on="On the import")
        for part, measure, images in (
            ("correction", time_correction, 300),
            ("thick-book", time_thick_book, 3000),
        ):
            if part in options.parts:
                write_tree(root := Path(scratch, part), 2 * ROWS_A_TABLE * images, range(images, images + 1))
                on_both(measure, root, images)
    for folders in options.collections:
        for checkout, folder in zip((HERE, options.earlier), folders, strict=False):
            figures = time_portal(checkout, folder, options.datasette if checkout == HERE else None)
            columns[checkout] |= {f"{folders[0].name}: {title}": own for title, own in figures.items()}
            print(checkout, figures, file=sys.stderr, flush=True)
    print("| | Earlier | Now |\n|---|--:|--:|")
    for title in columns[HERE]:
        print("|", title, "|", " | ".join(figures.get(title, "–") for figures in columns.values()), "|")


if __name__ == "__main__":
    main()
