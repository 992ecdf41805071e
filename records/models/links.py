"""What linking keeps: who may be who, what reviewers have said of it, and the same move in two books.

Nothing cascades from a person or a record. A row outlives them until their book is relinked, in the
same transaction, which is how the rest of a life course learns of the loss.
"""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from records.models.records import Record


class StoredAppearance(models.Model):
    """A person as a row of `records.linking.appearances`, under the keys by which it is fetched."""

    id = models.BigIntegerField(primary_key=True)  # the person's
    book_id = models.BigIntegerField(db_index=True)
    parish = models.IntegerField()
    place = models.IntegerField(db_index=True)
    year = models.SmallIntegerField()
    birth_key = models.BigIntegerField(null=True)
    name_key = models.BigIntegerField(db_index=True)
    row = models.BinaryField()

    class Meta:
        indexes = [
            models.Index(fields=["parish", "place", "year"], name="appearance_route"),
            models.Index(
                fields=["birth_key"], name="appearance_birth", condition=models.Q(birth_key__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"Appearance of person {self.pk}"


class StoredMatch(models.Model):
    """Two persons who may be one."""

    pk = models.CompositePrimaryKey("earlier", "later")
    earlier = models.BigIntegerField()
    later = models.BigIntegerField(db_index=True)
    weight = models.FloatField()
    levels = models.BinaryField()
    probability = models.FloatField(null=True)  # only where it joins the two

    def __str__(self) -> str:
        return f"Persons {self.earlier} and {self.later}"


class Verdict(models.Model):
    """A reviewer's word that `persons` are one person, or with `others`, that none of those is that one."""

    persons = ArrayField(models.BigIntegerField())
    others = ArrayField(models.BigIntegerField(), default=list)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.PROTECT, related_name="verdicts")
    created = models.DateTimeField(auto_now_add=True)
    undone_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    undone = models.DateTimeField(null=True)

    class Meta:
        indexes = [GinIndex(fields=["persons", "others"], name="verdict_persons")]

    def __str__(self) -> str:
        return f"Verdict {self.pk}"


class FormerAppearance(models.Model):
    """A person who is gone from a life course. Their id still leads to it."""

    id = models.BigIntegerField(primary_key=True)
    latest_year = models.PositiveSmallIntegerField()
    successor = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Former person {self.pk}"


class Link(models.Model):
    """A departure and the arrival that is probably the same move. A record has at most one."""

    departure = models.OneToOneField(
        Record, models.DO_NOTHING, db_constraint=False, primary_key=True, related_name="arrival_link"
    )
    arrival = models.OneToOneField(
        Record, models.DO_NOTHING, db_constraint=False, related_name="departure_link"
    )
    latest_year = models.PositiveSmallIntegerField(db_default=0)  # the later of the two, for the embargo
    score = models.FloatField()  # the probability; 1 where a reviewer has confirmed it

    def __str__(self) -> str:
        return f"Departure {self.departure_id}, arrival {self.arrival_id}"
