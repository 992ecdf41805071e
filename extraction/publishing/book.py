"""Interpreting a book, and putting its new records in the place of the old in one transaction."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from extraction.jobs import states
from extraction.jobs.rereading import queue_rereading
from extraction.models import PUBLISH
from extraction.models.locks import lock_book, lock_records
from extraction.pipeline.book import interpret_book
from extraction.pipeline.interpretation.entry import Interpretation
from extraction.publishing import duplicates
from extraction.publishing.announcing import announce
from extraction.publishing.changes import COMPARED, describe_changes
from extraction.publishing.closures import public_ids, store_bounds
from extraction.publishing.facts import facts_of, snapshot_facts
from extraction.publishing.ids import assign_ids
from extraction.publishing.person_ids import assign_person_ids
from extraction.publishing.replacements import take_replacements
from extraction.publishing.rows import build_persons, build_records, join_households, replace_records
from extraction.publishing.spellings import count_unlinked
from records.domain.cells import OpeningCells
from records.domain.orientation import Orientation
from records.models import Book, Correction, Document, Opening, PageCheck, RetiredPerson, RetiredRecord, Run
from records.search.index import add_words
from records.store import corrections, derived
from records.store.gazetteer import current_gazetteer


@transaction.atomic
def publish(book: Book, run_id: int | None = None) -> None:
    """Interpret a run's cells, by default the published run's, and store the records."""
    lock_book(book.slug)
    book.refresh_from_db()
    run = Run.objects.filter(pk=run_id or book.published_run_id or 0).first()
    # With no run yet, the first one will see whatever has changed.
    if run is None or run.state == Run.State.CANCELLED:
        return

    refilmed = take_replacements(run)
    chosen = _documents(book, run)
    documents = [document for document in chosen if not document.opening.removed]
    openings = [document.opening for document in documents]
    cells, fits = _corrected(book, documents)
    if run.state == Run.State.WORKING and not refilmed and queue_rereading(run, documents, cells):
        return
    # Imported cells came with their years.
    years = [() if document.imported else document.opening.year_headings() for document in documents]
    done = interpret_book(cells, years, facts_of(book), current_gazetteer(), embargo=True)
    found, entries, bounds = done.interpretation, done.interpretation.entries, done.bounds
    assert bounds
    fingerprints = {openings[position].pk: taken for position, taken in done.fingerprints.items()}
    # The records need the memory that the tables hold.
    cells = [replace(own, tables=()) for own in cells]
    del done
    book.parish_id = book.parish_id or found.parish  # the pages' titles may name it

    old = list(
        book.records.only("book", "opening", "table", "row", "boxes", "persons", "title", *COMPARED).order_by(
            "position"
        )
    )
    records = build_records(book, openings, entries, bounds.entries)
    turned = _turn(openings, cells)
    retired = assign_ids(book, old, records, documents, turned, refilmed)
    join_households(records, entries)
    persons = build_persons(records, entries)
    retired_persons = assign_person_ids(book, persons)
    words = derived.derive(records, persons)
    was_public = public_ids(book)
    if not old:  # no other book can reach these yet, so they need not wait for the lock
        replace_records(book, records, persons)

    with states.finishing():
        lock_records()
        add_words(words)
        paired = duplicates.find(book, fingerprints)
        if old:
            copies = duplicates.copies_among(paired)
            for record in records:
                record.duplicate = record.opening_id in copies
            replace_records(book, records, persons)
        store_bounds(book, openings, records, bounds, was_public)
        RetiredRecord.objects.filter(opening__book=book).delete()
        RetiredRecord.objects.bulk_create(retired, batch_size=1000)
        Opening.objects.bulk_update(turned, ["orientation", "width", "height"], batch_size=500)
        RetiredPerson.objects.filter(book=book).delete()
        RetiredPerson.objects.bulk_create(retired_persons, batch_size=1000)
        _store_pages(book, openings, cells, found)
        _store_fits(fits)
        count_unlinked(book, entries)
        # A run whose interpreting failed still has its reading to offer, until a new run is complete.
        failures = book.jobs.filter(function=PUBLISH)
        states.mark_retried(failures if run_id else failures.filter(run=None))
        if run.state == Run.State.WORKING:
            run.documents.add(*chosen)
            run.state, run.finished = Run.State.COMPLETE, timezone.now()
            run.changes = describe_changes(old, records) | {"replaced_run": book.published_run_id}
            run.changes["refitted"] = [openings[position].number for position in found.refitted]
            run.facts = snapshot_facts(book)
            run.save()
        Book.objects.filter(pk=book.pk, parish=None).update(parish=book.parish_id)
        book.published_run = run
        book.save(update_fields=["published_run"])
        del found, entries, old, records, persons, words, fingerprints, bounds  # linking needs their memory
        announce([book, *duplicates.mark(paired)])


def _documents(book: Book, run: Run) -> list[Document]:
    """In the book's order. A new run takes over the cells of the openings that it did not read.

    Those of removed openings are among them, so that an opening is put back as it was.
    """
    of_book = Document.objects.filter(opening__book=book, opening__version_of=None).order_by("pk")
    sources = [of_book.filter(runs=run)]
    if run.state == Run.State.WORKING:
        # Never read by a run that got as far as the public, like the first half of a cancelled book.
        unpublished = of_book.exclude(runs__state=Run.State.WORKING)
        sources = [unpublished, of_book.filter(runs=book.published_run_id or 0), *sources]
    chosen = {opening: pk for source in sources for opening, pk in source.values_list("opening", "pk")}
    documents = Document.objects.filter(pk__in=chosen.values()).select_related("opening")
    return list(documents.order_by("opening__number", "opening__id"))


def _corrected(book: Book, documents: Sequence[Document]) -> tuple[list[OpeningCells], dict[int, bool]]:
    """The cells as corrected, and whether each standing correction fits them."""
    standing = Correction.objects.filter(opening__book=book, state=Correction.State.STANDING)
    standing = standing.exclude(opening__removed=True, opening__version_of=None)
    fits = dict.fromkeys(standing.values_list("pk", flat=True), False)
    made = corrections.Corrections([document.opening_id for document in documents])
    cells = []
    for document in documents:
        corrected = made.over(document)
        cells.append(corrected.cells)
        fits |= {one.pk: True for one in corrected.fitting if one.opening_id == document.opening_id}
        corrections.add_witnesses(document, corrected)
    return cells, fits


def _turn(openings: Sequence[Opening], cells: Sequence[OpeningCells]) -> dict[Opening, Orientation]:
    """Give openings the orientation of their cells. Returns those that change, with the one they had."""
    turned = {}
    for opening, own in zip(openings, cells, strict=True):
        if opening.orientation != own.orientation:
            turned[opening], size = Orientation(opening.orientation), opening.scan_size
            opening.orientation = int(own.orientation)
            opening.scan_size = size
    return turned


def _store_fits(fits: dict[int, bool]) -> None:
    for value in (True, False):
        changed = [pk for pk, fit in fits.items() if fit == value]
        Correction.objects.filter(pk__in=changed).exclude(fits=value).update(fits=value)


def _store_pages(
    book: Book, openings: Sequence[Opening], cells: Sequence[OpeningCells], found: Interpretation
) -> None:
    changed = []
    for position, opening in enumerate(openings):
        remark = found.remarks.get(position) or cells[position].remark
        if remark != opening.remark:
            opening.remark = remark
            changed.append(opening)
    Opening.objects.bulk_update(changed, ["remark"], batch_size=500)
    PageCheck.objects.filter(opening__book=book).delete()
    PageCheck.objects.bulk_create(
        PageCheck(
            opening=openings[check.opening],
            side=str(check.side or ""),
            males_off=check.males_off,
            females_off=check.females_off,
            rows_off=check.rows_off,
            disagreement=sum(abs(off or 0) for off in (check.males_off, check.females_off, check.rows_off)),
        )
        for check in found.checks
    )
