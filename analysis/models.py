"""Summaries of the records, which `analysis.summaries.store` keeps current, and parishes' areas."""

from django.contrib.gis.db import models
from django.contrib.postgres.fields import ArrayField

from records.models import Book, Parish


class BookSummary(models.Model):
    """What one book holds. A parish's figures are the sum of its few books."""

    book = models.OneToOneField(Book, primary_key=True, on_delete=models.CASCADE, related_name="summary")
    parish = models.ForeignKey(Parish, null=True, on_delete=models.PROTECT, related_name="+")
    counts = models.BinaryField()
    moves = models.BinaryField()  # as last added to the tallies, so that they can be taken out again
    coverage = models.JSONField(default=dict)  # direction: year: state
    years_read = ArrayField(models.SmallIntegerField(), default=list)

    def __str__(self) -> str:
        return f"Summary of book {self.book_id}"


class Tally(models.Model):
    """One count for a province or the country, over all books."""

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
