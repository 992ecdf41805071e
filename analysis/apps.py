from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        receivers = import_module("analysis.receivers")
        import_module("records.exports.summaries").SUMMARY_TABLES[:] = import_module(
            "analysis.releases"
        ).TABLES
        post_migrate.connect(receivers.draw_areas_after_migrating, sender=self)
        post_migrate.connect(receivers.summarise_after_migrating, sender=self)
