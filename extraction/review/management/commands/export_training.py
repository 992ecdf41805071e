from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from extraction.review.training_set import TrainingSet
from records.models import Book, Opening


class Command(BaseCommand):
    help = "Writes the cells that reviewers have checked as a training set for `muutto train reader`."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="a new or empty folder")
        parser.add_argument("--book", metavar="SLUG", help="only this book")
        parser.add_argument(
            "--include-closed", action="store_true", help="also the openings that are under embargo"
        )

    def handle(self, *, folder: Path, book: str | None, include_closed: bool, **options: Any) -> None:
        if book and not Book.objects.filter(slug=book).exists():
            raise CommandError(f"There is no book {book!r}. Its slug is the last part of its page's address.")
        openings = Opening.objects.filter(book__slug=book) if book else Opening.objects.all()
        training_set = TrainingSet(openings, include_closed)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise CommandError(f"{folder} is not empty. Old lines might have been undone since.")
            for name, content in training_set:
                (folder / name).parent.mkdir(mode=0o700, exist_ok=True)
                (folder / name).write_bytes(content)
        except OSError as error:
            raise CommandError(f"Cannot write into {folder}: {error.strerror}.") from error
        self.stdout.write(f"Lines written into {folder}: {training_set.lines}.")
        if training_set.closed:
            self.stdout.write(
                f"Openings left out, as under embargo: {training_set.closed}. --include-closed takes them."
            )
        if training_set.left_out:
            self.stdout.write(
                f"Cells left out, as empty or not matched line for line: {training_set.left_out}."
            )
        if training_set.unreadable:
            raise CommandError("\n".join(["Some scans could not be read:", *training_set.unreadable]))
