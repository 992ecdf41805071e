"""Does a book come out the same when its workers are killed and the database is restarted?

python -m benchmarks.killed_workers
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from typing import Any

import psutil

from benchmarks.working import (
    add_scan_arguments,
    installation,
    made_up_scans,
    query,
    unfinished,
    wait_until_done,
    working_process,
)
from portal.database.cluster import Cluster
from tests.support.commands import Muutto

VICTIMS = ("the working process", "the supervisor", "the whole cluster", "everything", "the cluster's leader")
# Every column but those that hold an id, which depends on how many were drawn by killed jobs.
RECORDS = """SELECT o.image, to_jsonb(r) - 'id' - 'household' - 'opening_id' - 'book_id', head.position
    FROM records_record r JOIN records_opening o ON o.id = r.opening_id
    LEFT JOIN records_record head ON head.id = r.household ORDER BY r.position"""
BUSY = """SELECT w.pid FROM extraction_job j JOIN extraction_worker w ON w.id = j.worker_id
    WHERE j.state = 'running' ORDER BY j.tries, j.started DESC"""


def process_book(muutto: Muutto, scans: list[Path], reader: str, kills: int) -> list[tuple[Any, ...]]:
    """On two workers. With kills, they are spread over the book, and the database restarts halfway."""
    muutto.run("add", *scans, "--reader", reader, "--made-up")
    workers = [muutto.start("worker", "--threads", 1) for _ in range(2)]
    for number, victim in zip(range(kills), cycle(VICTIMS)):
        while unfinished(muutto) > len(scans) * (1 - number / (kills + 1)):
            time.sleep(0.1)
        while not _kill_a_busy_worker(muutto, workers, victim):
            assert unfinished(muutto), "The book was finished before all the kills were made."
            time.sleep(0.1)
        print(f"Killed {victim}, with {unfinished(muutto)} jobs to go.", flush=True)
        if number == (kills - 1) // 2:
            cluster = Cluster(muutto.data)
            cluster.stop()
            cluster.revive()
            print("Restarted the database.", flush=True)
    wait_until_done(muutto)
    assert [muutto.stop(worker) for worker in workers] == [0, 0]
    print(
        "Jobs by state and tries:",
        query(muutto, "SELECT state, tries, count(*) FROM extraction_job GROUP BY 1, 2"),
    )
    return query(muutto, RECORDS)


def _kill_a_busy_worker(muutto: Muutto, workers: list[subprocess.Popen], victim: str) -> bool:
    owners = {
        child.pid: index for index, w in enumerate(workers) for child in psutil.Process(w.pid).children()
    }
    leader = next((pid for (pid,) in query(muutto, BUSY) if pid in owners), None)
    if leader is None:
        return False
    try:
        working = working_process(leader)
    except (psutil.NoSuchProcess, ValueError):  # it is still going down from the last kill
        return False
    supervisor = workers[owners[leader]]
    if victim in ("the supervisor", "everything"):
        supervisor.kill()
        supervisor.wait()
        workers[owners[leader]] = muutto.start("worker", "--threads", 1)  # as systemd or Docker would
    with suppress(ProcessLookupError, psutil.NoSuchProcess):
        if victim in ("the whole cluster", "everything"):
            os.killpg(leader, signal.SIGKILL)
        elif victim == "the cluster's leader":
            os.kill(leader, signal.SIGKILL)
        elif victim == "the working process":
            working.kill()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_scan_arguments(parser, openings=200)
    parser.add_argument("--kills", type=int, default=10)
    arguments = parser.parse_args()
    results = []
    with made_up_scans(arguments.openings, arguments.scans) as scans:
        for kills in (0, arguments.kills):
            with installation() as muutto:
                results.append(process_book(muutto, scans, arguments.reader, kills))
            print(
                f"{kills} kills: {len(results[-1]):,} records from {len(scans)} synthetic openings.",
                flush=True,
            )
    same = bool(results[0]) and results[0] == results[1]
    print("The records are identical." if same else "THE RECORDS DIFFER.")
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
