"""Keeping the corrections of an opening that was filmed twice in force, as its pairs come and go."""

from collections.abc import Collection, Iterable

from extraction.jobs.runs import refresh
from records.domain.repairs.repair import Kind
from records.models import Correction, Opening
from records.store.anchoring import witnesses_of
from records.store.corrections import corrected_cells, other_filmings

State = Correction.State
ANCHORED = ("box", "orientation", "table", "row", "column", "read_text", "text", "detail")


def pairs_changed(pairs: Iterable[Iterable[int]]) -> None:
    """These pairs of openings began or ended. Each opening gains or loses the other's corrections."""
    directed = [both for one, other in pairs for both in ((one, other), (other, one))]
    standing = Correction.objects.filter(opening__in={one for one, _ in directed}, state=State.STANDING)
    corrected = set(standing.values_list("opening", flat=True))
    affected = Opening.objects.filter(pk__in={other for one, other in directed if one in corrected})
    refresh(affected.values_list("book", flat=True))


def hand_over(own: Collection[int]) -> None:
    """Before these openings are removed or deleted: their corrections pass to their other filmings."""
    others = {other for of_opening in other_filmings(own).values() for other in of_opening}
    for opening in Opening.objects.filter(pk__in=others).exclude(pk__in=own).order_by("pk"):
        corrected = corrected_cells(opening)
        if corrected is None:
            continue
        replaced = {
            shared.pk: corrected.standing.get(address) for address, shared in corrected.shared.items()
        }
        texts_in_force = {found.correction.pk for found in corrected.retypings}
        for shared in corrected.fitting:
            if shared.kind == Kind.TEXT and shared.pk not in texts_in_force:
                continue
            older = replaced.get(shared.pk)
            older = older if older and older.kind == shared.kind == Kind.TEXT else None
            moved = Correction.objects.filter(pk=shared.pk, opening__in=own).update(
                **{name: getattr(shared, name) for name in ANCHORED},
                opening=opening,
                scan=opening.sha256,
                witnesses=witnesses_of(shared, corrected.read),
                replaces=older,
            )
            if moved and older:
                Correction.objects.filter(pk=older.pk).update(state=State.REPLACED)
