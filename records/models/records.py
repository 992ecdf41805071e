"""The moves of every book's published run."""

from typing import TYPE_CHECKING

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models.functions import Coalesce

from records.domain.columns import EntryColumns
from records.models.books import DIRECTIONS, Book, Opening
from records.models.columns import storing
from records.models.places import Parish

if TYPE_CHECKING:  # mypy learns the attributes that `storing` adds
    Typed = EntryColumns
else:
    Typed = object

# Sorts records of unknown year last, without nulls in a cursor.
YEAR_ORDER = Coalesce("year", 9999, output_field=models.IntegerField())

# Ids fall into blocks of 2**18. The search index holds it too, so a common name is read a block at a time.
ID_BLOCK_BITS = 18
ID_BLOCK = models.Func(
    "id",
    template=f"(ARRAY[%(expressions)s >> {ID_BLOCK_BITS}])",
    output_field=ArrayField(models.BigIntegerField()),
)


@storing(
    EntryColumns,
    number=models.PositiveIntegerField(null=True),
    sex=models.CharField(max_length=6, blank=True),
)
class Record(models.Model, Typed):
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

    # For the embargo: the year, or else the last one that it can be; null where nothing bounds it.
    latest_year = models.PositiveSmallIntegerField(null=True)
    direction = models.CharField(max_length=3, blank=True, choices=DIRECTIONS)
    place = models.ForeignKey(
        Parish, null=True, on_delete=models.PROTECT, related_name="mentions", db_index=False
    )
    place_candidates = models.JSONField(default=list)
    name_readings = models.JSONField(default=list, db_default=[])  # see records.domain.readings
    birth_place = models.ForeignKey(
        Parish, null=True, on_delete=models.PROTECT, related_name="+", db_index=False
    )

    household = models.BigIntegerField(null=True)  # the id of the household's first record
    duplicate = models.BooleanField(default=False)  # its opening was filmed twice, and the other is counted

    written = models.JSONField(default=dict)
    cells = models.JSONField(default=dict)

    # Filled by records.store.derived.
    words = SearchVectorField(default="", editable=False)
    name_order = models.TextField(default="z", db_collation="C", editable=False)
    age = models.PositiveSmallIntegerField(null=True, editable=False)
    distance_km = models.FloatField(null=True, editable=False)
    hisco = models.TextField(blank=True, editable=False)
    hisclass = models.PositiveSmallIntegerField(null=True, editable=False)
    occupation_status = models.TextField(blank=True, editable=False)
    hisco_relation = models.TextField(blank=True, editable=False)
    standing = models.TextField(blank=True, editable=False)
    company = models.TextField(blank=True, editable=False)

    class Meta:
        # Lists are paged by id, so each index that serves a filter ends in it.
        indexes = [
            # With the year, a list skips other decades without reading their rows.
            models.Index(fields=["parish", "id", "year"], name="record_parish"),
            models.Index(fields=["place", "id", "year"], name="record_place"),
            models.Index(fields=["year", "id"], name="record_year"),
            models.Index(fields=["name_order", "id"], name="record_name_order"),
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
            # Every search reads the pending list in full, so a trigger empties it after each statement.
            GinIndex(ID_BLOCK, "words", name="record_words", fastupdate=True, gin_pending_list_limit=1024),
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
