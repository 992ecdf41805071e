"""Seeing jobs through to their end, and doing them here if no worker does."""

import threading
import time
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress

from django.db import OperationalError, connection
from django.db.models import QuerySet

from extraction.jobs import states
from extraction.jobs.heartbeat import BEAT_SECONDS, Heartbeat
from extraction.jobs.performing import perform
from extraction.jobs.supervisor import TICK_SECONDS, Supervisor
from extraction.jobs.worker_options import Orders
from extraction.models import Job, Queue, Worker

REPORT_SECONDS = 1.0
DATABASE_PATIENCE_SECONDS = 120


def work_here(books: Collection[int] | None = None) -> None:
    """Do every unfinished job, or those of some books, in this process."""
    with _own_worker(Orders(books=None if books is None else tuple(books))) as step:
        while _unfinished(books).exists():
            step()


def wait_for(books: Collection[int], processes: int, device: str, report: Callable[[], object]) -> None:
    """Return when the books have no job left. One process means this one. Outlasts a database restart."""
    orders = Orders(device=device, books=tuple(books))
    step: Callable[[], None] | None = None
    answered = reported = time.monotonic()
    with ExitStack() as stack:
        while True:
            try:
                if not _unfinished(books).exists():
                    return
                if step is None and _is_unserved(books):
                    needed = _unfinished(books)[:processes].count()
                    own = _own_clusters(orders, needed) if needed > 1 else _own_worker(orders)
                    step = stack.enter_context(own)
                (step or _pause)()
                if (answered := time.monotonic()) > reported + REPORT_SECONDS:
                    report()
                    reported = answered
            except OperationalError:
                if time.monotonic() > answered + DATABASE_PATIENCE_SECONDS:
                    raise
                connection.close()
                _pause()


def _unfinished(books: Collection[int] | None) -> QuerySet[Job]:
    jobs = Job.objects.unfinished()
    return jobs if books is None else jobs.filter(book__in=books)


def _is_unserved(books: Collection[int]) -> bool:
    return any(
        _unfinished(books).filter(queue=queue).exists() and not Worker.objects.serving(queue).exists()
        for queue in Queue
    )


def _pause() -> None:
    time.sleep(TICK_SECONDS)


@contextmanager
def _own_clusters(orders: Orders, processes: int) -> Iterator[Callable[[], None]]:
    with Supervisor(orders, processes) as supervisor:

        def step() -> None:
            supervisor.tick()
            _pause()

        yield step


@contextmanager
def _own_worker(orders: Orders) -> Iterator[Callable[[], None]]:
    worker = orders.worker(uuid.uuid4())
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
        if job := states.next_job(worker, orders.books):
            perform(job, orders)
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
