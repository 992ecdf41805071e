"""Seeing jobs through to their end, and doing them here if no worker does."""

import threading
import time
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress

from django.db import OperationalError, connection
from django.db.models import QuerySet

from extraction.jobs import states
from extraction.jobs.execution import execute
from extraction.jobs.heartbeat import BEAT_SECONDS, Heartbeat
from extraction.jobs.supervisor import TICK_SECONDS, Supervisor
from extraction.jobs.worker_options import WorkerOptions
from extraction.models import Job, Queue, Worker

REPORT_SECONDS = 1.0
DATABASE_PATIENCE_SECONDS = 120


def work_here(
    books: Collection[int] | None = None,
    processes: int = 1,
    device: str = "cpu",
    report: Callable[[], object] = lambda: None,
) -> None:
    """Do the books' jobs, or all jobs, unless workers do them. One process means this one."""
    options = WorkerOptions(device=device, books=None if books is None else tuple(books), temporary=True)
    step: Callable[[], None] | None = None
    answered = reported = time.monotonic()
    with ExitStack() as stack:
        while True:
            try:
                if not _unfinished(books).exists():
                    return
                if step is None and _is_unserved(books):
                    if (needed := _unfinished(books)[:processes].count()) > 1:
                        step = stack.enter_context(Supervisor(options, needed)).tick
                    else:
                        step = stack.enter_context(_own_worker(options))
                (step or _pause)()
                if (answered := time.monotonic()) > reported + REPORT_SECONDS:
                    report()
                    reported = answered
            except OperationalError:  # the database may be restarting
                if time.monotonic() > answered + DATABASE_PATIENCE_SECONDS:
                    raise
                connection.close()
                _pause()


def _unfinished(books: Collection[int] | None) -> QuerySet[Job]:
    jobs = Job.objects.unfinished()
    return jobs if books is None else jobs.filter(book__in=books)


def _is_unserved(books: Collection[int] | None) -> bool:
    jobs = _unfinished(books)
    return jobs.filter(queue=Queue.GPU, run__reader__in=Worker.objects.missing_readers()).exists() or any(
        jobs.filter(queue=queue).exists() and not Worker.objects.serving(queue).exists() for queue in Queue
    )


def _pause() -> None:
    time.sleep(TICK_SECONDS)


@contextmanager
def _own_worker(options: WorkerOptions) -> Iterator[Callable[[], None]]:
    worker = options.worker(uuid.uuid4())
    Worker.objects.renew([worker])
    states.requeue_expired()
    stopping = threading.Event()

    def beat() -> None:
        heartbeat = Heartbeat()
        # A worker made inside an open transaction is not there for other connections.
        while not stopping.wait(BEAT_SECONDS) and not hidden:
            heartbeat.beat([worker])
        connection.close()

    def step() -> None:
        if job := states.next_job(worker, options.books):
            execute(job, options)
        else:
            _pause()

    hidden = connection.in_atomic_block
    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield step
    finally:
        stopping.set()
        thread.join()
        with suppress(OperationalError):  # then the lease expires
            states.dismiss(worker)
