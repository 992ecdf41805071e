"""The same move, seen in the books of both parishes."""

from django.db import models

from records.models.books import Book
from records.models.records import Record


class Link(models.Model):
    """A departure and the arrival that is probably the same move. A record has at most one.

    Nothing cascades: a link outlives its records until its book is relinked, in the same
    transaction, which is how the book at the other end learns that it lost one.
    """

    departure = models.OneToOneField(
        Record, models.DO_NOTHING, db_constraint=False, primary_key=True, related_name="arrival_link"
    )
    arrival = models.OneToOneField(
        Record, models.DO_NOTHING, db_constraint=False, related_name="departure_link"
    )
    departure_book = models.ForeignKey(Book, models.DO_NOTHING, db_constraint=False, related_name="+")
    arrival_book = models.ForeignKey(Book, models.DO_NOTHING, db_constraint=False, related_name="+")
    score = models.FloatField()  # 0 to 1: how well the two agree, not a probability

    def __str__(self) -> str:
        return f"Departure {self.departure_id}, arrival {self.arrival_id}"
