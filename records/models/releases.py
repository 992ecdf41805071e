"""Dated releases of the whole collection."""

from django.db import models


class Release(models.Model):
    """A dated release. Its row is written after its files, so one that is listed is whole."""

    version = models.SlugField(primary_key=True)  # the date, and a number if it is not that day's first
    created = models.DateTimeField(auto_now_add=True)
    record_count = models.PositiveIntegerField("records")
    last_public_year = models.PositiveSmallIntegerField()
    citation = models.TextField()
    files = models.JSONField()  # by name: `stored` (its name in the storage), `bytes` and `sha256`
    withdrawn = models.TextField(blank=True)  # why it is no longer offered

    class Meta:
        ordering = ["-created"]

    def __str__(self) -> str:
        return self.version
