import socket
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from extraction.models import Worker


class Command(BaseCommand):
    help = "Fails unless a worker on this machine is alive. It is the worker containers' health check."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        host = socket.gethostname()
        alive = Worker.objects.alive().filter(host=host).count()
        if not alive:
            raise CommandError(f"No worker on {host} is alive.")
        self.stdout.write(f"Workers alive on {host}: {alive}.")
