"""A running site: the web server and a worker as child processes, kept alive and stopped in order."""

import ctypes
import logging
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from typing import NoReturn

import psutil
import psycopg
from django.conf import settings
from django.db import connections

from portal.database.access import private_cluster
from portal.database.reserve import tend_reserve
from portal.errors import SetupError
from portal.stopping import undisturbed

logger = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8000
WATCH_INTERVAL = 3  # seconds
GRACE = 30  # seconds for a child to stop before it is killed
PR_SET_PDEATHSIG = 1


class Child:
    """One of our own modules, as a process."""

    def __init__(self, name: str, module: str, *arguments: str, keep: Sequence[int] = ()) -> None:
        self.name = name
        # -P: a records.py in the current folder is not ours.
        self.command = [sys.executable, "-P", "-m", module, *arguments]
        self.keep = keep
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            self.command,
            stdin=subprocess.DEVNULL,
            pass_fds=self.keep,
            start_new_session=True,  # Ctrl-C reaches only the parent
            preexec_fn=_leave_with_parent,
        )

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def wait_or_kill(self) -> None:
        try:
            self.process.wait(GRACE)
        except subprocess.TimeoutExpired:
            logger.warning("The %s did not stop in %d s, and is killed.", self.name, GRACE)
            for member in [*psutil.Process(self.process.pid).children(recursive=True), self.process]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            self.process.wait()


class Site:
    def __init__(self, listener: socket.socket) -> None:
        self.listener = listener
        self.host, self.port = listener.getsockname()[:2]
        self.children: list[Child] = []
        self.cluster = private_cluster()

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"http://{host}:{self.port}/"

    def start_web_server(self) -> None:
        descriptor = self.listener.fileno()
        server = Child("web server", "portal.serving.web", str(descriptor), keep=[descriptor])
        self.children.append(server)
        while not self._answers():
            if not server.running:
                raise SetupError("The web server did not start. Its own message is above.")

    def start_worker(self) -> None:
        self.children.append(Child("worker", "portal", "worker"))

    def watch(self) -> NoReturn:
        connections.close_all()
        while True:
            self.mend()
            time.sleep(WATCH_INTERVAL)

    def mend(self) -> None:
        if self.cluster:
            try:
                tend_reserve(self.cluster)
                self.cluster.revive()
            except (SetupError, OSError, psycopg.Error) as error:
                logger.error("%s", error)
        for child in self.children:
            if not child.running:
                logger.error(
                    "The %s ended with status %d, and is started again.", child.name, child.process.returncode
                )
                child.start()

    def stop(self) -> None:
        with undisturbed():
            for child in self.children:
                child.process.terminate()
            for child in self.children:
                child.wait_or_kill()

    def _answers(self) -> bool:
        probe = HTTPConnection(self.host, self.port, timeout=WATCH_INTERVAL)
        try:
            probe.request("GET", "/health/")
            probe.getresponse().read()
        except OSError:
            return False
        finally:
            probe.close()
        return True


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=socket.SOMAXCONN)
    except (OSError, OverflowError) as error:
        raise SetupError(f"Cannot listen on {host}, port {port}: {error}. Try another --port.") from error


@contextmanager
def running_site(listener: socket.socket, *, worker: bool = True) -> Iterator[Site]:
    """Gives the site once it answers."""
    site = Site(listener)
    # Version 0.1.0 kept cuts here, where they outlived their books.
    shutil.rmtree(settings.DATA_FOLDER / "crops", ignore_errors=True)
    try:
        if worker:
            site.start_worker()
        site.start_web_server()
        yield site
    finally:
        site.stop()
        listener.close()


def _leave_with_parent() -> None:
    """Ends this process with its parent, so that a killed `muutto serve` leaves the port free."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
