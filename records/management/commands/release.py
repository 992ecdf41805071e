import shutil
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.core.management.base import BaseCommand, CommandError

from records.exports.release import build_release


class Command(BaseCommand):
    help = "Build a dated release of all public records, and offer it at /api/v1/releases/."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--out", type=Path, metavar="FOLDER", help="also copy the files to this new or empty folder"
        )

    def handle(self, *_: Any, out: Path | None, **options: Any) -> None:
        if out:
            try:
                out.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise CommandError(f"Cannot make the folder {out}: {error.strerror}.") from error
            if any(out.iterdir()):
                raise CommandError(f"{out} is not empty.")
        self.stderr.write("Writing the release. Millions of records take some minutes.", style_func=str)
        release = build_release()
        if release.withdrawn:
            raise CommandError(f"Release {release} is withdrawn ({release.withdrawn}). Build it again.")
        for name, file in sorted(release.files.items()):
            self.stdout.write(f"{file['bytes']:>15,}  {name}")
            if out:
                with default_storage.open(file["stored"]) as stored, (out / name).open("wb") as copy:
                    shutil.copyfileobj(stored, copy)
        self.stdout.write(
            f"Release {release.version} holds {release.record_count:,} records.\n{release.citation}"
        )
