from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate

from records.signals import records_changed


class RecordsConfig(AppConfig):
    name = "records"

    def ready(self) -> None:
        post_migrate.connect(import_module("records.store.gazetteer").store_after_migrating, sender=self)
        post_migrate.connect(import_module("records.store.editions").watch_after_migrating, sender=self)
        post_delete.connect(import_module("records.pages.copies").discard_with_book, sender="records.Book")
        records_changed.connect(import_module("records.quality.counting").recount_book)
