"""Queueing the openings whose columns came out unlike those of both neighbours, to be read again."""

from collections.abc import Sequence

from django.conf import settings
from django_q.tasks import async_task

from extraction.jobs import states
from extraction.jobs.turns import fair_turns
from extraction.models import READ, Job, Queue
from extraction.pipeline.layout.template import column_counts, odd_openings
from records.domain.cells import OpeningCells
from records.models import Document, Run


def queue_rereading(run: Run, documents: Sequence[Document], cells: Sequence[OpeningCells]) -> bool:
    """Queue them, once a run, and say if there were any. The last of them queues publishing again."""
    if not (settings.MUUTTO_MEND_PAGES and run.reader) or run.jobs.exclude(template=None).exists():
        return False
    read = set(run.jobs.filter(state=Job.State.DONE).values_list("opening", flat=True))
    pairs = [
        {"opening_id": documents[odd].opening_id, "template_id": documents[model].pk}
        for odd, model in odd_openings([column_counts(opening) for opening in cells])
        if documents[odd].opening_id in read and documents[model].opening.scan
    ]
    if pairs:
        with states.finishing():
            for pair, turn in zip(pairs, fair_turns(), strict=False):
                async_task(READ, book_id=run.book_id, run_id=run.pk, **pair, cluster=Queue.GPU, turn=turn)
    return bool(pairs)
