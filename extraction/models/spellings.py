"""How the places that could not be linked are written."""

from django.db import models
from django.db.models.functions import Lower

from records.models import Book, Parish


class UnlinkedSpelling(models.Model):
    """A spelling and its records in one book, counted on publishing so that listing them is quick."""

    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="unlinked_spellings")
    text = models.CharField(max_length=100)
    records = models.PositiveIntegerField()
    likeliest = models.ForeignKey(
        Parish, null=True, on_delete=models.SET_NULL, related_name="+", db_index=False
    )

    class Meta:
        indexes = [models.Index(Lower("text"), name="unlinked_spelling")]

    def __str__(self) -> str:
        return self.text
