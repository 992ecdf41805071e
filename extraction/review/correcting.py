"""Making, suggesting and undoing corrections. Each change has the book interpreted again."""

import unicodedata
import uuid
from collections.abc import Callable, Iterable
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django_q.tasks import async_task

from extraction.jobs.runs import refresh
from extraction.jobs.turns import AT_ONCE, fair_turns
from extraction.models import AMEND, READ_REPAIR, Queue
from extraction.review.entries import WrittenPage
from records.domain.cells import OpeningCells, bounds
from records.domain.repairs.repair import Kind
from records.models import Correction, Document, Opening
from records.models.corrections import MAX_TEXT_LENGTH
from records.store.anchoring import witnesses_of
from records.store.corrections import CellAddress, Corrections, other_filmings, place_of

State = Correction.State

THICK_BOOK = 10  # openings: interpreting it takes seconds, so a corrected cell is amended first
GATHERING = timedelta(minutes=2)


class CorrectionError(Exception):
    """A change was refused. The message says why."""


class ConflictError(CorrectionError):
    """The cell is no longer as the reviewer saw it.

    `standing` is what somebody else made of it, and `version` is the one to send in order to replace that.
    """

    def __init__(self, message: str, standing: Correction | None = None, version: int | None = None) -> None:
        super().__init__(message)
        self.standing, self.version = standing, version


@transaction.atomic
def correct(document: Document, address: CellAddress, text: str, *, author: User, version: int) -> Correction:
    """Give the text of a cell of the `document` that the reviewer saw. The text as read confirms it.

    `version` is `Corrected.version(address)` as the reviewer saw it.
    """
    _lock(document.opening_id)
    return _let_text_stand(_draft(document, address, text), author, version)


@transaction.atomic
def repair(draft: Callable[[], list[Correction]], opening: Opening, *, author: User) -> list[Correction]:
    """Let repairs stand, as one step to undo. They are drafted once nobody else can change the opening."""
    _lock(opening.pk)
    made = draft()
    step, turns = uuid.uuid4() if len(made) > 1 else None, fair_turns()
    for correction in made:
        correction.step = step
        _let_stand(correction, author)
        if correction.kind in (Kind.ADD, Kind.COLUMNS) and correction.opening.scan:
            subject = {"book_id": opening.book_id, "opening_id": correction.opening_id}
            turn = AT_ONCE if correction.opening_id == opening.pk else next(turns)
            async_task(READ_REPAIR, **subject, correction_id=correction.pk, cluster=Queue.GPU, turn=turn)
    refresh_filmings(correction.opening_id for correction in made)
    return made


def suggest(
    document: Document, address: CellAddress, text: str, *, visitor: str = "", comment: str = ""
) -> Correction:
    """Store a visitor's text, which changes nothing until a reviewer accepts it."""
    return keep_suggestion(_draft(document, address, text), visitor, comment)


def keep_suggestion(suggestion: Correction, visitor: str, comment: str) -> Correction:
    suggestion.state = State.SUGGESTED
    suggestion.visitor = " ".join(clean_text(visitor).split())[:100]
    suggestion.comment = clean_text(comment)
    suggestion.save()
    return suggestion


@transaction.atomic
def accept(suggestion: Correction, *, author: User, version: int) -> Correction:
    """`version` is that of the cell, or of the whole entry, as the reviewer saw it."""
    suggestion = _locked(suggestion, State.SUGGESTED)
    if suggestion.kind == Kind.TEXT:
        return _let_text_stand(suggestion, author, version)
    document = suggestion.opening.published_document()
    item = WrittenPage(document).item_of(suggestion) if document else None
    if item is None or item.version != version:
        raise ConflictError("The entry has changed meanwhile. Look at it again.")
    suggestion.repair = suggestion.repair.after(item.understood)
    _let_stand(suggestion, author)
    refresh_filmings([suggestion.opening_id])
    return suggestion


@transaction.atomic
def reject(suggestion: Correction, *, author: User) -> None:
    _close(_locked(suggestion, State.SUGGESTED), State.REJECTED, author)


