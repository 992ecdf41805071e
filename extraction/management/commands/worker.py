import logging
import signal
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from extraction.commands.console import positive
from extraction.jobs.supervisor import Supervisor
from extraction.jobs.worker_options import WorkerOptions
from extraction.management.options import add_device_option
from extraction.models import Queue

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Read and interpret the books that are queued, until stopped."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queue",
            action="append",
            choices=Queue.values,
            help="serve only this queue: gpu reads scans (on any device), cpu does the rest; default: both",
        )
        parser.add_argument("--processes", type=positive, default=1, metavar="N", help="jobs at a time")
        parser.add_argument(
            "--threads", type=positive, metavar="N", help="for each process; default: its share of the cores"
        )
        add_device_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        queues = tuple(dict.fromkeys(options["queue"] or Queue.values))
        device, processes = options["device"], options["processes"]
        signals: list[int] = []
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda received, _: signals.append(received))
        logger.info("Serving %s on %s, %d at a time", " and ".join(queues), device, processes)
        with Supervisor(WorkerOptions(queues, device, options["threads"]), processes) as supervisor:
            while not signals:
                supervisor.tick()
        logger.info("Stopped")
