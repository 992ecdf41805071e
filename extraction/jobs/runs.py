"""Starting work on a book: a new run, another try, a way back, or just interpreting it again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import repeat

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, QuerySet
from django.db.models.functions import Least, Now
from django_q.tasks import async_task

from extraction.jobs import states
from extraction.jobs.turns import AT_ONCE, fair_turns
from extraction.models import PUBLISH, READ, Job, Queue
from records.models import Book, Document, Opening, Run

LEARN = "extraction.tasks.learn_hand"
LEARNING_SECONDS = 4 * 3600


class RunError(Exception):
    """A run cannot be started. The message says why."""


@dataclass(frozen=True, slots=True)
class ReaderChoice:
    """A reader's name, and a notice if it is second best."""

    name: str = ""
    notice: str | None = None


NO_READER = ReaderChoice()


@transaction.atomic
def start_run(
    book: Book,
    *,
    read: Sequence[Opening] = (),
    reader: ReaderChoice = NO_READER,
    documents: Iterable[Document] = (),
    author: User | None = None,
    turns: Iterator[int] | None = None,
) -> Run:
    """Queue a job for each opening to `read`. The last of them queues the one that interprets the book.

    Any opening that is neither read nor among `documents` keeps the cells that it has.
    """
    turns = turns or fair_turns()
    reader = reader if read else NO_READER
    run = Run.objects.create(book=book, reader=reader.name, notice=reader.notice or "", author=author)
    run.documents.add(*documents)
    states.mark_retried(Job.objects.filter(opening__in=read))
    for opening, turn in zip(read, turns, strict=False):
        async_task(READ, book_id=book.pk, run_id=run.pk, opening_id=opening.pk, cluster=Queue.GPU, turn=turn)
    if not read:
        async_task(PUBLISH, book_id=book.pk, run_id=run.pk, turn=next(turns))
    return run


@transaction.atomic
def reprocess(
    book: Book,
    *,
    reader: ReaderChoice | None = None,
    openings: QuerySet[Opening] | None = None,
    replace_imported: bool = False,
    author: User | None = None,
    turns: Iterator[int] | None = None,
) -> Run:
    """Start a run from reading with `reader` or, with none, only from interpreting."""
    check_idle(book)
    if reader is None:
        if not Document.objects.filter(opening__book=book).exists():
            raise RunError(f"{book} has not been read yet, so there is nothing to interpret.")
        return start_run(book, author=author, turns=turns)
    chosen = (Opening.objects.all() if openings is None else openings).filter(book=book).exclude(scan="")
    if not chosen.exists():
        raise RunError(f"{book} has no scans to read.")
    if not replace_imported:
        imported = Document.objects.filter(imported=True, runs=book.published_run_id or 0)
        chosen = chosen.exclude(documents__in=imported)
    if not (read := list(chosen.order_by("number", "id"))):
        raise RunError(f"The cells of {book} were imported, and reading is not set to replace them.")
    return start_run(book, read=read, reader=reader, author=author, turns=turns)


@transaction.atomic
def adapt(book_ids: Iterable[int], teacher: str = "", author: User | None = None) -> None:
    """Queue learning each book's hand, which waits until the book has been read and then reads it again."""
    queued = Job.objects.filter(function=LEARN).unfinished().values_list("book", flat=True)
    options = {
        "teacher": teacher,
        "author_id": author and author.pk,
        "cluster": Queue.GPU,
        "timeout": LEARNING_SECONDS,
    }
    for book_id, turn in zip(sorted(set(book_ids) - set(queued)), fair_turns(), strict=False):
        reading = Job.objects.filter(book=book_id).unfinished().aggregate(last=Max("turn"))["last"] or 0
        async_task(LEARN, book_id=book_id, turn=max(turn, reading + 1), **options)


def facts_changed(book: Book, author: User | None = None) -> None:
    """Interpret the book again in a run of its own, which shows what changed and leaves a way back."""
    if book.published_run_id:
        start_run(book, author=author, turns=repeat(AT_ONCE))
    else:  # its first run may be interpreting by the old facts just now
        refresh([book.pk])


@transaction.atomic
def retry(jobs: QuerySet[Job], author: User | None = None) -> int:
    """Give failed jobs three new tries, with the reader that they had. Returns how many."""
    failed = Job.objects.filter(pk__in=jobs.values("pk"), state=Job.State.FAILED)
    by_run: dict[tuple[Book | None, Run | None], list[Job]] = defaultdict(list)
    locked = list(
        failed.select_for_update(of=["self"]).select_related("book", "run", "opening").order_by("pk")
    )
    for job in locked:
        by_run[job.book, job.run].append(job)
    turns = fair_turns()
    for (book, run), its_jobs in by_run.items():
        read = [job.opening for job in its_jobs if job.opening and job.function == READ]
        if book is None or run is None or (run.state == Run.State.COMPLETE and not read):
            for job in {repr((job.function, job.args, job.keywords)): job for job in its_jobs}.values():
                options = {"cluster": job.queue, "timeout": job.timeout, "turn": next(turns)}
                async_task(job.function, *job.args, **job.keywords, **options)
            continue
        # A run that was never published still has to be, with what it did read.
        kept = run.documents.defer("content") if run.state == Run.State.FAILED else ()
        reader = ReaderChoice(run.reader, run.notice)
        start_run(book, read=read, reader=reader, documents=kept, author=author, turns=turns)
    states.mark_retried(Job.objects.filter(pk__in=[job.pk for job in locked]))
    return len(locked)


@transaction.atomic
def go_back(run: Run) -> None:
    """Publish an earlier run's cells again, with the facts that the book had then and today's corrections."""
    if run.state != Run.State.COMPLETE:
        raise RunError(f"Run {run.pk} was never complete.")
    check_idle(run.book)
    for field, value in run.facts.items():
        setattr(run.book, field, value)
    run.book.save(update_fields=list(run.facts))
    async_task(PUBLISH, book_id=run.book_id, run_id=run.pk, turn=AT_ONCE)


@transaction.atomic
def refresh(
    book_ids: Iterable[int], turns: Iterator[int] | None = None, wait: timedelta | None = None
) -> None:
    """Interpret the books' published cells again, since a correction or a place has changed.

    With `wait`, further changes have so long to join this one.
    """
    turns = turns or repeat(AT_ONCE)
    for book_id in sorted(set(book_ids)):
        turn = next(turns)
        # The lock keeps workers off the waiting job until the change that it must see is committed.
        waiting = Job.objects.filter(function=PUBLISH, book=book_id, run=None, state=Job.State.WAITING)
        job = waiting.select_for_update().first()
        if job is None:
            async_task(PUBLISH, book_id=book_id, turn=turn)
            if wait:
                waiting.update(not_before=Now() + wait)
        elif not wait:
            waiting.update(turn=min(turn, job.turn), not_before=Least("not_before", Now()))


def check_idle(book: Book) -> None:
    """Locks the book's row, and raises `RunError` if a run is under way."""
    Book.objects.select_for_update(no_key=True).get(pk=book.pk)
    if book.runs.filter(state=Run.State.WORKING).exists():
        raise RunError(f"{book} is being processed. Wait for that, or cancel it.")
