"""Every change of a job's state. Rows are locked in one order: the job, then its run."""

import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from extraction.jobs.turns import AT_ONCE
from extraction.models import Job, Queue, Worker
from records.models import Run

logger = logging.getLogger(__name__)

MAX_TRIES = 3
# Times the tries so far. Trouble that is not the job's own should not use up all three.
PAUSE_BEFORE_RETRY = timedelta(seconds=3)
FORGET_WORKERS_AFTER = timedelta(days=1)


class JobLostError(Exception):
    """The job was cancelled, or went to another worker, while this one was at it."""


def next_job(worker: Worker, books: Collection[int] | None) -> Job | None:
    # The worker is free, so a job that it still holds is one whose end could not be stored.
    fail_held(worker, "the connection to the database was lost")
    return claim(worker, books)


@transaction.atomic
def claim(worker: Worker, books: Collection[int] | None = None) -> Job | None:
    due = Job.objects.filter(state=Job.State.WAITING, not_before__lte=Now())
    if books is not None:
        due = due.filter(book__in=books)
    # A queue at a time, so that the index finds each head without passing the other's backlog.
    heads = [
        due.filter(queue=queue).order_by("turn", "id").select_for_update(skip_locked=True).first()
        for queue in worker.queues
    ]
    job = min(filter(None, heads), key=lambda job: (job.turn, job.pk), default=None)
    if job is not None:
        Job.objects.filter(pk=job.pk).update(
            state=Job.State.RUNNING, worker=worker, tries=F("tries") + 1, started=Now()
        )
        job.refresh_from_db()
    return job


@contextmanager
def finishing(job: Job) -> Iterator[None]:
    """Store a job's result. It commits with the job's new state, and only if the job is still ours."""
    with transaction.atomic():
        if not _still_ours(job).select_for_update():
            raise JobLostError
        yield
        _end(job, Job.State.DONE)


def finish(job: Job) -> None:
    with finishing(job):
        pass


@transaction.atomic
def fail(job: Job, cause: str, *, final: bool = False) -> None:
    """This try failed. Unless that is `final` or the last try, the job waits for another."""
    if not _still_ours(job).select_for_update():
        return
    if final or job.tries >= MAX_TRIES:
        logger.error("Gave up %s: %s", job, cause)
        _end(job, Job.State.FAILED, cause if final else f"{cause} ({MAX_TRIES} tries)")
    else:
        logger.warning("Try %d of %s failed: %s", job.tries, job, cause)
        _still_ours(job).update(
            state=Job.State.WAITING,
            worker=None,
            cause=cause,
            not_before=Now() + PAUSE_BEFORE_RETRY * job.tries,
        )


def fail_held(worker: Worker, cause: str) -> None:
    for job in Job.objects.filter(state=Job.State.RUNNING, worker=worker):
        fail(job, cause)


def dismiss(worker: Worker) -> None:
    """The worker has stopped as it was told to, which is no fault of its job."""
    Job.objects.filter(state=Job.State.RUNNING, worker=worker).update(
        state=Job.State.WAITING, worker=None, tries=F("tries") - 1
    )
    Worker.objects.filter(pk=worker.pk).delete()


def requeue_expired() -> None:
    while _requeue_one_expired():
        pass
    Worker.objects.filter(seen__lt=Now() - FORGET_WORKERS_AFTER).delete()


@transaction.atomic
def cancel(run: Run) -> bool:
    """Stop a run. What is published stays as it is. False if the run had already ended."""
    working = Run.objects.filter(pk=run.pk, state=Run.State.WORKING)
    Job.objects.filter(run__in=working).unfinished().update(state=Job.State.CANCELLED, finished=Now())
    return bool(working.update(state=Run.State.CANCELLED, finished=Now()))


@transaction.atomic
def _requeue_one_expired() -> bool:
    expired = Job.objects.filter(state=Job.State.RUNNING).exclude(worker__in=Worker.objects.alive())
    job = expired.select_for_update(skip_locked=True).first()
    if job is not None:
        fail(job, "its worker stopped answering")
    return job is not None


def _still_ours(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, started=job.started)


def _end(job: Job, state: Job.State, cause: str = "") -> None:
    Job.objects.filter(pk=job.pk).update(state=state, cause=cause, finished=Now())
    working = Run.objects.filter(pk=job.run_id or 0, state=Run.State.WORKING)
    # The lock makes sure that, of two last openings that end together, one sees the other.
    run = working.select_for_update(no_key=True).first()
    if run is None or Job.objects.filter(run=run).unfinished().exists():
        return
    if job.queue == Queue.GPU and run.documents.exists():
        Job.objects.create(book_id=run.book_id, run=run, queue=Queue.CPU, turn=AT_ONCE)
    else:
        working.update(state=Run.State.FAILED, finished=Now())
