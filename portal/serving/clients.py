"""Waiting for clients: each connection has a cheap thread, and one that stalls is cut off."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from gunicorn import util
from gunicorn.workers.gthread import ThreadWorker

CONNECTIONS = 500  # served at once by each process
MOST_WAITING = CONNECTIONS - 100  # past this, the longest wait is cut short, to leave room for newcomers
MOST_HELD_BYTES = 256 * 2**20  # likewise, of forms and answers that wait in memory
HEADER_SECONDS = 20


class Wait(NamedTuple):
    since: float
    seconds: float
    held_bytes: int


class Waits:
    """The connections on which this process waits for the client to send or take something."""

    def __init__(self) -> None:
        self._waits: dict[socket.socket, Wait] = {}

    @contextmanager
    def on(self, client: socket.socket, seconds: float, held_bytes: int = 0) -> Iterator[None]:
        self._waits[client] = Wait(time.monotonic(), seconds, held_bytes)
        try:
            yield
        finally:
            self.end(client)

    def end(self, client: socket.socket) -> None:
        self._waits.pop(client, None)

    def cut_off_stalled(self) -> None:
        """Shuts their sockets, which wakes their threads."""
        now, held = time.monotonic(), 0
        newest_first = reversed(self._waits.copy().items())
        for count, (client, wait) in enumerate(newest_first):
            if now - wait.since > wait.seconds or count >= MOST_WAITING or held > MOST_HELD_BYTES:
                self.end(client)
                with suppress(OSError):
                    client.shutdown(socket.SHUT_RDWR)
            held += wait.held_bytes


waits = Waits()


class PatientWorker(ThreadWorker):
    """Gunicorn's threaded worker, which by itself would wait for a client without end."""

    def notify(self) -> None:
        """Gunicorn calls this at every turn of its loop, and at least once a second."""
        super().notify()
        waits.cut_off_stalled()

    def handle(self, conn: Any) -> Any:
        with waits.on(conn.sock, HEADER_SECONDS):
            kept = super().handle(conn)
            if not kept:
                _linger(conn.sock)
        return kept

    def handle_request(self, req: Any, conn: Any) -> Any:
        waits.end(conn.sock)
        return super().handle_request(req, conn)


def _linger(client: socket.socket) -> None:
    """Gives the client time to close. Gunicorn would do that in its loop, and accept nobody meanwhile."""
    with suppress(OSError):
        util.close_graceful(client.dup())
        client.shutdown(socket.SHUT_RDWR)
