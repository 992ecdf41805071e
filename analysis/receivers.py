"""What `analysis` does when `records` changes."""

from typing import Any

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Exists, OuterRef, Q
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
    regrouped = Parish.objects.filter(~same, pk=instance.pk)
    vars(instance)["former_town"] = list(regrouped.values_list("rural_parish_of", flat=True))


@receiver(post_save, sender=Parish)
def follow_place(instance: Parish, **_: Any) -> None:
    draw_approximate_areas()
    if former := vars(instance).pop("former_town", None):
        mentions = Record.objects.filter(Q(parish=instance) | Q(place=instance))
        for book in Book.objects.filter(pk__in=mentions.values("book")):
            store.refresh(book)
        store.rank_again({instance.pk, *filter(None, former)})


def draw_areas_after_migrating(**_: Any) -> None:
    if ParishArea._meta.db_table not in connection.introspection.table_names():
        return
    if Parish.objects.exclude(kind="abroad").filter(area=None).exists():
        draw_approximate_areas()


def summarise_after_migrating(**_: Any) -> None:
    """A migration that changes the summaries empties them, since only current code can fill them."""
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    if Book.objects.filter(Exists(Record.objects.filter(book=OuterRef("pk"))), summary=None).exists():
        store.rebuild()
