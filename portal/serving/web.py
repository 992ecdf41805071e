"""The web server: gunicorn, on the listening socket whose descriptor is the argument."""

import gc
import logging
import os
import sys
from importlib import import_module

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from gunicorn.app.base import BaseApplication

THREADS = 4  # in each process: a long download or upload holds one
OBJECTS_BETWEEN_COLLECTIONS = 20_000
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
            "worker_class": "gthread",
            "workers": settings.WEB_PROCESSES,
            "threads": THREADS,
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

    def load(self) -> WSGIHandler:
        application = import_module("portal.wsgi").application
        import_module(settings.ROOT_URLCONF)  # once, before forking, and not during the first request
        connections.close_all()
        # Or every few requests would pause while the collector walks all of Django.
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        return application


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    WebServer(int(sys.argv[1])).run()
