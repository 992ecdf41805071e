"""A django-q2 cluster of one worker, whose broker is the job table.

The stock ORM broker serves tasks in no order, fetches ahead of the worker, and counts no try
that ends in a kill. With one worker to a cluster, a restart costs no other job its work.
"""

import logging
import multiprocessing
import os
import signal
import sys
import time
import uuid
from contextlib import suppress
from typing import Any, NoReturn

import msgspec
import psutil
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone
from django_q.cluster import Cluster
from django_q.conf import Conf
from django_q.signals import post_execute_in_worker
from django_q.signing import SignedPackage

from extraction.jobs import states
from extraction.jobs.broker import JobBroker
from extraction.jobs.execution import execute
from extraction.jobs.supervisor import EXIT_STUCK
from extraction.jobs.worker_options import WorkerOptions
from extraction.models import Job

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.25
PATIENCE_SECONDS = 120  # for the database, and for a job that ignores django-q2's own timeout


class ClaimingBroker(JobBroker):
    """Claims a job at the moment when the worker is free for it. `dequeue` runs in the pusher."""

    def __init__(self, options: WorkerOptions, worker_id: uuid.UUID) -> None:
        super().__init__("jobs")
        self.options = options
        self.worker = options.worker(worker_id)
        self.supervisor = psutil.Process(os.getppid())
        forking = multiprocessing.get_context("fork")
        self.free = forking.Semaphore(1)
        self.deadline = forking.RawValue("d", time.monotonic() + PATIENCE_SECONDS)

    def dequeue(self) -> list[tuple[int, str]]:
        if not is_alive(self.supervisor):
            self._end_as_orphan()
        if not self.free.acquire(timeout=POLL_SECONDS):
            return []
        self.deadline.value = time.monotonic() + PATIENCE_SECONDS
        job = self._claim()
        if job is None:
            self.free.release()
            time.sleep(POLL_SECONDS)
            return []
        self.deadline.value += (timeout := job.timeout or Conf.TIMEOUT)
        task: dict[str, object] = {
            "id": uuid.uuid4().hex,
            "name": f"job-{job.pk}",
            "func": "extraction.jobs.cluster.run_job",
            "args": (job.pk, self.worker.pk, self.options),
            "kwargs": {},
            "timeout": timeout,
            "started": timezone.now(),
        }
        return [(job.pk, SignedPackage.dumps(task))]

    def worker_is_free(self, **_: Any) -> None:
        self.free.release()

    def _claim(self) -> Job | None:
        try:
            return states.next_job(self.worker, self.options.books)
        except DatabaseError:  # the supervisor reports it
            connection.close()
            return None

    def _end_as_orphan(self) -> None:
        with suppress(DatabaseError):
            states.dismiss(self.worker)
        os.killpg(0, signal.SIGKILL)


def run_job(job_id: int, worker_id: uuid.UUID, options: WorkerOptions) -> None:
    try:
        if job := Job.objects.filter(pk=job_id, worker=worker_id, state=Job.State.RUNNING).first():
            execute(job, options)
    except DatabaseError as error:
        logger.warning("Job %d lost the database: %s", job_id, " ".join(str(error).split()))


def lead(worker_id: str, supervisor: int) -> NoReturn:
    """Run a cluster until anything goes wrong. The supervisor then kills it whole, and starts another.

    django-q2 would replace a dead worker itself, but one that died idle keeps the queue's lock.
    """
    options = msgspec.json.decode(sys.stdin.buffer.read(), type=WorkerOptions)
    broker = ClaimingBroker(options, uuid.UUID(worker_id))
    if broker.supervisor.pid != supervisor:  # it died while Django was starting
        sys.exit()
    post_execute_in_worker.connect(broker.worker_is_free)
    Cluster(broker).start()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # django-q2's way of stopping can hang
    members = psutil.Process().children(recursive=True)
    while (whole := all(map(is_alive, members))) and time.monotonic() < broker.deadline.value:
        time.sleep(POLL_SECONDS)
    if not is_alive(broker.supervisor):
        os.killpg(0, signal.SIGKILL)
    os._exit(EXIT_STUCK if whole else 1)  # a normal exit would wait for the members


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
