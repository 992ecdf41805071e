"""Openings that were filmed twice."""

from django.conf import settings
from django.db import models
from django.db.models.functions import Greatest, Least

from records.models.books import Opening


class Duplicate(models.Model):
    """Two openings that show the same pages. Both are kept, and one is counted."""

    class Verdict(models.TextChoices):
        FOUND = "found", "found by Muutto"
        SAME = "same", "the same, says an operator"
        DISTINCT = "distinct", "distinct, says an operator"

    copy = models.ForeignKey(Opening, on_delete=models.CASCADE, related_name="copy_of")
    original = models.ForeignKey(
        Opening, on_delete=models.CASCADE, related_name="copies", help_text="The one that is counted."
    )
    verdict = models.CharField(max_length=10, choices=Verdict, default=Verdict.FOUND)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Least("copy", "original"),
                Greatest("copy", "original"),
                name="duplicate_pair_once",
                violation_error_message="These two openings are already listed as a pair.",
            ),
            models.CheckConstraint(
                condition=~models.Q(copy=models.F("original")),
                name="duplicate_of_another",
                violation_error_message="An opening cannot be a copy of itself.",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.copy} = {self.original}"
