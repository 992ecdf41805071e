"""How far the work has got, and what stands in its way."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from extraction.models import READ, Job, Queue, Worker
from extraction.pipeline.recognition.readers.choosing import LEFT_TO_WORKER
from records.models import Book, Run

RECENT_JOBS = 30  # the pace is that of this many
STALLED_AFTER = timedelta(minutes=30)  # with nothing finished, the old pace says nothing


@dataclass(frozen=True, slots=True)
class Progress:
    run: Run
    total: int  # openings to read, of which a few may be there twice: see extraction.jobs.rereading
    read: int
    failed: int
    running: int
    left: timedelta | None

    @property
    def ended(self) -> int:
        return self.read + self.failed

    @property
    def stage(self) -> str:
        if self.ended < self.total:
            return "Reading" if self.running or self.ended else "Waiting to be read"
        return "Interpreting" if self.running else "Waiting to be interpreted"


def progress_of(run: Run) -> Progress:
    reading = Counter(dict(run.jobs.filter(function=READ).values_list("state").annotate(Count("pk"))))
    return Progress(
        run,
        total=reading.total(),
        read=reading[Job.State.DONE],
        failed=reading[Job.State.FAILED] + reading[Job.State.RETRIED],
        running=run.jobs.filter(state=Job.State.RUNNING).count(),
        left=time_left(run.jobs.filter(function=READ)),
    )


def time_left(jobs: QuerySet[Job]) -> timedelta | None:
    """Estimate from the pace of the latest jobs, which allows for all workers and other books' turns."""
    done = jobs.filter(state=Job.State.DONE, finished__gt=timezone.now() - STALLED_AFTER)
    starts = list(done.order_by("-finished").values_list("started", flat=True)[:RECENT_JOBS])
    remaining = jobs.filter(state__in=[Job.State.WAITING, Job.State.RUNNING]).count()
    if not (starts and remaining):
        return None
    return (timezone.now() - min(filter(None, starts))) / len(starts) * remaining


def in_words(left: timedelta) -> str:
    seconds = left.total_seconds()
    for size, unit in ((86400, "days"), (3600, "hours"), (60, "minutes")):
        if seconds >= 1.5 * size:
            return f"about {seconds / size:.0f} {unit}"
    return f"about {max(5, 5 * round(seconds / 5))} seconds"


def unserved_queues() -> list[Queue]:
    return [queue for queue in Queue if not Worker.objects.serving(queue).exists()]


def declined_jobs(working: QuerySet[Run]) -> list[Job]:
    """One waiting job for each reader that no live worker can load. Its cause says why."""
    declined = Job.objects.filter(run__in=working, state=Job.State.WAITING, queue=Queue.GPU).exclude(cause="")
    return list(declined.filter(run__reader__in=Worker.objects.missing_readers()).distinct("run__reader"))


def stand_in_runs(book: Book | None = None) -> QuerySet[Run]:
    """Runs on which the built-in reader stood in for the default, and whose reading is or will be public."""
    runs = Run.objects.exclude(notice__in=("", LEFT_TO_WORKER))
    if book is None:
        return runs.filter(state=Run.State.WORKING)
    published = runs.filter(documents__runs=book.published_run_id or 0, documents__reader=F("reader"))
    return runs.filter(Q(state=Run.State.WORKING) | Q(pk__in=published.values("pk")), book=book)
