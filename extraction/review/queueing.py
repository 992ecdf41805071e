"""Keeping the review queue in step with a book's published records."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from extraction.review.doubts import BookDoubts, Doubt
from extraction.review.models import Piece, QueuedCell
from records.models import Book
from records.store.corrections import Corrections
from records.store.gazetteer import current_gazetteer

SCREEN = 12  # crops that the eye takes in at once
WEIGHED = ["kind", "text", "word", "records", "gain", "screen_gain", "pieces", "choices"]
State = QueuedCell.State


def requeue_book(*, book: Book, **_: Any) -> None:
    """Rebuild a book's queue on `records_changed`. Reviewers' marks stay until an opening is read again."""
    corrections = Corrections(list(book.openings.values_list("pk", flat=True)))
    scanned = book.published_documents()
    documents, readings = {}, {}
    scanned = scanned.exclude(opening__scan="").select_related("opening")
    for document in scanned.order_by("opening").iterator(chunk_size=20):
        documents[document.opening_id] = document.pk
        readings[document.opening_id] = corrections.over(document)
    if not documents:
        QueuedCell.objects.filter(book=book).delete()
        return
    records = book.records.filter(opening__in=documents, duplicate=False).defer("words").order_by("position")

    wanted = {
        (documents[doubt.opening], doubt.address): (doubt, screen_gain)
        for doubt, screen_gain in _on_screens(BookDoubts(readings, list(records), current_gazetteer()))
    }
    corrected = {(documents[opening], at) for opening, reading in readings.items() for at in reading.in_force}
    stored = {(cell.document_id, cell.address): cell for cell in QueuedCell.objects.filter(book=book)}

    changed, displaced = [], []
    for (document_id, address), (doubt, screen_gain) in wanted.items():
        cell = QueuedCell(book=book, document_id=document_id, screen_gain=screen_gain)
        cell.table, cell.row, cell.column = address
        cell.kind, cell.text, cell.word = doubt.kind, doubt.text, doubt.word
        cell.records, cell.gain = doubt.records, doubt.gain
        pieces = doubt.pieces or [Piece(address, readings[doubt.opening].version(address))]
        cell.pieces = msgspec.json.decode(msgspec.json.encode(pieces))
        cell.choices = [word for word, _ in doubt.unsure.runners_up] if doubt.unsure else []
        old = stored.get((document_id, address))
        if old and old.written_in[0].version != pieces[0].version:  # a repair has put another cell there
            displaced.append(stored.pop((document_id, address)).pk)
            old = None
        if old is None or any(getattr(old, field) != getattr(cell, field) for field in WEIGHED):
            changed.append(cell)
    QueuedCell.objects.filter(pk__in=displaced).delete()
    QueuedCell.objects.bulk_create(
        changed,
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["document", "table", "row", "column"],
        update_fields=["book", *WEIGHED],
    )

    def rows(keys: Iterable[Any]) -> Any:
        return QueuedCell.objects.filter(pk__in=[stored[key].pk for key in keys if key in stored])

    done = {key for key, cell in stored.items() if cell.state == State.DONE}
    rows(corrected - done).update(state=State.DONE)
    rows(done - corrected).update(state=State.OPEN, reviewer=None, shown=None)
    rows(stored.keys() - wanted.keys() - corrected).delete()


def _on_screens(doubts: Iterable[Doubt]) -> Iterator[tuple[Doubt, float]]:
    """Each doubt with the gain of its screen. A screen is of one book, so mostly of one hand."""
    by_word = defaultdict(list)
    for doubt in sorted(doubts, key=lambda doubt: -doubt.gain):
        if doubt.kind == QueuedCell.Kind.NAME:  # shown one at a time
            yield doubt, doubt.gain
        else:
            by_word[doubt.kind, doubt.word].append(doubt)
    for alike in by_word.values():
        for start in range(0, len(alike), SCREEN):
            screen = alike[start : start + SCREEN]
            gain = round(sum(doubt.gain for doubt in screen), 3)
            yield from ((doubt, gain) for doubt in screen)
