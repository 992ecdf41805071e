import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from portal.backups.command import FilesCommand
from portal.backups.folder import Backup


class Command(FilesCommand):
    help = "Copies the database, scans and releases into a folder. Run again, it copies only new files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="a new folder, or an earlier backup")

    def handle(self, *, folder: Path, **options: Any) -> None:
        os.umask(0o077)  # a backup holds embargoed records and password hashes
        manifest, faults = Backup(folder).write()
        self.stdout.write(f"Backed up {manifest.contents(faults)} into {folder}.")
        self.fail_on(faults, "Files that could not be copied")
