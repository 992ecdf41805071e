"""The web server: gunicorn, on the listening socket whose descriptor is the argument."""

import gc
import logging
import os
import resource
import sys
from contextlib import suppress
from importlib import import_module

from django.conf import settings
from django.db import connections
from gunicorn.app.base import BaseApplication

from portal.serving.clients import CONNECTIONS, PatientWorker
from portal.serving.turns import TakingTurns

OBJECTS_BETWEEN_COLLECTIONS = 20_000
OPEN_FILES = 8 * CONNECTIONS
GRACE = 10  # seconds for requests under way to finish
# No query string: it holds the names that people searched for.
ACCESS_LINE = '%(h)s %(t)s "%(m)s %(U)s" %(s)s %(B)s %(M)sms'


class WebServer(BaseApplication):
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        super().__init__()

    def load_config(self) -> None:
        chatty = logging.getLevelNamesMapping()[settings.LOG_LEVEL] <= logging.INFO
        options = {
            "bind": f"fd://{self.descriptor}",
            "worker_class": PatientWorker,
            "workers": settings.WEB_PROCESSES,
            "threads": CONNECTIONS,
            "worker_connections": 2 * CONNECTIONS,  # with those that are idle between requests
            "preload_app": True,
            "graceful_timeout": GRACE,
            "control_socket_disable": True,
            "secure_scheme_headers": {},  # Django decides, by MUUTTO_PROXIES
            "loglevel": "warning",
            "accesslog": "-" if chatty else None,
            "access_log_format": ACCESS_LINE,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> TakingTurns:
        application = import_module("portal.wsgi").application
        import_module(settings.ROOT_URLCONF)  # once, before forking, and not during the first request
        connections.close_all()
        # Or every few requests would pause while the collector walks all of Django.
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        return TakingTurns(application, import_module("portal.middleware").LARGEST_PUBLIC_REQUEST)


def _allow_open_files() -> None:
    """Raises the limit of open files: 1,024 is too few for every connection and its file."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(OPEN_FILES, most)), most))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    _allow_open_files()
    WebServer(int(sys.argv[1])).run()
