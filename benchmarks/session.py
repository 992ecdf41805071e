"""Times one loaded collection, served as `muutto serve` serves it."""

import random
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from django.db import connection
from django.db.models import Max

from benchmarks import cases, flows, timing
from benchmarks.load import SQLITE_FILE
from portal.serving.site import LOOPBACK, listen, running_site
from records.models import Record
from records.store.visibility import visible_records

WARM_UP = 4  # requests of each case, for other records than those timed
VISITORS = 20
CASE_SECONDS, DATASETTE_CASE_SECONDS = 20, 3
DATASETTE_CSV_SECONDS = 4


def time_collection(folder: Path, options: Namespace, *, in_full: bool) -> dict[str, Any]:
    """`in_full` adds the crowd and Datasette. Gives table cells by row title and column."""
    chosen = [case for case in (*cases.CASES, *flows.CASES) if options.only.lower() in case.title.lower()]
    _read_into_memory()
    records = _sample((options.requests + WARM_UP) * len(chosen))
    # Each case has records of its own, so none finds its rows already cached by the one before.
    asked = {case: records[n :: len(chosen)] for n, case in enumerate(chosen)}
    ours: dict[str, str] = {}
    theirs: dict[str, str] = {}
    with running_site(listen(LOOPBACK, 0), worker=False) as site:
        for case, its_records in asked.items():
            ours[_title(case)] = _time(site.port, case.title, [*map(case.address, its_records)], CASE_SECONDS)
        if not options.only:
            server = site.children[0].process.pid
            ours |= _csv(timing.download(site.port, "/api/v1/records.csv", server, options.csv_seconds))
        if in_full and not options.only:
            addresses = [case.address(record) for case in asked for record in asked[case]]
            crowd = timing.crowd(site.port, addresses, VISITORS, options.crowd_seconds)
            ours[f"{VISITORS} visitors without a pause for {options.crowd_seconds} s"] = (
                f"{len(crowd.milliseconds):,} requests, {len(crowd.errors)} errors, "
                f"p95 {crowd.percentile(95):.0f} ms"
            )
            _say(*crowd.errors[:5])
    if in_full and options.datasette:
        with running_datasette(options.datasette, folder / SQLITE_FILE) as (port, server):
            for case, its_records in asked.items():
                if case.datasette:
                    addresses = [*map(case.datasette, its_records)]
                    theirs[_title(case)] = _time(
                        port, f"Datasette: {case.title}", addresses, DATASETTE_CASE_SECONDS
                    )
            if not options.only:
                address = "/datasette/records.csv?_stream=on&_size=max"
                theirs |= _csv(timing.download(port, address, server, DATASETTE_CSV_SECONDS))
    return {"records": Record.objects.aggregate(last=Max("id"))["last"], "ours": ours, "theirs": theirs}


def _title(case: cases.Case) -> str:
    return f"{case.title} ({case.target_ms} ms)"


def _time(port: int, title: str, addresses: list[str], seconds: float) -> str:
    timing.visit(port, addresses[:WARM_UP], seconds)
    timed = addresses[WARM_UP:]
    timings = timing.visit(port, timed, seconds)
    cell = f"{timings.percentile(50):.0f} / {timings.percentile(95):.0f}"
    if len(timings.milliseconds) < len(timed):
        cell += f" (of {len(timings.milliseconds)})"
    if timings.errors:
        cell += f", {len(timings.errors)} errors"
    slowest, address = max(zip(timings.milliseconds, timed, strict=False))
    _say(f"{title}: {cell}; slowest {slowest:.0f} ms {address}", *timings.errors[:3])
    return cell


def _csv(download: timing.Download) -> dict[str, str]:
    return {
        "CSV, rows a second (100,000)": f"{download.rows / download.seconds:,.0f}",
        "CSV, growth of the server's memory": f"{download.growth_mb:.0f} MB over {download.rows:,} rows",
    }


def _sample(size: int) -> list[Record]:
    rng = random.Random(0)
    last = Record.objects.aggregate(last=Max("id"))["last"]
    ids = rng.sample(range(1, last + 1), min(last, 5 * size))
    whole = visible_records().exclude(surname="").exclude(patronymic="").exclude(direction="")
    found = whole.filter(year__isnull=False, place__isnull=False).select_related("parish").in_bulk(ids)
    return [found[pk] for pk in ids if pk in found][:size]


def _read_into_memory() -> None:
    """Into the operating system's cache, where a running site has its data."""
    with connection.cursor() as cursor:
        cursor.execute("CREATE EXTENSION IF NOT EXISTS pg_prewarm")
        cursor.execute(
            """SELECT pg_prewarm(oid, 'read') FROM pg_class
               WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'i')"""
        )


@contextmanager
def running_datasette(program: str, file: Path) -> Iterator[tuple[int, int]]:
    with file.open("rb") as data:
        while data.read(2**24):
            pass
    with listen(LOOPBACK, 0) as free:
        port = free.getsockname()[1]
    limits = ["--setting", "sql_time_limit_ms", "15000", "--setting", "max_csv_mb", "0"]
    command = [program, "serve", str(file), "--host", LOOPBACK, "--port", str(port), *limits]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            deadline = monotonic() + timing.PATIENCE
            while timing.visit(port, ["/-/versions.json"], 1).errors:
                if server.poll() is not None or monotonic() > deadline:
                    raise RuntimeError(f"Datasette did not start: {command}")
                sleep(0.2)
            yield port, server.pid
        finally:
            server.kill()


def _say(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr, flush=True)
