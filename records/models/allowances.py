"""Counters for the rate limit, shared by every web process."""

from django.db import models


class Allowance(models.Model):
    visitor = models.CharField(primary_key=True, max_length=64)  # a keyed hash, never the address
    minute = models.BigIntegerField()  # since 1970
    used = models.IntegerField()

    def __str__(self) -> str:
        return self.visitor
