from typing import Any

from django.core.management.base import BaseCommand
from django.db import transaction
from tqdm import tqdm

from records.linking.links import relink
from records.models import Book, Person, Record
from records.signals import records_changed
from records.store.copying import update_changed
from records.store.derived import DERIVED_FIELDS, DERIVED_OF_PERSONS, complete
from records.store.locks import lock_records


class Command(BaseCommand):
    help = (
        "Make every record's search words, distance and life courses anew, after a change to names or places."
    )

    def handle(self, *_: Any, **options: Any) -> None:
        for book in tqdm(Book.objects.all(), unit="book", disable=None):
            with transaction.atomic():
                lock_records()
                records = list(Record.objects.filter(book=book).defer("words").select_for_update())
                persons = list(Person.objects.filter(book=book).defer("words").select_for_update())
                complete(records, persons)
                update_changed(Person, persons, DERIVED_OF_PERSONS)
                update_changed(Record, records, DERIVED_FIELDS)
                relink(book, anew=True)
                records_changed.send(sender=Book, book=book)
