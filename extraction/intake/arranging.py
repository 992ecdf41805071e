"""Removing a book's pages, putting them back, and moving them within the book or to another.

Nothing here deletes a scan, a cell or a correction. The records follow when a worker has interpreted
the books again.
"""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import count

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.text import slugify

from extraction.intake.books import Request
from extraction.intake.numbering import renumbered
from extraction.jobs import states
from extraction.jobs.runs import RunError, check_idle, refresh, start_run
from extraction.models import Job
from extraction.models.locks import lock_book, lock_records
from extraction.publishing.facts import snapshot_facts
from extraction.publishing.sharing import hand_over
from records.models import Book, Document, Opening, Person, Record, RetiredPerson, RetiredRecord, Run
from records.pages import copies


@transaction.atomic
def remove(book: Book, ids: Collection[int]) -> int:
    """Returns how many. Their records' ids are retired, and come back with them."""
    hold(book)
    own = [opening.pk for opening in _chosen(book, ids)]
    hand_over(own)
    states.mark_retried(Job.objects.filter(Q(opening__in=own) | Q(opening__version_of__in=own)))
    Opening.objects.filter(pk__in=own).update(removed=True)
    refresh([book.pk])
    return len(own)


@transaction.atomic
def put_back(book: Book, pk: int, request: Request) -> Opening:
    """A removed opening returns to the book. A version takes the place of its opening's scan."""
    hold(book)
    opening = (
        Opening.with_removed.filter(book=book, pk=pk, removed=True).exclude(version_of__removed=True).first()
    )
    if opening is None:
        raise RunError("That page is no longer waiting to be put back.")
    check_rights([opening], book, request)
    if opening.version_of_id is None:
        Opening.with_removed.filter(pk=pk).update(removed=False)
        _take_up(book, [opening], request)
    elif document := opening.documents.order_by(F("runs").desc(nulls_last=True), "-pk").first():
        start_run(book, documents=[document], author=request.author)
    else:
        start_run(book, read=[opening], reader=request.reader(), author=request.author)
    return opening


@transaction.atomic
def move(book: Book, ids: Collection[int], target: Book, number: int | None, request: Request) -> int:
    """To an image number of the target, which may be their own book, or else to its end. Returns how many."""
    hold(book, target)
    openings = _chosen(book, ids)
    own = [opening.pk for opening in openings]
    staying = dict(target.openings.exclude(pk__in=own).values_list("pk", "number"))
    coming = [(opening.number, opening.pk) for opening in openings]
    numbers = renumbered([(at, pk) for pk, at in staying.items()], coming, number, own=book == target)
    changed = [Opening(pk=pk, number=at) for pk, at in numbers.items() if staying.get(pk) != at]
    Opening.objects.bulk_update(changed, ["number"], batch_size=500)
    if book != target:
        _change_book(openings, book, target, request)
    refresh([book.pk])
    return len(own)


@transaction.atomic
def split_off(book: Book, ids: Collection[int], title: str, request: Request) -> Book:
    """A new book of these pages, with their image numbers and this book's facts and privacy."""
    hold(book)
    stem = slugify(title)[:180] or "book"
    slugs = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    slug = next(slug for slug in slugs if not Book.objects.filter(slug=slug).exists())
    target = Book.objects.create(
        slug=slug, title=title, scans_public=book.scans_public, made_up=book.made_up, **snapshot_facts(book)
    )
    _change_book(_chosen(book, ids), book, target, request)
    refresh([book.pk])
    return target


def hold(*books: Book) -> None:
    """Locks the books and reads them anew. Raises `RunError` if one is being processed, or is gone."""
    for book in sorted(books, key=lambda book: book.slug):
        lock_book(book.slug)
        if not Book.objects.filter(pk=book.pk).exists():
            raise RunError(f"{book} has been deleted.")
        check_idle(book)
        book.refresh_from_db()


def check_rights(unseen: Sequence[Opening], book: Book, request: Request) -> None:
    """Scans that the public does not see join a book whose scans it does only if that is asked for."""
    if book.scans_public and not request.public_scans and any(opening.scan for opening in unseen):
        raise RunError(
            f"Nothing was changed: the scans of {book} are public, so these would be too. "
            "If they may be, tick that; if not, first make that book's scans private."
        )


def _chosen(book: Book, ids: Collection[int]) -> list[Opening]:
    """Waits for corrections under way."""
    openings = list(book.openings.filter(pk__in=ids).select_for_update(no_key=True).order_by("pk"))
    if not openings or len(openings) < len(set(ids)):
        raise RunError("Nothing was changed: the pages are no longer as they were shown. Tick them again.")
    return openings


def _change_book(openings: Sequence[Opening], book: Book, target: Book, request: Request) -> None:
    """Their records and persons go with them at once, so that the target's next publishing keeps the ids."""
    if book.made_up != target.made_up:
        raise RunError("Nothing was changed: made-up pages and real ones cannot be in one book.")
    check_rights([] if book.scans_public else openings, target, request)
    own = [opening.pk for opening in openings]
    with_versions = Opening.with_removed.filter(Q(pk__in=own) | Q(version_of__in=own))
    jobs = Job.objects.filter(opening__in=with_versions)
    states.mark_retried(jobs.exclude(run=None))  # they are read again there
    jobs.filter(run=None).update(book=target)
    for opening in with_versions.exclude(scan=""):
        transaction.on_commit(partial(copies.discard, opening), robust=True)
    _publish_in(target, own, list(book.published_documents().filter(opening__in=own).only("pk")))

    lock_records()
    records = [
        pk
        for model in (Record, RetiredRecord)
        for pk in model.objects.filter(opening__in=own).values_list("pk", flat=True)
    ]
    Record.objects.filter(opening__in=own).update(book=target)
    Person.objects.filter(record__in=records).update(book=target)
    RetiredPerson.objects.filter(book=book, record_id__in=records).update(book=target)
    with_versions.update(book=target)
    _take_up(target, openings, request)


def _publish_in(book: Book, openings: Sequence[int], documents: Sequence[Document]) -> None:
    if documents and book.published_run is None:
        ended = {"state": Run.State.COMPLETE, "finished": timezone.now()}
        book.published_run = Run.objects.create(book=book, facts=snapshot_facts(book), **ended)
        book.save(update_fields=["published_run"])
    if run := book.published_run:
        run.documents.remove(*run.documents.filter(opening__in=openings).only("pk"))  # of an earlier stay
        run.documents.add(*documents)


def _take_up(book: Book, openings: Sequence[Opening], request: Request) -> None:
    """Queues what openings that have come into the book need: interpreting, and for some reading."""
    refresh([book.pk])
    own = book.openings.filter(pk__in=[opening.pk for opening in openings]).order_by("number", "pk")
    if unread := list(own.exclude(scan="").filter(documents=None)):
        start_run(book, read=unread, reader=request.reader(), author=request.author)
    elif own.exclude(documents=None).count() > book.published_documents().filter(opening__in=own).count():
        start_run(book, author=request.author)
