"""What `analysis` does when `records` changes."""

from typing import Any

from django.db import connection
from django.db.models import Q
from django.db.models.signals import post_save, pre_delete, pre_save
from django.dispatch import receiver

from analysis.boundaries.areas import draw_approximate_areas
from analysis.models import ParishArea
from analysis.summaries import store
from records.models import Book, Parish, Record
from records.signals import records_changed


@receiver(records_changed)
def summarise_book(book: Book, **_: Any) -> None:
    # The sender's copy may predate the run that was just published, or the book may be gone.
    if current := Book.objects.filter(pk=book.pk).first():
        store.refresh(current)


@receiver(pre_delete, sender=Book)
def withdraw_book(instance: Book, **_: Any) -> None:
    store.withdraw(instance)


@receiver(pre_save, sender=Parish)
def note_regrouping(instance: Parish, **_: Any) -> None:
    same = Q(kind=instance.kind, region=instance.region, rural_parish_of=instance.rural_parish_of_id)
    vars(instance)["regrouped"] = Parish.objects.filter(~same, pk=instance.pk).exists()


@receiver(post_save, sender=Parish)
def follow_place(instance: Parish, **_: Any) -> None:
    draw_approximate_areas()
    if vars(instance).pop("regrouped", False):
        mentions = Record.objects.filter(Q(parish=instance) | Q(place=instance))
        for book in Book.objects.filter(pk__in=mentions.values("book")):
            store.refresh(book)


def draw_areas_after_migrating(**_: Any) -> None:
    if ParishArea._meta.db_table not in connection.introspection.table_names():
        return
    if Parish.objects.exclude(kind="abroad").filter(area=None).exists():
        draw_approximate_areas()
