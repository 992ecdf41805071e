"""How well each book was read."""

from django.db import models

from records.models.books import Book

EVERY_YEAR = 9999  # as the last public year, it lets through even what nothing dates


class Quality(models.Model):
    """A book's counts while the last public year is from `since` to before `until`.

    So a year opens with nothing to count again, and no closed record shows through.
    """

    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="qualities", db_index=False)
    since = models.PositiveSmallIntegerField()
    until = models.PositiveSmallIntegerField(db_index=True)

    copies = models.PositiveIntegerField()  # records that were filmed twice, which the rest leave out
    records = models.PositiveIntegerField()
    with_year = models.PositiveIntegerField()
    with_direction = models.PositiveIntegerField()
    with_place_text = models.PositiveIntegerField()  # linked or not
    with_place = models.PositiveIntegerField()
    usable = models.PositiveIntegerField()
    names_in_doubt = models.PositiveIntegerField()
    openings = models.PositiveIntegerField()  # all, closed or not: counting them in each query is too slow
    openings_with_records = models.PositiveIntegerField()
    pages_checked = models.PositiveIntegerField()  # against the clerk's totals or running numbers
    pages_disagreeing = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["book", "since"], name="quality_once")]

    def __str__(self) -> str:
        return f"Quality of book {self.book_id} from {self.since}"
