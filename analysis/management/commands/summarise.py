from typing import Any

from django.core.management.base import BaseCommand
from tqdm import tqdm

from analysis.summaries.store import rebuild


class Command(BaseCommand):
    help = "Make the flow summaries anew. Needed only after changing records outside Muutto."

    def handle(self, *args: Any, **options: Any) -> None:
        rebuild(lambda books: tqdm(books, unit="book", disable=None))
        self.stdout.write("The summaries are up to date.")
