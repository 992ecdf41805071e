"""Which book a move is counted from, where the parishes at both of its ends have entered it."""

from django.db import models

from records.models.books import DIRECTIONS
from records.models.places import Parish


class Precedence(models.Model):
    """How good a source one parish's arrivals or departures of one year are. `analysis` keeps it current.

    The moves of a route and year are counted from the end with the higher rank. Departures have odd
    ranks and arrivals even ones, so there is no tie. A year without usable records has no row.
    """

    pk = models.CompositePrimaryKey("parish", "year", "direction")
    parish = models.ForeignKey(Parish, on_delete=models.CASCADE, related_name="+", db_index=False)
    year = models.SmallIntegerField()
    direction = models.CharField(max_length=3, choices=DIRECTIONS)
    rank = models.SmallIntegerField()
    rank_within = models.IntegerField()  # for moves from the parish to itself
    whole = models.BooleanField()  # read in full, so that it can be compared with the other end

    def __str__(self) -> str:
        return f"{self.parish_id}, {self.year}, {self.direction}"
