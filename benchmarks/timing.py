"""Visitors with stopwatches, over real HTTP."""

import random
import threading
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPConnection, HTTPException

import numpy as np
import psutil

from portal.serving.site import LOOPBACK

PATIENCE = 60  # seconds


@dataclass
class Timings:
    milliseconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def percentile(self, share: int) -> float:
        return float(np.percentile(self.milliseconds, share))


@dataclass(frozen=True)
class Download:
    rows: int
    seconds: float
    growth_mb: (
        float  # the peak of the web server's memory, over what it was after the first tenth of the time
    )


def visit(port: int, addresses: Iterable[str], seconds: float, cookie: str = "") -> Timings:
    """One request after another, until they or the time run out."""
    timings, deadline = Timings(), time.monotonic() + seconds
    with closing(HTTPConnection(LOOPBACK, port, timeout=PATIENCE)) as connection:
        for address in addresses:
            if (began := time.monotonic()) > deadline:
                break
            try:
                connection.request("GET", address, headers={"Cookie": cookie} if cookie else {})
                response = connection.getresponse()
                response.read()
                if response.status != 200:
                    timings.errors.append(f"{response.status} {address}")
            except (OSError, HTTPException) as error:
                timings.errors.append(f"{error!r} {address}")
                connection.close()
            timings.milliseconds.append(1000 * (time.monotonic() - began))
    return timings


def crowd(port: int, addresses: Sequence[str], visitors: int, seconds: float) -> Timings:
    """Each visitor draws addresses at random, and does not pause between requests."""
    drawn = (iter(partial(random.Random(seed).choice, addresses), None) for seed in range(visitors))
    return _together(port, list(drawn), seconds)


def queue(port: int, addresses: Sequence[str], visitors: int, seconds: float) -> Timings:
    """Each address is asked for once, by the next visitor who is free."""
    return _together(port, [iter(addresses)] * visitors, seconds)


def _together(port: int, visits: Sequence[Iterable[str]], seconds: float) -> Timings:
    with ThreadPoolExecutor(len(visits)) as pool:
        each = list(pool.map(lambda addresses: visit(port, addresses, seconds), visits))
    return Timings([ms for t in each for ms in t.milliseconds], [error for t in each for error in t.errors])


def download(port: int, address: str, server: int, seconds: float) -> Download:
    """Counts the lines of a CSV file, and watches the memory of the process `server` and its children."""
    processes = [psutil.Process(server), *psutil.Process(server).children(recursive=True)]
    memory: list[int] = []
    done = threading.Event()

    def watch() -> None:
        while not done.is_set():
            memory.append(sum(process.memory_info().rss for process in processes))
            done.wait(0.1)

    watcher = threading.Thread(target=watch)
    watcher.start()
    lines, began = 0, time.monotonic()
    try:
        with closing(HTTPConnection(LOOPBACK, port, timeout=PATIENCE)) as connection:
            connection.request("GET", address)
            response = connection.getresponse()
            if response.status != 200:
                raise RuntimeError(f"{response.status} {address}")
            while time.monotonic() - began < seconds and (piece := response.read(2**18)):
                lines += piece.count(b"\n")
        elapsed = time.monotonic() - began
    finally:
        done.set()
        watcher.join()
    return Download(lines - 1, elapsed, (max(memory) - memory[len(memory) // 10]) / 2**20)
