"""What the benchmarks of workers and imports share: a throw-away installation, and made-up scans."""

import argparse
import os
import platform
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import psutil

from extraction.training.openings.samples import BOOKS, sample_openings
from portal.database.cluster import Cluster
from tests.support.commands import Muutto

DAYS_BETWEEN_MOVES = 1.0


@contextmanager
def installation(make: Callable[[Path, Path], Muutto] = Muutto) -> Iterator[Muutto]:
    """An empty data folder with its own database, which stays up between commands."""
    with TemporaryDirectory(prefix="muutto-benchmark-") as scratch:
        Path(scratch).chmod(0o711)  # as root, the database's account has to pass through
        muutto = make(Path(scratch, "data"), Path(scratch))
        for name in ("DATABASE_URL", "MUUTTO_STORAGE"):
            muutto.env.pop(name, None)
        try:
            muutto.run("migrate")
            with Cluster(muutto.data).in_use():
                yield muutto
        finally:
            muutto.started = [process for process in muutto.started if process.poll() is None]
            muutto.destroy()


def query(muutto: Muutto, sql: str, *values: object) -> list[tuple[Any, ...]]:
    with Cluster(muutto.data).connect() as connection:
        cursor = connection.execute(sql, values or None)
        return cursor.fetchall() if cursor.description is not None else []


def unfinished(muutto: Muutto) -> int:
    return query(muutto, "SELECT count(*) FROM extraction_job WHERE state IN ('waiting', 'running')")[0][0]


def wait_until_done(muutto: Muutto) -> None:
    while unfinished(muutto):
        time.sleep(1)


def working_process(leader: int) -> psutil.Process:
    """The member of a cluster that does its jobs: the first one that django-q2's sentinel starts."""
    (sentinel,) = psutil.Process(leader).children()
    return min(sentinel.children(), key=lambda member: (member.create_time(), member.pid))


def add_scan_arguments(parser: argparse.ArgumentParser, openings: int) -> None:
    parser.add_argument("--openings", type=int, default=openings)
    parser.add_argument("--reader", default="builtin")
    parser.add_argument("--scans", type=Path, help="a folder that keeps the drawn scans for the next time")


@contextmanager
def made_up_scans(count: int, folder: Path | None) -> Iterator[list[Path]]:
    """The openings of one synthetic book."""
    book = replace(
        BOOKS[0], first_year=1880, last_year=1899, openings=count, days_between_moves=DAYS_BETWEEN_MOVES
    )
    with TemporaryDirectory() as scratch:
        folder = folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        paths = [folder / f"{book.parish}_muuttaneet_1880-1899_madeup_{n}.jpg" for n in range(1, count + 1)]
        if not all(path.exists() for path in paths):
            for path, opening in zip(paths, sample_openings(book), strict=True):
                cv2.imwrite(str(path), opening.image, (cv2.IMWRITE_JPEG_QUALITY, 85))
        yield paths


def machine() -> str:
    return f"{platform.machine()}, {len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}"
