"""The vocabulary over which a query word is expanded into its misreadings."""

from django.db import models
from django.db.models.functions import Reverse


class Word(models.Model):
    """A distinct word of the records, in folded spelling. One that no record holds any more is harmless."""

    pk = models.CompositePrimaryKey("shape", "text")
    shape = models.TextField(db_collation="C")  # letters that look alike in handwriting are one here
    text = models.TextField(db_collation="C")
    # For the embargo: the lowest of the records that have held it, so that a closed word widens no search.
    latest_year = models.PositiveSmallIntegerField(null=True)

    class Meta:
        indexes = [models.Index(Reverse("text"), name="word_backwards")]

    def __str__(self) -> str:
        return self.text