@transaction.atomic
def undo(correction: Correction, *, author: User) -> None:
    """Take back a standing correction, with the others of its step. The one that it replaced stands again."""
    correction = _locked(correction, State.STANDING)
    step = (
        Correction.objects.filter(step=correction.step, state=State.STANDING)
        if correction.step
        else [correction]
    )
    for undone in step:
        _close(undone, State.UNDONE, author)
    Correction.objects.filter(pk=correction.replaces_id or 0).update(state=State.STANDING)
    refresh_filmings(undone.opening_id for undone in step)


def anchored(correction: Correction, document: Document, read: OpeningCells) -> Correction:
    """Tie a draft to its page: the scan, the way up that it was, and the names that were `read` there."""
    correction.opening, correction.scan = document.opening, document.opening.sha256
    correction.orientation = read.orientation
    correction.witnesses = witnesses_of(correction, read)
    return correction


def refresh_filmings(openings: Iterable[int]) -> None:
    """Queue interpreting for every book with a filming of these openings, since they share corrections."""
    own = set(openings)
    refresh(
        Opening.objects.filter(pk__in=own.union(*other_filmings(own).values())).values_list("book", flat=True)
    )


def clean_text(text: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise CorrectionError(f"The text is longer than {MAX_TEXT_LENGTH} characters.")
    if "\0" in text:
        raise CorrectionError("The text has a null character.")
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    return "\n".join(filter(None, lines))


def _draft(document: Document, address: CellAddress, text: str) -> Correction:
    corrected = Corrections([document.opening_id]).over(document)
    if (cell := corrected.as_read(address)) is None:
        raise CorrectionError("The opening has no such cell.")
    table, row, column = address
    box = bounds(cell.outline) if cell.outline else None
    draft = Correction(
        box=box, table=table, row=row, column=column, read_text=cell.text, text=clean_text(text)
    )
    return anchored(draft, document, corrected.read)


def _let_text_stand(correction: Correction, author: User, version: int) -> Correction:
    document = correction.opening.published_document()
    corrected = document and Corrections([document.opening_id]).over(document)
    if not (document and corrected and (address := place_of(correction, document, corrected))):
        raise ConflictError("The opening has been read again, and no longer has this cell.")
    standing, now = corrected.standing.get(address), corrected.version(address)
    if now != version:
        if not corrected.is_same_cell(address, version):
            raise ConflictError("The page has been repaired meanwhile. Check the cell once more.")
        if standing is None:
            raise ConflictError("The correction that you saw has been undone meanwhile.", None, now)
        raise ConflictError(
            f"{standing.author} has meanwhile made this cell “{standing.text}”.", standing, now
        )
    if standing is not None and standing.kind == Kind.TEXT:  # the rest of an edited entry still stands
        correction.replaces, standing.state = standing, State.REPLACED
        standing.save(update_fields=["state"])
    _let_stand(correction, author)
    opening = correction.opening
    if opening.book.openings.count() < THICK_BOOK or other_filmings([opening.pk]):
        refresh_filmings([opening.pk])
    else:
        async_task(AMEND, book_id=opening.book_id, opening_id=opening.pk, address=list(address), turn=AT_ONCE)
        refresh([opening.book_id], wait=GATHERING)
    return correction


def _let_stand(correction: Correction, author: User) -> None:
    correction.state, correction.author, correction.since = State.STANDING, author, timezone.now()
    correction.save()


def _lock(opening_id: int) -> Opening:
    """Lock an opening, so that changes to its cells are made one at a time."""
    return Opening.with_removed.select_for_update(no_key=True).order_by().get(pk=opening_id)


def _locked(correction: Correction, expected: State) -> Correction:
    _lock(correction.opening_id)
    correction.refresh_from_db()
    if correction.state != expected:
        raise ConflictError(f"This correction is no longer {expected}: it is {correction.state}.")
    return correction


def _close(correction: Correction, state: State, author: User) -> None:
    correction.state, correction.closed_by, correction.closed = state, author, timezone.now()
    correction.save(update_fields=["state", "closed_by", "closed"])
