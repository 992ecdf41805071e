from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.timezone import localtime

from portal.backups.command import FilesCommand
from portal.backups.folder import Backup


class Command(FilesCommand):
    help = "Restores a backup into an installation that has no books or users."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="a folder that `muutto backup` wrote")

    def handle(self, *, folder: Path, **options: Any) -> None:
        manifest, faults = Backup(folder).restore(self.stderr.write)
        self.stdout.write(
            f"Restored {manifest.contents(faults)}, as of {localtime(manifest.made):%Y-%m-%d %H:%M}."
        )
        self.fail_on(faults, "Files of which the backup has no sound copy")
