"""What waits for reviewers. Their work itself is kept as `records.models.Correction`."""

from typing import NamedTuple

import msgspec
from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from records.models import Book, Document
from records.store.corrections import CellAddress

LONGEST_WORD = 100


class Piece(NamedTuple):
    address: CellAddress
    version: int = 0  # as `Corrected.version` had it
    lines: tuple[str, ...] = ()  # of a name, as read


class QueuedCell(models.Model):
    """A place, a year or a name on a published scan, with what checking it is likely to mend."""

    class Kind(models.TextChoices):
        PLACE = "place", _("Place")
        YEAR = "year", _("Year")
        BIRTH_PLACE = "birth_place", _("Birthplace")
        NAME = "name", _("Name")

    class State(models.TextChoices):
        OPEN = "open"
        ODD = "odd"  # not the word that it was read as, and waiting to be typed
        ILLEGIBLE = "illegible"
        DONE = "done"  # a correction stands

    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="+", db_index=False)
    document = models.ForeignKey(Document, on_delete=models.CASCADE, related_name="+", db_index=False)
    table = models.PositiveSmallIntegerField()
    row = models.PositiveSmallIntegerField()
    column = models.PositiveSmallIntegerField()

    kind = models.CharField(max_length=11, choices=Kind)
    text = models.TextField()  # what confirming would make of the cell
    word = models.TextField()  # the same for the cells of one screen
    records = models.PositiveIntegerField()  # that take their value from this cell
    gain = models.FloatField()  # records, times the chance that the value is wrong
    screen_gain = models.FloatField()  # of the whole screen that this cell would be on
    # Each cell that the text is written in, as a `Piece`. A name may take several.
    pieces = models.JSONField(default=list)
    choices = models.JSONField(default=list)  # for a name: the runners-up of its least sure `word`

    state = models.CharField(max_length=9, choices=State, default=State.OPEN)
    # Who has it on screen, or who gave it its state.
    reviewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+", db_index=False
    )
    shown = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        permissions = [("review_cells", "Can check and correct cells")]
        constraints = [
            models.UniqueConstraint(fields=["document", "table", "row", "column"], name="queued_once")
        ]
        indexes = [
            models.Index(fields=["state", "-screen_gain", "id"], name="queued_next"),
            models.Index(fields=["book", "word"], name="queued_word"),
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def address(self) -> CellAddress:
        return self.table, self.row, self.column

    @property
    def written_in(self) -> list[Piece]:
        return msgspec.convert(self.pieces, list[Piece]) or [Piece(self.address)]


class CheckedOpening(models.Model):
    """A reviewer has compared this reading with the page: what still disagrees is the clerk's own."""

    document = models.OneToOneField(Document, on_delete=models.CASCADE, related_name="checked")
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.document}, checked by {self.reviewer}"
