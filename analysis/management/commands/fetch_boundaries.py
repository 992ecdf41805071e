from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from analysis.boundaries import sapo
from analysis.boundaries.files import BoundaryError
from analysis.downloading import DownloadError


class Command(BaseCommand):
    help = f"Download the municipal boundaries of {sapo.YEAR} and use them as the parishes' areas."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--url", default=sapo.URL, help="a mirror of the publisher's file")

    def handle(self, *args: Any, url: str, **options: Any) -> None:
        try:
            self.stdout.write(sapo.fetch(url))
        except (BoundaryError, DownloadError) as error:
            raise CommandError(str(error)) from None
