"""Starting work on a book: a new run, another try, a way back, or just interpreting it again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from extraction.jobs.turns import AT_ONCE, at_once, fair_turns
from extraction.models import Job, Queue
from extraction.publishing.facts import restore_facts
from records.models import Book, Document, Opening, Run


class RunError(Exception):
    """A run cannot be started. The message says why."""


@dataclass(frozen=True, slots=True)
class ReaderChoice:
    """What `settle_reader` gave."""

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
    Job.objects.filter(opening__in=read, state=Job.State.FAILED).update(state=Job.State.RETRIED)
    Job.objects.bulk_create(
        [Job(book=book, run=run, opening=opening, queue=Queue.GPU, turn=next(turns)) for opening in read]
        or [Job(book=book, run=run, queue=Queue.CPU, turn=next(turns))]
    )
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
    """From reading with `reader` or, with none, only from interpreting."""
    Book.objects.select_for_update(no_key=True).get(pk=book.pk)
    if book.runs.filter(state=Run.State.WORKING).exists():
        raise RunError(f"{book} is being processed. Wait for that, or cancel it.")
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


def facts_changed(book: Book, author: User | None = None) -> None:
    """A run of its own shows what the new facts changed, and leaves a way back."""
    if book.published_run_id:
        start_run(book, author=author, turns=at_once())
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
        read = [job.opening for job in its_jobs if job.opening]
        if book is None or run is None or (run.state == Run.State.COMPLETE and not read):
            for function in {job.function for job in its_jobs}:
                Job.objects.create(book=book, run=run, function=function, queue=Queue.CPU, turn=next(turns))
            continue
        # A run that was never published still has to be, with what it did read.
        kept = run.documents.defer("content") if run.state == Run.State.FAILED else ()
        reader = ReaderChoice(run.reader, run.notice)
        start_run(book, read=read, reader=reader, documents=kept, author=author, turns=turns)
    return Job.objects.filter(pk__in=[job.pk for job in locked]).update(state=Job.State.RETRIED)


@transaction.atomic
def go_back(run: Run) -> None:
    """Publish an earlier run's cells again, with the facts that the book had then and today's corrections."""
    if run.state != Run.State.COMPLETE:
        raise RunError(f"Run {run.pk} was never complete.")
    if run.book.runs.filter(state=Run.State.WORKING).exists():
        raise RunError(f"{run.book} is being processed. Wait for that, or cancel it.")
    restore_facts(run.book, run.facts)
    Job.objects.create(book=run.book, run=run, queue=Queue.CPU, turn=AT_ONCE)


@transaction.atomic
def refresh(book_ids: Iterable[int], turns: Iterator[int] | None = None) -> None:
    """Interpret the books' published cells again, since a correction or a place has changed."""
    turns = turns or at_once()
    for book_id in sorted(set(book_ids)):
        turn = next(turns)
        # The lock keeps workers off the waiting job until the change that it must see is committed.
        waiting = Job.objects.filter(book=book_id, run=None, state=Job.State.WAITING)
        job = waiting.select_for_update().first()
        if job is None:
            Job.objects.create(book_id=book_id, queue=Queue.CPU, turn=turn)
        elif turn < job.turn:
            waiting.update(turn=turn)
