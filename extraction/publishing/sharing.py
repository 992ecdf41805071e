"""Keeping the corrections of an opening that was filmed twice in force, as its pairs come and go."""

from collections.abc import Iterable

from extraction.jobs.runs import refresh
from records.domain.cells import bounds
from records.models import Book, Correction, Opening
from records.store.corrections import addressed, corrected_cells, other_filmings

State = Correction.State


def pairs_changed(pairs: Iterable[Iterable[int]]) -> None:
    """These pairs of openings began or ended. Each opening gains or loses the other's corrections."""
    directed = [both for one, other in pairs for both in ((one, other), (other, one))]
    standing = Correction.objects.filter(opening__in={one for one, _ in directed}, state=State.STANDING)
    corrected = set(standing.values_list("opening", flat=True))
    affected = Opening.objects.filter(pk__in={other for one, other in directed if one in corrected})
    refresh(affected.values_list("book", flat=True))


def hand_over(book: Book) -> None:
    """Before a book is deleted: its corrections pass to the other filmings of its openings."""
    own = list(book.openings.values_list("pk", flat=True))
    others = {other for of_opening in other_filmings(own).values() for other in of_opening}
    for opening in Opening.objects.filter(pk__in=others).exclude(book=book).order_by("pk"):
        document, corrected = opening.published_document(), corrected_cells(opening)
        if not (document and corrected):
            continue
        cells = dict(addressed(document.cells()))
        for address, shared in corrected.shared.items():
            cell, older = cells[address], corrected.standing.get(address)
            moved = Correction.objects.filter(pk=shared.pk, opening__in=own).update(
                opening=opening,
                box=bounds(cell.outline) if cell.outline else None,
                table=address[0],
                row=address[1],
                column=address[2],
                read_text=cell.text,
                text=shared.text,
                replaces=older,
            )
            if moved and older:
                Correction.objects.filter(pk=older.pk).update(state=State.REPLACED)
