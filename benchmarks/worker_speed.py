"""Two workers on a core each against one, and what the queue itself costs a job.

python -m benchmarks.worker_speed
"""

import argparse
import os
import time
from pathlib import Path

import psutil

from benchmarks.working import (
    add_scan_arguments,
    installation,
    machine,
    made_up_scans,
    query,
    wait_until_done,
)
from tests.support.commands import Muutto, wait_until

SPAN = (
    "SELECT extract(epoch FROM max(finished) - min(started))::float FROM extraction_job WHERE state = 'done'"
)
EMPTY_JOBS = """INSERT INTO extraction_job (function, queue, turn, state, tries, cause)
    SELECT 'os.getpid', %s, turn, 'waiting', 0, '' FROM generate_series(1, %s) turn"""
MEASURED_JOBS = 1000
BACKLOG = 200_000


def start_on_core(muutto: Muutto, core: int, *options: str) -> None:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})  # which the worker inherits
    muutto.start("worker", *options)
    os.sched_setaffinity(0, cores)


def time_book(scans: list[Path], reader: str, workers: int) -> float:
    """From the start of the first job to the end of the last, with loading the reader and publishing."""
    with installation() as muutto:
        for core in sorted(os.sched_getaffinity(0))[:workers]:
            start_on_core(muutto, core)
        wait_until(lambda: len(query(muutto, "SELECT FROM extraction_worker")) == workers, "the workers")
        muutto.run("add", *scans, "--reader", reader, "--made-up")
        wait_until_done(muutto)
        assert not query(muutto, "SELECT FROM extraction_job WHERE state <> 'done'")
        members = psutil.Process(muutto.started[0].pid).children(recursive=True)
        memory = sum(member.memory_full_info().pss for member in members)
        ((cells,),) = query(muutto, "SELECT avg(octet_length(content))::float FROM records_document")
        ((seconds,),) = query(muutto, SPAN)
        print(
            f"{workers} worker(s): {seconds:.1f} s, {seconds / len(scans):.2f} s an opening; "
            f"{memory / 1e6:.0f} MB a worker; {cells / 1e3:.0f} kB of cells an opening.",
            flush=True,
        )
        _stop(muutto)
        return seconds


def queue_cost(waiting: int) -> float:
    """Seconds for a job that does nothing, at the head of a queue of this length."""
    with installation() as muutto:
        query(muutto, EMPTY_JOBS, "gpu", waiting)
        query(muutto, "ANALYZE extraction_job")
        muutto.start("worker")
        done = "SELECT count(*) FROM extraction_job WHERE state = 'done'"
        while query(muutto, done)[0][0] < MEASURED_JOBS:
            time.sleep(1)
        _stop(muutto)
        return query(muutto, SPAN)[0][0] / query(muutto, done)[0][0]


def _stop(muutto: Muutto) -> None:
    for worker in muutto.started:
        muutto.stop(worker)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_scan_arguments(parser, openings=40)
    parser.add_argument("--queue-only", action="store_true")
    arguments = parser.parse_args()
    print(machine())
    for waiting in (MEASURED_JOBS, BACKLOG):
        print(f"Queue of {waiting:,}: {1000 * queue_cost(waiting):.1f} ms a job.", flush=True)
    if not arguments.queue_only:
        with made_up_scans(arguments.openings, arguments.scans) as scans:
            one, two = (time_book(scans, arguments.reader, workers) for workers in (1, 2))
        print(f"Two workers are {one / two:.2f} times as fast as one, on {len(scans)} synthetic openings.")


if __name__ == "__main__":
    main()
