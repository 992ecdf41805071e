"""What slow visitors and very large scans cost the site. It runs on loopback, with synthetic books."""

import argparse
import json
import re
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil
from PIL import Image

from tests.support.commands import Muutto, fetch
from tests.support.operating import BOOK, write_opening
from tests.support.stalling import STALLS, stalled, unread

SCAN_SIZE = (12_000, 8_400)
SUFFIXES = (".jpg", ".tif")
AT_ONCE = 8
TIMINGS = 30


def write_book(folder: Path) -> None:
    for number, suffix in enumerate(SUFFIXES, start=1):
        write_opening(folder, number)
        grain = Image.effect_noise((1500, 1050), 20).resize(SCAN_SIZE, Image.Resampling.NEAREST)
        Image.merge("RGB", (grain, grain, Image.new("L", SCAN_SIZE, 90))).save(
            folder / f"{BOOK}_{number}{suffix}"
        )


@contextmanager
def serving(muutto: Muutto) -> Iterator[Any]:
    site = muutto.serve("--no-worker")
    try:
        yield site
    finally:
        muutto.stop(site)


def seconds(url: str) -> float:
    began = time.monotonic()
    fetch(url)
    return time.monotonic() - began


def megabytes(site: Any) -> float:
    return sum(process.memory_info().rss for process in psutil.Process(site.pid).children(True)) / 1e6


def time_beside_stalled(site: Any, count: int) -> None:
    paths = ["/api/v1/records.jsonl", "/openings/{}/scan.jpg".format(rows(site, 1)[0]["opening"])]
    with ThreadPoolExecutor(AT_ONCE) as pool:  # each process loads its templates and words once
        list(pool.map(fetch, [f"{site.url}/records/?q=Juho"] * TIMINGS))
    for connections in (0, count):
        with stalled(urlsplit(site.url).port, [*STALLS, *map(unread, paths)], connections):
            time.sleep(3)
            taken = [seconds(f"{site.url}/records/?q=Juho") for _ in range(TIMINGS)]
            print(
                f"A search beside {connections} stalled connections: median {statistics.median(taken):.3f} s,"
                f" slowest {max(taken):.3f} s; server {megabytes(site):.0f} MB"
            )


def rows(site: Any, number: int) -> list[dict[str, Any]]:
    book = re.search(rb"[?&;]book=(\d+)", fetch(f"{site.url}/books/{BOOK}/"))
    assert book
    records = json.loads(fetch(f"{site.url}/api/v1/records/?book={int(book[1])}"))["results"]
    return [record for record in records if f"_{number}." in record["image"]]


def weigh_crops(site: Any, number: int, suffix: str) -> None:
    urls = [f"{site.url}/records/{record['id']}/row-1.jpg" for record in rows(site, number)[:AT_ONCE]]
    for when in ("first", "again"):
        before = peak = megabytes(site)
        with ThreadPoolExecutor(AT_ONCE) as pool:
            requests = [pool.submit(seconds, url) for url in urls]
            while wait(requests, 0.02).not_done:
                peak = max(peak, megabytes(site))
        slowest = max(request.result() for request in requests)
        print(
            f"{len(urls)} crops of a 100-megapixel {suffix}, {when}: {slowest:.2f} s, +{peak - before:.0f} MB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="made by benchmarks.load; one book is added to it")
    parser.add_argument("--stalled", type=int, nargs="+", default=[100], help="numbers of connections")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        muutto = Muutto(options.folder.resolve(), folder, MUUTTO_REQUESTS_PER_MINUTE="0")
        muutto.env.pop("DATABASE_URL", None)
        muutto.env.pop("MUUTTO_STORAGE", None)
        try:
            shutil.rmtree(muutto.data / "files" / "copies", ignore_errors=True)
            write_book(folder / "book")
            muutto.run("add", folder / "book", "--made-up", "--public-scans", "--wait", "--processes", 1)
            for number, suffix in enumerate(SUFFIXES, start=1):
                with serving(muutto) as site:
                    weigh_crops(site, number, suffix)
            with serving(muutto) as site:
                for count in options.stalled:
                    time_beside_stalled(site, count)
        finally:
            muutto.close()


if __name__ == "__main__":
    main()
