from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        receivers = import_module("analysis.receivers")
        post_migrate.connect(receivers.draw_areas_after_migrating, sender=self)
