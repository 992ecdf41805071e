"""The people who are named in the records."""

from typing import TYPE_CHECKING

from django.contrib.postgres.search import SearchVectorField
from django.db import models

from records.domain.person_columns import PersonColumns
from records.models.books import Book
from records.models.columns import storing
from records.models.records import Record

if TYPE_CHECKING:  # mypy learns the attributes that `storing` adds
    Typed = PersonColumns
else:
    Typed = object


@storing(PersonColumns)
class Person(models.Model, Typed):
    """One appearance of somebody in a book. Its id is public, and it is as visible as its record."""

    record = models.ForeignKey(Record, on_delete=models.CASCADE, related_name="people", db_index=False)
    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="people")
    position = models.PositiveSmallIntegerField()  # in the entry; 0 is the one whom the record's columns name
    household = models.BigIntegerField()  # the id of the household's first record
    life_course = models.BigIntegerField(db_index=True)  # its own id, until it is linked

    # Filled by records.store.derived.
    words = SearchVectorField(default="", editable=False)  # not indexed: the record's hold them all
    name_order = models.TextField(default="z", db_collation="C", editable=False)
    age = models.PositiveSmallIntegerField(null=True, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["record", "position"], name="person_record"),
            models.Index(fields=["name_order", "id"], name="person_name_order"),
            models.Index(
                fields=["birth_year", "birth_month", "birth_day"],
                name="person_birth",
                condition=models.Q(birth_year__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return self.name or f"Person {self.pk}"

    @property
    def name(self) -> str:
        return " ".join(filter(None, (self.given_names, self.patronymic, self.surname)))


class RetiredPerson(models.Model):
    """An id whose person a later run no longer finds, with enough to know them if they are found again."""

    id = models.BigIntegerField(primary_key=True)
    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="+")
    record_id = models.BigIntegerField()
    household = models.BigIntegerField()
    position = models.PositiveSmallIntegerField()
    relation = models.TextField()
    given_names = models.TextField(blank=True)
    sex = models.TextField(blank=True)
    birth_year = models.PositiveSmallIntegerField(null=True)

    def __str__(self) -> str:
        return f"Retired person {self.pk}"
