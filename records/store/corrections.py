"""An opening's cells as people have corrected them. `extraction.review` makes the corrections."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from django.db.models import QuerySet

from records.domain.cells import OpeningCells
from records.domain.witnesses import RowNames
from records.models import Correction, Document, Duplicate, Opening
from records.models.arrays import among, array_of
from records.models.prepared import Slot, prepared
from records.store.anchoring import HEADINGS, CellAddress, addressed, is_witnessed, locate, witnesses_of
from records.store.carrying import carried
from records.store.replaying import Corrected, apply

__all__ = [
    "HEADINGS",
    "CellAddress",
    "Corrected",
    "Corrections",
    "add_witnesses",
    "addressed",
    "apply",
    "corrected_cells",
    "locate",
    "of_these_people",
    "other_filmings",
    "place_of",
]


def corrected_cells(opening: Opening) -> Corrected | None:
    """The published cells of an opening, as people have corrected them. None before its first run."""
    document = opening.published_document()
    return Corrections([opening.pk]).over(document) if document else None


def other_filmings(openings: Collection[int]) -> dict[int, list[int]]:
    """For each of these openings that was filmed more than once, the others that show its pages."""
    others = defaultdict(list)
    for one, other in _pairs(openings=array_of(openings)):
        others[one].append(other)
        others[other].append(one)
    return {opening: others[opening] for opening in openings if opening in others}


@prepared
def _pairs(*, openings: Slot) -> QuerySet[Duplicate, tuple[int, int]]:
    pairs = Duplicate.objects.filter(among("copy", openings) | among("original", openings))
    return pairs.exclude(verdict=Duplicate.Verdict.DISTINCT).values_list("copy", "original")


@prepared
def _standing(*, openings: Slot) -> QuerySet[Correction]:
    return Correction.objects.filter(among("opening", openings), state=Correction.State.STANDING)


class Corrections:
    """The standing corrections of some openings, with those made on other filmings of them."""

    def __init__(self, openings: Collection[int]) -> None:
        self._filmings = other_filmings(openings)
        self._made: dict[int, list[Correction]] = {}
        every = {*openings}.union(*self._filmings.values())
        for correction in _standing(openings=array_of(every)):
            self._made.setdefault(correction.opening_id, []).append(correction)

    def __bool__(self) -> bool:
        return bool(self._made)

    def over(self, document: Document, cells: OpeningCells | None = None) -> Corrected:
        """`cells` may be another reading of the document's scan."""
        cells, made = cells or document.cells(), self._made.get(document.opening_id, [])
        own = of_these_people(made, document, cells)
        shared: list[Correction] = []
        corrected = [other for other in self._filmings.get(document.opening_id, ()) if other in self._made]
        for other in Opening.objects.filter(pk__in=corrected) if corrected else ():
            if filmed := other.published_document():
                source = filmed.cells()
                shared += carried(of_these_people(self._made[other.pk], filmed, source), source, cells, own)
        found = apply(cells, own, shared)
        return replace(found, misfits=(*found.misfits, *(one for one in made if one not in own)))


def of_these_people(
    corrections: list[Correction], document: Document, cells: OpeningCells
) -> list[Correction]:
    """Without those whose place now holds somebody else. On one scan, a reader finds the same people."""
    if not corrections:
        return []
    same_scan = () if document.imported else ("", document.opening.sha256)
    if all(correction.scan in same_scan for correction in corrections):
        return corrections
    names = RowNames(cells)
    return [one for one in corrections if one.scan in same_scan or is_witnessed(one, cells, names)]


def place_of(text: Correction, document: Document, corrected: Corrected) -> CellAddress | None:
    """The cell that a text would go into if it were to stand now."""
    return locate(text, corrected.cells) if of_these_people([text], document, corrected.read) else None


def add_witnesses(document: Document, corrected: Corrected) -> None:
    """Note the scan and the names beside each correction that was stored without them."""
    for correction in corrected.standing.values():
        if correction.witnesses is None:
            found = witnesses_of(correction, corrected.read)
            Correction.objects.filter(pk=correction.pk).update(witnesses=found, scan=document.opening.sha256)
