"""A second reading for openings whose columns came out unlike those of both neighbours."""

from collections.abc import Sequence

from django.conf import settings

from extraction.jobs import states
from extraction.jobs.turns import fair_turns
from extraction.models import Job, Queue
from extraction.pipeline.layout.template import column_counts, odd_openings
from records.domain.cells import OpeningCells
from records.models import Document, Run


def queue_mending(job: Job, run: Run, documents: Sequence[Document], cells: Sequence[OpeningCells]) -> bool:
    """Once a run. If any opening is to be read again, this job ends, and the last of those queues another."""
    if not (settings.MUUTTO_MEND_PAGES and run.reader) or run.jobs.exclude(template=None).exists():
        return False
    read = set(run.jobs.filter(state=Job.State.DONE).values_list("opening", flat=True))
    turns = fair_turns()
    jobs = [
        Job(
            book_id=run.book_id,
            run=run,
            opening=documents[odd].opening,
            template=documents[model],
            queue=Queue.GPU,
            turn=next(turns),
        )
        for odd, model in odd_openings([column_counts(opening) for opening in cells])
        if documents[odd].opening_id in read and documents[model].opening.scan
    ]
    if jobs:
        with states.finishing(job):
            Job.objects.bulk_create(jobs)
    return bool(jobs)
