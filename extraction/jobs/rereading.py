"""Queueing the openings whose columns came out unlike those of both neighbours, to be read again."""

from collections.abc import Sequence

from django.conf import settings
from django_q.tasks import async_task

from extraction.jobs import states
from extraction.jobs.turns import fair_turns
from extraction.models import READ, Job, Queue
from extraction.pipeline.book import second_readings
from records.domain.cells import OpeningCells
from records.models import Document, Run


def queue_rereading(run: Run, documents: Sequence[Document], cells: Sequence[OpeningCells]) -> bool:
    """Queue them, once a run, and say if there were any. The last of them queues publishing again."""
    if not (settings.MUUTTO_MEND_PAGES and run.reader) or run.jobs.exclude(template=None).exists():
        return False
    done = set(run.jobs.filter(state=Job.State.DONE).values_list("opening", flat=True))
    read = {position for position, document in enumerate(documents) if document.opening_id in done}
    scanned = {position for position, document in enumerate(documents) if document.opening.scan}
    pairs = [
        {"opening_id": documents[odd].opening_id, "template_id": documents[model].pk}
        for odd, model in second_readings(cells, read, scanned)
    ]
    if pairs:
        with states.finishing():
            for pair, turn in zip(pairs, fair_turns(), strict=False):
                async_task(READ, book_id=run.book_id, run_id=run.pk, **pair, cluster=Queue.GPU, turn=turn)
    return bool(pairs)
