"""What tells one state of the collection from every other."""

from django.db import models


class Edition(models.Model):
    """Each transaction that changes the collection adds a row. See `records.store.editions`."""

    id = models.UUIDField(primary_key=True)

    def __str__(self) -> str:
        return str(self.id)
