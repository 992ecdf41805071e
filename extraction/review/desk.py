"""One reviewer at work: what comes next, what they decide, and taking the last step back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from django.contrib.auth.models import User
from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from extraction.review import correcting
from extraction.review.access import within_sight
from extraction.review.models import CheckedOpening, QueuedCell
from extraction.review.names import name_in_pieces
from extraction.review.queueing import SCREEN
from records.models import Correction, PageCheck

Kind = QueuedCell.Kind
State = QueuedCell.State

HOLD = timedelta(minutes=5)  # other reviewers are not shown a cell that is on somebody's screen
REMEMBERED_SKIPS = 600
SKIPPED, LAST_STEP = "review.skipped", "review.last_step"


@dataclass
class Outcome:
    corrections: list[Correction] = field(default_factory=list)
    marked: int = 0
    refusals: list[str] = field(default_factory=list)
    conflicts: dict[int, correcting.ConflictError] = field(default_factory=dict)  # by the cell's id


class Desk:
    def __init__(self, reviewer: User, session: SessionBase, *, book: str = "", kind: str = "") -> None:
        self.reviewer = reviewer
        self.session = session
        self.book = book
        self.kind = kind

    def waiting(self, state: State, *, names: bool = False) -> QuerySet[QueuedCell]:
        """Names have a screen of their own, so it is either those or all the rest."""
        return self._narrowed(self._cells(), state, names)

    def out_of_sight(self, *, names: bool = False) -> bool:
        """Whether there are cells waiting, on scans that this reviewer may not see."""
        waiting = self._narrowed(QueuedCell.objects.all(), State.OPEN, names)
        return waiting.exists() and not self.waiting(State.OPEN, names=names).exists()

    def next_name(self) -> QueuedCell | None:
        return next(iter(self._take(self._free(State.OPEN, names=True)[:1])), None)

    def cell(self, pk: int) -> QueuedCell | None:
        return self._cells().select_related("book", "document__opening").filter(pk=pk).first()

    def next_screen(self, word: str = "") -> list[QueuedCell]:
        free = self._free(State.OPEN)
        first = (word and free.filter(word=word).first()) or free.first()
        if not first:
            return []
        alike = free.filter(book=first.book_id, kind=first.kind, word=first.word).order_by("-gain", "id")
        return self._take(alike[:SCREEN])

    def next_to_type(self) -> QueuedCell | None:
        return next(iter(self._take(self._free(State.ODD).order_by("-gain", "id")[:1])), None)

    def disagreeing_pages(self) -> QuerySet[PageCheck]:
        checked = CheckedOpening.objects.filter(document__runs=F("document__opening__book__published_run"))
        checks = PageCheck.objects.filter(disagreement__gt=0).exclude(opening__scan="")
        if self.book:
            checks = checks.filter(opening__book__slug=self.book)
        checks = within_sight(checks.exclude(opening__in=checked.values("document__opening")), self.reviewer)
        return checks.select_related("opening__book").order_by("-disagreement", "id")

    def decide(
        self, texts: Mapping[int, str], marks: Mapping[int, State], versions: Mapping[int, int] = {}
    ) -> Outcome:
        """Give some cells their text, and others a mark. A cell that is refused holds up no other.

        `versions` are of cells whose correction by somebody else the reviewer has seen, and replaces.
        """
        outcome = Outcome()
        cells = self._cells().select_related("document__opening").in_bulk([*texts, *marks])
        before = {}
        for pk, cell in cells.items():
            row = QueuedCell.objects.filter(pk=pk)
            if pk in marks:
                # Somebody else's correction, made meanwhile, is worth more than a mark.
                if row.exclude(state=State.DONE).update(state=marks[pk], reviewer=self.reviewer, shown=None):
                    outcome.marked += 1
                    before[pk] = cell.state
                continue
            try:
                made = self._correct(cell, texts[pk], versions.get(pk))
            except correcting.ConflictError as conflict:
                outcome.refusals.append(str(conflict))
                outcome.conflicts[pk] = conflict
            except correcting.CorrectionError as error:
                outcome.refusals.append(str(error))
                continue
            else:
                outcome.corrections += made
                before[pk] = cell.state
            row.update(state=State.DONE, reviewer=self.reviewer, shown=None)
        if len(cells) < len(texts) + len(marks):
            outcome.refusals.append(_("The book has been read again, so some cells were left as they are."))
        if before:
            made_ids = [correction.pk for correction in outcome.corrections]
            self.session[LAST_STEP] = {"corrections": made_ids, "cells": list(before.items())}
        return outcome

    def skip(self, cells: Sequence[int]) -> None:
        self.session[SKIPPED] = [*self.session.get(SKIPPED, []), *cells][-REMEMBERED_SKIPS:]
        QueuedCell.objects.filter(pk__in=cells, reviewer=self.reviewer).update(shown=None)

    def forget_skips(self) -> None:
        self.session.pop(SKIPPED, None)

    @property
    def can_step_back(self) -> bool:
        return LAST_STEP in self.session

    def step_back(self) -> tuple[QueuedCell | None, list[str]]:
        """Undoes the last screen. Returns one of its cells as it now is, and what could not be undone."""
        step = self.session.pop(LAST_STEP, {"corrections": [], "cells": []})
        refusals = []
        for correction in Correction.objects.filter(pk__in=step["corrections"]):
            try:
                correcting.undo(correction, author=self.reviewer)
            except correcting.CorrectionError as error:
                refusals.append(str(error))
        states = dict(step["cells"])
        for pk, state in states.items():
            QueuedCell.objects.filter(pk=pk, reviewer=self.reviewer).update(state=state)
        return QueuedCell.objects.filter(pk__in=states).first(), refusals

    @transaction.atomic
    def _correct(self, cell: QueuedCell, text: str, version: int | None) -> list[Correction]:
        pieces = cell.written_in
        texts = name_in_pieces(text, [piece.lines for piece in pieces]) if cell.kind == Kind.NAME else [text]
        return [
            correcting.correct(
                cell.document, piece.address, own, author=self.reviewer, version=version or piece.version
            )
            for piece, own in zip(pieces, texts, strict=True)
        ]

    def _narrowed(self, cells: QuerySet[QueuedCell], state: State, names: bool) -> QuerySet[QueuedCell]:
        cells = cells.filter(Q(kind=Kind.NAME) if names else ~Q(kind=Kind.NAME), state=state)
        if self.book:
            cells = cells.filter(book__slug=self.book)
        if self.kind and not names:
            cells = cells.filter(kind=self.kind)
        return cells.order_by("-screen_gain", "id")

    def _cells(self) -> QuerySet[QueuedCell]:
        return within_sight(QueuedCell.objects.all(), self.reviewer, "document__opening")

    def _free(self, state: State, *, names: bool = False) -> QuerySet[QueuedCell]:
        not_held = Q(shown=None) | Q(shown__lt=timezone.now() - HOLD) | Q(reviewer=self.reviewer)
        return self.waiting(state, names=names).filter(not_held).exclude(pk__in=self.session.get(SKIPPED, []))

    def _take(self, cells: QuerySet[QueuedCell]) -> list[QueuedCell]:
        taken = list(cells.select_related("book", "document__opening").defer("document__content"))
        held = QueuedCell.objects.filter(pk__in=[cell.pk for cell in taken])
        held.update(reviewer=self.reviewer, shown=timezone.now())
        return taken
