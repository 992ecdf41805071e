import ipaddress
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand

from portal.errors import SetupError
from portal.serving.site import DEFAULT_PORT, LOOPBACK, listen, running_site


class Command(BaseCommand):
    help = "Runs the site and one worker, until Ctrl-C or SIGTERM."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="default: %(default)s")
        parser.add_argument(
            "--host", default=LOOPBACK, help="the address to listen on; any but loopback needs MUUTTO_URL"
        )
        parser.add_argument("--no-worker", action="store_true", help="leave the jobs to `muutto worker`")

    def handle(self, *, host: str, port: int, no_worker: bool, **options: Any) -> None:
        with listen(host, port) as listener:
            if not (settings.PUBLIC_URL or ipaddress.ip_address(listener.getsockname()[0]).is_loopback):
                raise SetupError(
                    f"To listen on {host}, set MUUTTO_URL to the address that visitors will use, "
                    "such as https://muutto.example.org."
                )
            with running_site(listener, worker=not no_worker) as site:
                self.stdout.write(f"Muutto is at {settings.PUBLIC_URL or site.url}")
                self.stdout.write(f"Its data is in {settings.DATA_FOLDER}. Stop it with Ctrl-C.")
                if not User.objects.filter(is_superuser=True).exists():
                    self.stdout.write("To sign in at /admin/, first run: muutto createsuperuser")
                self.stdout.flush()
                site.watch()
