"""What people have corrected. It outranks every model, and outlives reprocessing."""

import msgspec
from django.conf import settings
from django.db import models

from records.domain.frames import unpacked
from records.domain.repairs.repair import Kind, Repair
from records.models.books import Opening

MAX_TEXT_LENGTH = 500


class Correction(models.Model):
    """A person's text for one cell, or their repair of entries or columns, anchored to the scan."""

    class State(models.TextChoices):
        SUGGESTED = "suggested"  # by a visitor, and waiting for a reviewer
        REJECTED = "rejected"
        STANDING = "standing"
        REPLACED = "replaced"  # by a later correction of the same cell
        UNDONE = "undone"

    opening = models.ForeignKey(Opening, on_delete=models.CASCADE, related_name="corrections")
    kind = models.CharField(
        max_length=7,
        choices=[(kind.value, kind.value) for kind in Kind],
        default=Kind.TEXT.value,
        db_default=Kind.TEXT.value,
    )
    detail = models.JSONField(null=True, editable=False)  # of a repair
    box = models.JSONField(null=True)  # null where the source has no geometry: then the address anchors it
    orientation = models.PositiveSmallIntegerField(default=0, db_default=0, editable=False)  # of that box
    table = models.PositiveSmallIntegerField()
    row = models.PositiveSmallIntegerField()
    column = models.PositiveSmallIntegerField()
    read_text = models.TextField(blank=True)  # what the reader made of the cell
    text = models.TextField(blank=True, max_length=MAX_TEXT_LENGTH)  # a line break for each on the page
    # What tells its page from one of other people: the scan's hash, and the names that were read nearest.
    scan = models.CharField(max_length=64, blank=True, db_default="", editable=False)
    witnesses = models.JSONField(null=True, editable=False)

    state = models.CharField(max_length=10, choices=State, default=State.STANDING, db_index=True)
    fits = models.BooleanField(default=True, help_text="The published run still has its cell.")
    replaces = models.ForeignKey("self", null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    step = models.UUIDField(
        null=True, editable=False
    )  # shared by repairs that were made, and are undone, together
    since = models.DateTimeField(null=True, editable=False)  # when it came to stand
    # An account with corrections is deactivated, not deleted, so that every change keeps its author.
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.PROTECT, related_name="corrections"
    )
    visitor = models.CharField(max_length=100, blank=True)  # the name given with a suggestion
    comment = models.TextField(blank=True, max_length=MAX_TEXT_LENGTH)
    created = models.DateTimeField(auto_now_add=True)
    closed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        null=True,
        blank=True,
        on_delete=models.PROTECT,
        related_name="+",
        verbose_name="undone or rejected by",
    )
    closed = models.DateTimeField("undone or rejected", null=True, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return (
            f"“{self.read_text}” → “{self.text}”" if self.kind == Kind.TEXT else f"{self.kind}: {self.text}"
        )

    @property
    def repair(self) -> Repair:
        return msgspec.convert(self.detail or {}, Repair)

    @repair.setter
    def repair(self, repair: Repair) -> None:
        self.detail, self.box = msgspec.to_builtins(repair, enc_hook=unpacked), repair.box

    @property
    def turn(self) -> tuple[float, int]:
        """Its place in the order in which corrections are laid over the cells."""
        return self.since.timestamp() if self.since else 0, self.pk

    @property
    def address(self) -> tuple[int, int, int]:
        """Where the cell was when it was corrected. `records.store.corrections` knows where it is now."""
        return self.table, self.row, self.column

    @property
    def confirms(self) -> bool:
        """The person found the reading right."""
        return self.text.split() == self.read_text.split()
