"""How the places that could not be linked are written."""

from django.db import models
from django.db.models.functions import Lower

from records.models import Book, Parish


class UnlinkedSpelling(models.Model):
    """Counted when a book is published, so that listing them never passes over the records."""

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
