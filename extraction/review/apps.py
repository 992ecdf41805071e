from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate

from records.signals import records_changed


class ReviewConfig(AppConfig):
    name = "extraction.review"

    def ready(self) -> None:
        records_changed.connect(import_module("extraction.review.queueing").requeue_book)
        post_migrate.connect(import_module("extraction.review.access").create_reviewers_group, sender=self)
