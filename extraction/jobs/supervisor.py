"""Keeping a number of django-q2 clusters alive, each in a process group of its own."""

import logging
import os
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

import msgspec
from django.db import Error as DatabaseError

import extraction
from extraction.jobs import states
from extraction.jobs.heartbeat import BEAT_SECONDS, Heartbeat
from extraction.jobs.worker_options import WorkerOptions
from extraction.models import Worker
from extraction.pipeline.processes import child_environment, usable_cores
from extraction.pipeline.shared_device import SharedDevice

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.2
SHORTEST_LIFE_SECONDS = 2.0  # so that a cluster that cannot start is not tried in a tight loop
EXIT_STUCK = 71  # the status of a cluster that gave up for lack of progress
DIED = "its worker was killed or crashed, as when memory runs out"
STUCK = "its worker made no progress, and was restarted"


class ClusterProcess:
    def __init__(self, options: WorkerOptions) -> None:
        worker_id = uuid.uuid4()
        # This very copy of Muutto, whatever the working directory holds.
        path = [str(Path(extraction.__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
        limits = child_environment(options.threads or 1)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "extraction.jobs", str(worker_id), str(os.getpid())],
            stdin=subprocess.PIPE,
            env=limits | os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, path))},
            process_group=0,
        )
        assert self.process.stdin is not None
        with suppress(BrokenPipeError), self.process.stdin as pipe:
            pipe.write(msgspec.json.encode(options))
        self.worker = options.worker(worker_id, self.process.pid)
        self.born = time.monotonic()

    def kill(self) -> None:
        """Kill the whole group. A job is one transaction, so nothing is left half done."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Supervisor:
    """Starts, watches and replaces clusters. Use it in a `with`, and call `tick` in a loop."""

    def __init__(self, options: WorkerOptions, processes: int) -> None:
        self._options = replace(options, threads=options.threads or max(1, usable_cores() // processes))
        self._processes = processes
        self._clusters: list[ClusterProcess] = []
        self._dead: list[tuple[Worker, str]] = []  # until the database has been told
        self._heartbeat = Heartbeat()
        self._next_beat = self._next_start = 0.0
        self._device = SharedDevice.if_needed(options.device, processes)

    def __enter__(self) -> Self:
        if self._device:
            self._device.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        for cluster in self._clusters:
            cluster.kill()
        if self._device:
            self._device.__exit__()
        self._bury()
        with suppress(DatabaseError):  # then the leases expire
            for cluster in self._clusters:
                states.dismiss(cluster.worker)

    def tick(self) -> None:
        if self._device:
            self._device.mend()
        for cluster in [cluster for cluster in self._clusters if cluster.process.poll() is not None]:
            cluster.kill()
            self._clusters.remove(cluster)
            stuck = cluster.process.returncode == EXIT_STUCK
            logger.warning("Worker %s %s. Starting another.", cluster.worker, "is stuck" if stuck else "died")
            self._dead.append((cluster.worker, STUCK if stuck else DIED))
            self._next_start = max(self._next_start, cluster.born + SHORTEST_LIFE_SECONDS)
        self._bury()
        while len(self._clusters) < self._processes and time.monotonic() >= self._next_start:
            self._clusters.append(ClusterProcess(self._options))
            self._next_beat = 0.0
        if time.monotonic() >= self._next_beat:
            self._next_beat = time.monotonic() + BEAT_SECONDS
            self._heartbeat.beat([cluster.worker for cluster in self._clusters])
        time.sleep(TICK_SECONDS)

    def _bury(self) -> None:
        try:
            while self._dead:
                worker, cause = self._dead[-1]
                states.fail_held(worker, cause)
                states.dismiss(worker)
                self._dead.pop()
        except DatabaseError as error:
            self._heartbeat.missed(error)
