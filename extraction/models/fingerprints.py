"""What is kept of each published opening to recognise another filming of it."""

from django.contrib.postgres.fields import ArrayField
from django.db import models

from records.models import Opening


class StoredFingerprint(models.Model):
    """The fingerprint of an opening that has records."""

    opening = models.OneToOneField(Opening, models.CASCADE, primary_key=True, related_name="fingerprint")
    keys = ArrayField(models.BigIntegerField())
    content = models.BinaryField()
    completeness = models.PositiveIntegerField()  # of two filmings, the more complete is counted

    def __str__(self) -> str:
        return f"Fingerprint of opening {self.pk}"
