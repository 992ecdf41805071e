"""What the commands that handle every stored file share."""

from importlib.util import find_spec
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from portal.backups.folder import Faults

STORAGE_ERRORS: tuple[type[Exception], ...] = (OSError,)
if find_spec("botocore"):
    from botocore.exceptions import BotoCoreError, ClientError

    STORAGE_ERRORS += (BotoCoreError, ClientError)


class FilesCommand(BaseCommand):
    requires_system_checks = []

    def execute(self, *arguments: Any, **options: Any) -> str | None:
        try:
            return super().execute(*arguments, **options)
        except STORAGE_ERRORS as error:
            raise CommandError(f"{error}. Mend that and run the command again.") from error

    def fail_on(self, faults: Faults, summary: str) -> None:
        for file, fault in faults.items():
            self.stderr.write(f"{file} {fault}")
        if faults:
            raise CommandError(f"{summary}: {len(faults)}.")
