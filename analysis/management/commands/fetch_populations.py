from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from analysis.downloading import DownloadError
from analysis.populations import published


class Command(BaseCommand):
    help = "Download the municipalities' estimated populations of 1880-1925, for rates and coverage."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--url", default=published.URL, help="a mirror of the publisher's file")

    def handle(self, *args: Any, url: str, **options: Any) -> None:
        try:
            self.stdout.write(published.fetch(url))
        except DownloadError as error:
            raise CommandError(str(error)) from None
