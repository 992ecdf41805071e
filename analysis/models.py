"""Summaries of the records, which `analysis.summaries.store` keeps current; parishes' areas and people."""

from django.contrib.gis.db import models

from records.models import Book, Parish


class BookSummary(models.Model):
    """What one book holds. A parish's figures are the sum of its few books."""

    book = models.OneToOneField(Book, primary_key=True, on_delete=models.CASCADE, related_name="summary")
    parish = models.ForeignKey(Parish, null=True, on_delete=models.PROTECT, related_name="+")
    counts = models.BinaryField()
    coverage = models.JSONField(default=dict)  # direction: year: state and share

    def __str__(self) -> str:
        return f"Summary of book {self.book_id}"


class BookMoves(models.Model):
    """A book's moves to and from one place, as last added to the tallies.

    They are kept so that they can be taken out again, or counted anew when that place's books are read.
    """

    pk = models.CompositePrimaryKey("book", "place")
    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="+", db_index=False)
    place = models.TextField(db_index=True)  # empty for those with none
    first_year = models.SmallIntegerField()
    last_year = models.SmallIntegerField()
    moves = models.BinaryField()

    def __str__(self) -> str:
        return f"Moves of book {self.book_id} and {self.place}"


class ParishCoverage(models.Model):
    """A parish's years, as `analysis.coverage.parishes` works them out from its books."""

    parish = models.OneToOneField(Parish, primary_key=True, on_delete=models.CASCADE, related_name="+")
    first_year = models.SmallIntegerField()
    years = models.BinaryField()

    def __str__(self) -> str:
        return f"Coverage of {self.parish_id}"


class Tally(models.Model):
    """One count for a province, the country or a parish, over all books."""

    pk = models.CompositePrimaryKey("area", "topic", "series", "year", "key", "latest_year")
    area = models.TextField()
    topic = models.TextField()
    series = models.TextField()
    key = models.TextField()
    year = models.SmallIntegerField()
    latest_year = models.SmallIntegerField()  # for the embargo, as on a record
    records = models.IntegerField()
    persons = models.IntegerField()
    males = models.IntegerField()
    females = models.IntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["-persons"], condition=models.Q(topic="corridor"), name="tally_corridor"),
            models.Index(fields=["year"], condition=models.Q(topic="route"), name="tally_route_year"),
        ]

    def __str__(self) -> str:
        return f"{self.area}, {self.topic}, {self.series}, {self.key}, {self.year}"


class ParishArea(models.Model):
    parish = models.OneToOneField(Parish, primary_key=True, on_delete=models.CASCADE, related_name="area")
    shape = models.MultiPolygonField()
    source = models.CharField(max_length=300, blank=True)  # empty: approximate, drawn around the point
    outline = models.JSONField(default=list)  # simplified rings in the maps' projection

    def __str__(self) -> str:
        return f"Area of {self.parish_id}"


class Population(models.Model):
    """The inhabitants of a parish's municipality in one year."""

    parish = models.ForeignKey(Parish, on_delete=models.CASCADE, related_name="+", db_index=False)
    year = models.SmallIntegerField()
    persons = models.PositiveIntegerField()
    males = models.PositiveIntegerField(null=True)
    females = models.PositiveIntegerField(null=True)
    source = models.CharField(max_length=300)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["parish", "year"], name="population_once")]

    def __str__(self) -> str:
        return f"Population of {self.parish_id} in {self.year}"
