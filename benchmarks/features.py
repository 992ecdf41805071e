"""Times the other commands, the staff's pages and the downloads, for `benchmarks.against_release`."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.error import HTTPError

from tests.support.commands import Muutto
from tests.support.visiting import Visitor

TRIES = 3
STAFF_PAGES = (
    "/admin/",
    "/admin/records/book/",
    "/admin/records/opening/",
    "/review/",
    "/review/names/",
    "/review/typing/",
)
DOWNLOADS = ("records.csv", "persons.csv", "records.parquet", "records.jsonl", "flows/routes.csv?by=year")


def time_features(muutto: Muutto, title: str) -> dict[str, str]:
    """On whatever the installation holds. What a version lacks is left out."""
    muutto.run("createsuperuser", "--no-input", "--username", "timer", "--email", "")
    site = muutto.serve()
    staff, figures = Visitor(site).signed_in("timer"), {}
    record = staff.api("records/?limit=1")["results"][0]
    addresses = {address: address for address in (*STAFF_PAGES, *(f"/api/v1/{name}" for name in DOWNLOADS))}
    addresses["an opening"] = f"/openings/{record['opening']}/"
    addresses["a line's picture"] = f"/records/{record['id']}/row-1.jpg"
    for name, address in addresses.items():
        try:
            seconds = statistics.median(_seconds(partial(staff.get, address)) for _ in range(TRIES))
            figures[f"{title}, {name}: ms"] = f"{1000 * seconds:,.0f}"
        except HTTPError as error:
            if error.code != (400 if "?" in address else 404):  # an unknown parameter or address
                raise
    muutto.stop(site)
    out = Path(muutto.logs)
    commands = [
        ("--help",),
        ("check",),
        ("study", record["parish"], "--out", out / "study.html"),
        ("release",),
        ("backup", out / "backup"),
        ("reindex",),
    ]
    for command in commands:
        figures[f"{title}, `muutto {command[0]}`: s"] = f"{_seconds(partial(muutto.run, *command)):.1f}"
    return figures


def _seconds(work: Callable[[], object]) -> float:
    began = time.monotonic()
    work()
    return time.monotonic() - began
