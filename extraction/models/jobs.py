"""The work that is waiting, being done or done, and who does it."""

import uuid
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now

from records.models import Book, Document, Opening, Run

# A worker that has been silent for this long loses its job.
LEASE = timedelta(seconds=20)

READ, PUBLISH = "extraction.tasks.read_scan", "extraction.tasks.publish_book"
READ_REPAIR = "extraction.tasks.read_repair"
AMEND = "extraction.tasks.amend_record"


class Queue(models.TextChoices):
    GPU = "gpu", "reading"
    CPU = "cpu", "interpreting"


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen__gt=Now() - LEASE)

    def serving(self, queue: str) -> "WorkerQuerySet":
        return self.alive().filter(queues__contains=[queue], temporary=False)

    def able_to_load(self, reader: str) -> "WorkerQuerySet":
        return self.serving(Queue.GPU).exclude(unusable__contains=[reader])

    def missing_readers(self) -> set[str]:
        """The readers that every worker on the gpu queue has failed to load."""
        lacked = [set(worker.unusable) for worker in self.serving(Queue.GPU)]
        return set.intersection(*lacked) if lacked else set()

    def renew(self, workers: Sequence["Worker"]) -> None:
        for worker in workers:
            worker.seen = Now()  # the database's clock, which all machines share
        Worker.objects.bulk_create(
            workers, update_conflicts=True, unique_fields=["id"], update_fields=["seen"]
        )


class Worker(models.Model):
    """One process that does one job at a time. Its heartbeat is the lease on that job."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField("process")
    queues = ArrayField(models.CharField(max_length=3, choices=Queue))
    device = models.CharField(max_length=20, default="cpu")
    temporary = models.BooleanField(default=False, help_text="Works only for one `muutto add --wait`.")
    started = models.DateTimeField(db_default=Now())
    seen = models.DateTimeField(db_default=Now())
    unusable = ArrayField(models.TextField(), verbose_name="cannot read with", default=list)
    declined = models.DateTimeField(null=True)

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.host}:{self.pid}"


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(state__in=[Job.State.WAITING, Job.State.RUNNING])


class Job(models.Model):
    """One call of a function, queued with django-q2's `async_task`."""

    # These keyword arguments are columns, so that a job is listed, cancelled and deleted with its subject.
    SUBJECTS = ("book_id", "run_id", "opening_id", "template_id")

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        RETRIED = "retried", "Failed, then retried"
        CANCELLED = "cancelled"

    book = models.ForeignKey(Book, null=True, on_delete=models.CASCADE, related_name="jobs")
    # None: interpret whichever run is published by then, as after a correction.
    run = models.ForeignKey(Run, null=True, on_delete=models.CASCADE, related_name="jobs")
    opening = models.ForeignKey(Opening, null=True, on_delete=models.CASCADE, related_name="jobs")
    # For a second reading: the neighbour whose columns this opening should have.
    template = models.ForeignKey(Document, null=True, on_delete=models.CASCADE, related_name="+")
    function = models.CharField(max_length=200)
    args = models.JSONField(db_default=[])
    kwargs = models.JSONField(db_default={})
    timeout = models.PositiveIntegerField(null=True)  # seconds, in place of MUUTTO_JOB_SECONDS
    queue = models.CharField(max_length=3, choices=Queue)
    turn = models.BigIntegerField()  # the lowest goes first: see extraction.jobs.turns
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    tries = models.PositiveSmallIntegerField(default=0)
    not_before = models.DateTimeField(db_default=Now())
    # No constraint, so that a worker can go without a write to every job that it has done.
    worker = models.ForeignKey(
        Worker, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)
    cause = models.TextField("cause of failure", blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["queue", "turn", "id"], condition=models.Q(state="waiting"), name="job_next"
            ),
            models.Index(fields=["state", "run"], name="job_state"),
            models.Index(fields=["finished"], condition=models.Q(state="done"), name="job_finished"),
        ]

    def __str__(self) -> str:
        verbs = {
            READ: "reading",
            PUBLISH: "interpreting",
            READ_REPAIR: "reading a repair of",
            AMEND: "amending",
        }
        verb = verbs.get(self.function) or self.function.rpartition(".")[2].replace("_", " ")
        return f"{verb} {self.opening or self.book or ''}".strip()

    @property
    def keywords(self) -> dict[str, Any]:
        return self.kwargs | {name: pk for name in self.SUBJECTS if (pk := getattr(self, name))}
