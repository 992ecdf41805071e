"""Making, suggesting and undoing corrections. Each change has the book interpreted again."""

import unicodedata

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from extraction.jobs.runs import refresh
from records.domain.cells import bounds
from records.models import Correction, Document, Opening
from records.models.corrections import MAX_TEXT_LENGTH
from records.store.corrections import CellAddress, addressed, apply, locate, other_filmings

State = Correction.State


class CorrectionError(Exception):
    """A change was refused. The message says why."""


class ConflictError(CorrectionError):
    """The cell is no longer as the reviewer saw it. `standing` is what somebody else made of it."""

    def __init__(self, message: str, standing: Correction | None = None) -> None:
        super().__init__(message)
        self.standing = standing


@transaction.atomic
def correct(document: Document, address: CellAddress, text: str, *, author: User, version: int) -> Correction:
    """Give the text of a cell of the `document` that the reviewer saw. The text as read confirms it.

    `version` is `Corrected.version(address)` as the reviewer saw it.
    """
    return _let_stand(_draft(document, address, text), author, version)


def suggest(
    document: Document, address: CellAddress, text: str, *, visitor: str = "", comment: str = ""
) -> Correction:
    """Store a visitor's text, which changes nothing until a reviewer accepts it."""
    suggestion = _draft(document, address, text)
    suggestion.state = State.SUGGESTED
    suggestion.visitor = " ".join(_clean(visitor).split())[:100]
    suggestion.comment = _clean(comment)
    suggestion.save()
    return suggestion


@transaction.atomic
def accept(suggestion: Correction, *, author: User, version: int) -> Correction:
    return _let_stand(_locked(suggestion, State.SUGGESTED), author, version)


@transaction.atomic
def reject(suggestion: Correction, *, author: User) -> None:
    _close(_locked(suggestion, State.SUGGESTED), State.REJECTED, author)


@transaction.atomic
def undo(correction: Correction, *, author: User) -> None:
    """Take back a standing correction. The one that it replaced stands again."""
    correction = _locked(correction, State.STANDING)
    _close(correction, State.UNDONE, author)
    Correction.objects.filter(pk=correction.replaces_id or 0).update(state=State.STANDING)
    _refresh(correction.opening)


def _draft(document: Document, address: CellAddress, text: str) -> Correction:
    cells = document.cells()
    cell = dict(addressed(cells)).get(address)
    if cell is None:
        raise CorrectionError("The opening has no such cell.")
    table, row, column = address
    return Correction(
        opening_id=document.opening_id,
        box=bounds(cell.outline) if cell.outline else None,
        orientation=cells.orientation,
        table=table,
        row=row,
        column=column,
        read_text=cell.text,
        text=_clean(text),
    )


def _let_stand(correction: Correction, author: User, version: int) -> Correction:
    opening = _lock(correction.opening_id)
    published = opening.published_document()
    cells = published.cells() if published else None
    if cells is None or (address := locate(correction, cells)) is None:
        raise ConflictError("The opening has been read again, and no longer has this cell.")
    corrected = apply(cells, opening.corrections.filter(state=State.STANDING))
    standing = corrected.standing.get(address)
    if corrected.version(address) != version:
        if standing is None:
            raise ConflictError("The correction that you saw has been undone meanwhile.")
        raise ConflictError(f"{standing.author} has meanwhile made this cell “{standing.text}”.", standing)
    if standing is not None:
        standing.state = State.REPLACED
        standing.save(update_fields=["state"])
    correction.state, correction.author, correction.replaces = State.STANDING, author, standing
    correction.save()
    _refresh(opening)
    return correction


def _refresh(opening: Opening) -> None:
    """Queue interpreting for every book with a filming of the opening, since they share corrections."""
    others = Opening.objects.filter(pk__in=other_filmings([opening.pk]).get(opening.pk, []))
    refresh([opening.book_id, *others.values_list("book", flat=True)])


def _lock(opening_id: int) -> Opening:
    """Lock an opening, so that changes to its cells are made one at a time."""
    return Opening.objects.select_for_update(no_key=True).order_by().get(pk=opening_id)


def _locked(correction: Correction, expected: State) -> Correction:
    _lock(correction.opening_id)
    correction.refresh_from_db()
    if correction.state != expected:
        raise ConflictError(f"This correction is no longer {expected}: it is {correction.state}.")
    return correction


def _close(correction: Correction, state: State, author: User) -> None:
    correction.state, correction.closed_by, correction.closed = state, author, timezone.now()
    correction.save(update_fields=["state", "closed_by", "closed"])


def _clean(text: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise CorrectionError(f"The text is longer than {MAX_TEXT_LENGTH} characters.")
    if "\0" in text:
        raise CorrectionError("The text has a null character.")
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    return "\n".join(filter(None, lines))
