from argparse import ArgumentParser
from itertools import chain
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from portal.backups.command import FilesCommand
from portal.backups.files import copy_in, fault_of, stored_releases, stored_scans, with_progress
from portal.backups.folder import Backup
from records.models import Book


class Command(FilesCommand):
    help = "Checks every scan and release file against the hash that was taken when it was stored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--book", default="", metavar="SLUG", help="only this book's scans")
        parser.add_argument(
            "--mend-from", type=Path, metavar="BACKUP", help="replace missing and damaged files from a backup"
        )

    def handle(self, *, book: str, mend_from: Path | None, **options: Any) -> None:
        if book and not Book.objects.filter(slug=book).exists():
            raise CommandError(f"There is no book {book!r}. Its slug is the last part of its page's address.")
        backup = Backup(mend_from) if mend_from else None
        if backup:
            backup.manifest()  # a wrong folder should not take hours to notice
        scans, releases = stored_scans(book), {} if book else stored_releases()
        faults = {}
        for file in with_progress([*scans, *chain(*releases.values())], "Checking"):
            if not (fault := fault_of(file)):
                continue
            if backup and not copy_in(file, backup.files):
                self.stdout.write(f"{file} {fault}: replaced from the backup")
            else:
                faults[file] = fault
        self.stdout.write(f"Sound scans: {sum(scan not in faults for scan in scans)} of {len(scans)}.")
        if releases:
            sound = sum(faults.keys().isdisjoint(files) for files in releases.values())
            self.stdout.write(f"Sound releases: {sound} of {len(releases)}.")
        self.fail_on(faults, "Missing or damaged files")
