"""The moves of every book's published run."""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models.functions import Coalesce

from records.models.books import DIRECTIONS, Book, Opening
from records.models.places import Parish

# Sorts records of unknown year last, without nulls in a cursor.
YEAR_ORDER = Coalesce("year", 9999, output_field=models.IntegerField())

# The search index also holds each id's stretch, so that a common name can be looked up a stretch at a time.
STRETCH_BITS = 18
STRETCH = models.Func(
    "id",
    template=f"(ARRAY[%(expressions)s >> {STRETCH_BITS}])",
    output_field=ArrayField(models.BigIntegerField()),
)


class Record(models.Model):
    """One entry of a book. Its id is public, and stays with its position on the scan."""

    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="records")
    opening = models.ForeignKey(Opening, on_delete=models.CASCADE, related_name="records")
    parish = models.ForeignKey(
        Parish, null=True, on_delete=models.PROTECT, related_name="records", db_index=False
    )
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
    place = models.ForeignKey(
        Parish, null=True, on_delete=models.PROTECT, related_name="mentions", db_index=False
    )
    place_confidence = models.FloatField(null=True)
    place_undecided = models.BooleanField(default=False)
    place_candidates = models.JSONField(default=list)

    birth_year = models.PositiveSmallIntegerField(null=True)
    birth_month = models.PositiveSmallIntegerField(null=True)
    birth_day = models.PositiveSmallIntegerField(null=True)
    birth_place_text = models.TextField(blank=True)
    birth_place = models.ForeignKey(
        Parish, null=True, on_delete=models.PROTECT, related_name="+", db_index=False
    )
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

    # Filled by records.derived.
    words = SearchVectorField(default="", editable=False)
    age = models.PositiveSmallIntegerField(null=True, editable=False)
    distance_km = models.FloatField(null=True, editable=False)

    class Meta:
        # Lists are paged by id, so each index that serves a filter ends in it.
        indexes = [
            models.Index(fields=["parish", "id"], name="record_parish"),
            models.Index(fields=["place", "id"], name="record_place"),
            models.Index(fields=["year", "id"], name="record_year"),
            models.Index(YEAR_ORDER, "id", name="record_year_order"),
            models.Index("parish", YEAR_ORDER, "id", name="record_parish_year_order"),
            models.Index(
                fields=["birth_year", "birth_month", "birth_day"],
                name="record_birth",
                condition=models.Q(birth_year__isnull=False),
            ),
            models.Index(
                fields=["birth_place", "id"],
                name="record_birth_place",
                condition=models.Q(birth_place__isnull=False),
            ),
            models.Index(
                fields=["household"], name="record_household", condition=models.Q(household__isnull=False)
            ),
            # A pending list would be read in full by every search.
            GinIndex(STRETCH, "words", name="record_words", fastupdate=False),
        ]

    def __str__(self) -> str:
        return self.name_text or f"Record {self.pk}"


class RetiredRecord(models.Model):
    """An id whose row a later run no longer finds. It leads to the nearest record, or to its opening."""

    id = models.BigIntegerField(primary_key=True)
    opening = models.ForeignKey(Opening, on_delete=models.CASCADE, related_name="retired_records")
    table = models.PositiveSmallIntegerField()
    row = models.PositiveSmallIntegerField()
    boxes = models.JSONField(default=list)
    name_text = models.TextField(blank=True)  # so that the id comes back only to the same person
    successor = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return f"Retired record {self.pk}"
