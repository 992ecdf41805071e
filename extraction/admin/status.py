"""The panel of progress, failures and warnings, which the admin's pages keep fresh."""

from typing import Any

from django.db.models import QuerySet

from extraction.jobs.progress import (
    declined_jobs,
    in_words,
    progress_of,
    stand_in_runs,
    time_left,
    unserved_queues,
)
from extraction.models import Job, Queue, Worker
from extraction.publishing.closures import closure_notices
from records.exports.withdrawing import withdrawal_notices
from records.models import Book, Correction, Run

SHOWN = 10


def status_context(book: Book | None) -> dict[str, Any]:
    jobs = Job.objects.all() if book is None else Job.objects.filter(book=book)
    working = Run.objects.filter(state=Run.State.WORKING, **({"book": book} if book else {}))
    failures = jobs.filter(state=Job.State.FAILED)
    misfits = Correction.objects.filter(state=Correction.State.STANDING, fits=False)
    overall_left = None if book else time_left(jobs.filter(queue=Queue.GPU))
    progress = [progress_of(run) for run in _foremost(working, jobs)]
    return {
        "book": book,
        "progress": [(item, item.left and in_words(item.left)) for item in progress],
        "more_runs": working.count() - len(progress),
        "overall_left": overall_left and in_words(overall_left),
        "other_jobs": jobs.unfinished().exclude(run__state=Run.State.WORKING).count(),
        "failures": failures.select_related("book", "opening").order_by("-pk")[:SHOWN],
        "failure_count": failures.count(),
        "unserved": unserved_queues(),
        "declined": declined_jobs(working),
        "workers": Worker.objects.alive().count(),
        "stand_in": stand_in_runs(book).first(),
        "misfits": (misfits.filter(opening__book=book) if book else misfits).count(),
        "closures": closure_notices(book) if book else [],
        "withdrawals": withdrawal_notices().values(),
        "record_count": book and book.records.count(),
    }


def _foremost(working: QuerySet[Run], jobs: QuerySet[Job]) -> list[Run]:
    """The runs to show: those being served, then the newest, so that an upload shows beside a backlog."""
    served = jobs.filter(state=Job.State.RUNNING).values("run")
    runs = working.select_related("book")
    first = list(runs.filter(pk__in=served)[:SHOWN])
    return sorted({*first, *runs[: max(1, SHOWN - len(first))]}, key=lambda run: -run.pk)
