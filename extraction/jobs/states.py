"""Every change of a job's state. Rows are locked in one order: the job, then its run."""

import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django_q.tasks import async_task

from extraction.jobs.turns import AT_ONCE
from extraction.models import PUBLISH, Job, Queue, Worker
from records.models import Book, Run

logger = logging.getLogger(__name__)

MAX_TRIES = 3
# Times the tries so far. Trouble that is not the job's own should not use up all three.
PAUSE_BEFORE_RETRY = timedelta(seconds=3)
# A worker that could not load a reader tries again after this long, since a download may have failed.
DECLINE_FOR = timedelta(minutes=10)
POSTPONE_FOR = timedelta(seconds=5)
FORGET_WORKERS_AFTER = timedelta(days=1)

_current_job: ContextVar[Job | None] = ContextVar("current_job", default=None)


class JobLostError(Exception):
    """The job was cancelled, or went to another worker, while this one was at it."""


def next_job(worker: Worker, books: Collection[int] | None) -> Job | None:
    """Claim a job for a free worker. One that it still holds is one whose end could not be stored."""
    fail_held(worker, "the connection to the database was lost")
    return claim(worker, books)


@transaction.atomic
def claim(worker: Worker, books: Collection[int] | None = None) -> Job | None:
    due = Job.objects.filter(state=Job.State.WAITING, not_before__lte=Now())
    if books is not None:
        due = due.filter(book__in=books)
    for reader in Worker.objects.filter(pk=worker.pk).values_list("unusable", flat=True).first() or ():
        if not worker.temporary or Worker.objects.able_to_load(reader).exists():
            due = due.exclude(queue=Queue.GPU, run__in=Run.objects.filter(reader=reader))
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
def doing(job: Job) -> Iterator[None]:
    """Make this the job that `finishing` ends. Unless the block raises, the job is done after it."""
    token = _current_job.set(job)
    try:
        yield
        if _still_ours(job).exists():
            with finishing():
                pass
    finally:
        _current_job.reset(token)


@contextmanager
def finishing() -> Iterator[None]:
    """Store a result in one transaction with the end of the job in hand, if that is still this worker's."""
    job = _current_job.get()
    with transaction.atomic():
        if job and not _still_ours(job).select_for_update():
            raise JobLostError
        yield
        if job:
            _end(job, Job.State.DONE)


@transaction.atomic
def fail(job: Job, cause: str, *, final: bool = False) -> None:
    """Record a failed try. Unless that is `final` or the last try, the job waits for another."""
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


@transaction.atomic
def decline(job: Job, cause: str) -> None:
    """Hand back a job whose models this worker cannot load, and keep it off that reader's jobs for a while.

    A command that waits for the job gets a failure instead, unless another worker may be able to do it.
    """
    worker = Worker.objects.filter(pk__in=_still_ours(job).values("worker")).first()
    if not (worker and job.run and job.queue == Queue.GPU):
        return fail(job, cause, final=True)
    if worker.temporary and not Worker.objects.able_to_load(job.run.reader).exists():
        return fail(job, cause, final=True)
    logger.warning("Leaving %s to other workers: %s", job, cause)
    Worker.objects.filter(pk=worker.pk).update(unusable=[*worker.unusable, job.run.reader], declined=Now())
    _hand_back(_still_ours(job), cause=cause)


def postpone() -> None:
    """Hand back the job in hand, which cannot be done yet."""
    if job := _current_job.get():
        _hand_back(_still_ours(job), not_before=Now() + POSTPONE_FOR)


def mark_retried(jobs: QuerySet[Job]) -> None:
    """Take those that failed off the list of failures, since their work is queued or done anew."""
    jobs.filter(state=Job.State.FAILED).update(state=Job.State.RETRIED)


def record_failure(book: Book, cause: str) -> None:
    """List publishing that failed outside a worker as a failed job, so that it can be retried."""
    ended = {"state": Job.State.FAILED, "cause": cause, "finished": Now()}
    book.jobs.create(function=PUBLISH, run_id=book.published_run_id, queue=Queue.CPU, turn=AT_ONCE, **ended)


def fail_held(worker: Worker, cause: str) -> None:
    for job in Job.objects.filter(state=Job.State.RUNNING, worker=worker):
        fail(job, cause)


def dismiss(worker: Worker) -> None:
    """Forget a worker that stopped as it was told to, and hand back its job."""
    _hand_back(Job.objects.filter(state=Job.State.RUNNING, worker=worker))
    Worker.objects.filter(pk=worker.pk).delete()


def requeue_expired() -> None:
    while _requeue_one_expired():
        pass
    Worker.objects.filter(declined__lt=Now() - DECLINE_FOR).update(unusable=[], declined=None)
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


def _hand_back(jobs: QuerySet[Job], **fields: object) -> None:
    jobs.update(state=Job.State.WAITING, worker=None, tries=F("tries") - 1, **fields)


def _still_ours(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, started=job.started)


def _end(job: Job, state: Job.State, cause: str = "") -> None:
    Job.objects.filter(pk=job.pk).update(state=state, cause=cause, finished=Now())
    working = Run.objects.filter(pk=job.run_id or 0, state=Run.State.WORKING)
    # The lock makes sure that, of two last openings that end together, one sees the other.
    run = working.select_for_update(no_key=True).first()
    if run is None or Job.objects.filter(run=run).unfinished().exists():
        return
    if job.function != PUBLISH and run.documents.exists():
        async_task(PUBLISH, book_id=run.book_id, run_id=run.pk, turn=AT_ONCE)
    else:
        working.update(state=Run.State.FAILED, finished=Now())
