from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from portal.backups.command import ScansCommand
from portal.backups.folder import Backup
from portal.backups.scans import copy_in, fault_of, stored_scans, with_progress
from records.models import Book


class Command(ScansCommand):
    help = "Checks every stored scan against the hash that was taken when it was added."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--book", default="", metavar="SLUG", help="only this book")
        parser.add_argument(
            "--mend-from", type=Path, metavar="BACKUP", help="replace missing and damaged scans from a backup"
        )

    def handle(self, *, book: str, mend_from: Path | None, **options: Any) -> None:
        if book and not Book.objects.filter(slug=book).exists():
            raise CommandError(f"There is no book {book!r}. Its slug is the last part of its page's address.")
        backup = Backup(mend_from) if mend_from else None
        if backup:
            backup.manifest()  # a wrong folder should not take hours to notice
        scans = stored_scans(book)
        faults = {}
        for scan in with_progress(scans, "Checking"):
            if not (fault := fault_of(scan)):
                continue
            if backup and not copy_in(scan, backup.files):
                self.stdout.write(f"{scan} {fault}: replaced from the backup")
            else:
                faults[scan] = fault
        self.stdout.write(f"Sound scans: {len(scans) - len(faults)} of {len(scans)}.")
        self.fail_on(faults, "Missing or damaged scans")
