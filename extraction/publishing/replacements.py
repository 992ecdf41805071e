"""Giving an opening another scan of its page, once that has been read.

The new scan waits in a removed opening, a version of the first. The two then exchange their scans and
cells, so the opening keeps its id, and the same exchange takes the replacement back.
"""

from collections.abc import Iterator

from django.db.models import Q

from extraction.jobs import states
from extraction.models import Job
from extraction.publishing.sharing import ANCHORED
from records.domain.cells import OpeningCells
from records.domain.repairs.filmings import Refilmed
from records.domain.same_people import same_people
from records.models import Correction, Document, Opening, Run
from records.store.anchoring import witnesses_of
from records.store.carrying import as_refilmed, carried
from records.store.corrections import Corrections

State = Correction.State
OF_THE_SCAN = ("image", "scan", "frame", "sha256", "width", "height", "orientation")


def take_replacements(run: Run) -> dict[int, Refilmed | None]:
    """Those that a working run has cells for. Gives, by opening, how the old cells lie on the new.

    That is None where the new scan is not known to show the same people.
    """
    waiting = run.documents.exclude(opening__version_of=None).select_related("opening")
    return dict(map(_exchange, waiting)) if run.state == Run.State.WORKING else {}


def _exchange(document: Document) -> tuple[int, Refilmed | None]:
    version, cells = document.opening, document.cells()
    # Waits for corrections under way.
    opening = (
        Opening.with_removed.select_for_update(no_key=True).order_by().get(pk=version.version_of_id or 0)
    )
    refilmed, moved = None, []
    if published := opening.published_document():
        corrected = Corrections([opening.pk]).over(published)
        if any(same_people(old.tables, cells.tables) for old in (corrected.read, corrected.cells)):
            refilmed = as_refilmed(corrected.read, cells)
            moved = list(_carried(opening, corrected.read, cells))

    for model in (Document, Correction):
        own, other = (
            list(model.objects.filter(opening=one).values_list("pk", flat=True)) for one in (opening, version)
        )
        model.objects.filter(pk__in=own).update(opening=version)
        model.objects.filter(pk__in=other).update(opening=opening)
    for correction in moved:
        correction.scan, correction.witnesses = version.sha256, witnesses_of(correction, cells)
        correction.save(update_fields=[*ANCHORED, "opening", "scan", "witnesses"])
    old, new = Opening.with_removed.filter(pk=opening.pk), Opening.with_removed.filter(pk=version.pk)
    scans = old.values(*OF_THE_SCAN).get(), new.values(*OF_THE_SCAN).get()
    new.update(**scans[0])
    old.update(**scans[1])

    states.mark_retried(Job.objects.filter(Q(opening=opening) | Q(opening__version_of=opening)))
    # Other filmings take this one's corrections from its published cells.
    if run := opening.book.published_run:
        run.documents.remove(*run.documents.filter(opening=opening).only("pk"))
        run.documents.add(document)
    return opening.pk, refilmed


def _carried(opening: Opening, source: OpeningCells, target: OpeningCells) -> Iterator[Correction]:
    """The corrections that stand or may come to stand, and whose place the new cells have."""
    standing = list(
        carried(list(opening.corrections.filter(state=State.STANDING, fits=True)), source, target, [])
    )
    yield from standing
    for waiting in opening.corrections.filter(state__in=[State.SUGGESTED, State.REPLACED]):
        yield from carried([waiting], source, target, standing)
