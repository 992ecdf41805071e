"""The moves of every book's published run."""

from django.db import models

from records.models.books import DIRECTIONS, Book, Opening
from records.models.places import Parish


class Record(models.Model):
    """One entry of a book. Its id is public, and stays with its position on the scan."""

    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="records")
    opening = models.ForeignKey(Opening, on_delete=models.CASCADE, related_name="records")
    parish = models.ForeignKey(Parish, null=True, on_delete=models.PROTECT, related_name="records")
    position = models.PositiveIntegerField()  # in the book's order
    side = models.CharField(max_length=5, blank=True)
    table = models.PositiveSmallIntegerField()
    row = models.PositiveSmallIntegerField()
    boxes = models.JSONField(default=list)

    number = models.PositiveIntegerField(null=True)
    year = models.PositiveSmallIntegerField(null=True)
    month = models.PositiveSmallIntegerField(null=True)
    day = models.PositiveSmallIntegerField(null=True)
    # For the embargo: the year, or else the last one that it can be; null where nothing bounds it.
    latest_year = models.PositiveSmallIntegerField(null=True)
    direction = models.CharField(max_length=3, blank=True, choices=DIRECTIONS)

    name_text = models.TextField(blank=True)
    name_plain = models.TextField(blank=True)
    title = models.TextField(blank=True)
    given_names = models.TextField(blank=True)
    patronymic = models.TextField(blank=True)
    surname = models.TextField(blank=True)
    sex = models.CharField(max_length=6, blank=True)
    males = models.PositiveSmallIntegerField(null=True)
    females = models.PositiveSmallIntegerField(null=True)
    persons = models.PositiveSmallIntegerField(default=1)

    place_text = models.TextField(blank=True)
    place = models.ForeignKey(Parish, null=True, on_delete=models.PROTECT, related_name="mentions")
    place_confidence = models.FloatField(null=True)
    place_undecided = models.BooleanField(default=False)
    place_candidates = models.JSONField(default=list)

    birth_year = models.PositiveSmallIntegerField(null=True)
    birth_month = models.PositiveSmallIntegerField(null=True)
    birth_day = models.PositiveSmallIntegerField(null=True)
    birth_place_text = models.TextField(blank=True)
    birth_place = models.ForeignKey(Parish, null=True, on_delete=models.PROTECT, related_name="+")
    village = models.TextField(blank=True)
    marital_status = models.TextField(blank=True)
    communion_page = models.TextField(blank=True)
    notes = models.TextField(blank=True)

    household = models.BigIntegerField(null=True)  # the id of the household's first record
    unused_certificate = models.BooleanField(default=False)
    duplicate = models.BooleanField(default=False)  # its opening was filmed twice, and the other is counted

    written = models.JSONField(default=dict)
    cells = models.JSONField(default=dict)
    inferred = models.JSONField(default=dict)
    doubtful = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.name_text or f"Record {self.pk}"


class RetiredRecord(models.Model):
    """An id whose row a later run no longer finds. It leads to the nearest record, or to its opening."""

    id = models.BigIntegerField(primary_key=True)
    opening = models.ForeignKey(Opening, on_delete=models.CASCADE, related_name="retired_records")
    table = models.PositiveSmallIntegerField()
    row = models.PositiveSmallIntegerField()
    boxes = models.JSONField(default=list)
    successor = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return f"Retired record {self.pk}"
