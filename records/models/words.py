"""The vocabulary over which a query word is expanded into its misreadings."""

from django.db import models


class Word(models.Model):
    """A distinct word of the names, in folded spelling. One that no record holds any more is harmless."""

    pk = models.CompositePrimaryKey("shape", "text")
    shape = models.TextField(db_collation="C")  # letters that look alike in handwriting are one here
    text = models.TextField(db_collation="C")

    def __str__(self) -> str:
        return self.text
