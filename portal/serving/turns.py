"""Lets a few requests at a time into Django. None keeps its turn while it waits for its client."""

import errno
import io
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from typing import IO, Any

from django.db import DEFAULT_DB_ALIAS, Error, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.http import FileResponse

from portal.serving.clients import waits
from records.pages.waiting import STAND_ASIDE

TURNS = 4  # in each process
PIECE_BYTES = 2**16
FORM_SECONDS = 60  # for the whole of a small request's body
PIECE_SECONDS = 120  # for each piece of an upload or of an answer


class TakingTurns:
    """WSGI middleware. Only turns and streamed downloads have a database connection, not every thread."""

    def __init__(self, application: Callable[..., Any], largest_form: int) -> None:
        self.application = application
        self.largest_form = largest_form
        self._turns = threading.Semaphore(TURNS)
        self._idle: list[BaseDatabaseWrapper] = []

    def __call__(self, environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterator[bytes]:
        client = environ["gunicorn.socket"]
        environ = environ | {
            "wsgi.input": self._body(environ, client),
            "wsgi.file_wrapper": None,  # a file too is sent in pieces, each with its time limit
            STAND_ASIDE: self._aside,
        }
        with ExitStack() as until_sent:
            with self._turns, ExitStack() as this_turn:
                this_turn.enter_context(self._database())
                response = self.application(environ, start_response)
                if isinstance(response, FileResponse):
                    response.block_size = PIECE_BYTES
                elif response.streaming:  # it goes on reading the database, under a download slot
                    until_sent.enter_context(this_turn.pop_all())
            for chunk in until_sent.enter_context(closing(response)):
                for start in range(0, len(chunk), PIECE_BYTES):
                    with waits.on(client, PIECE_SECONDS, len(chunk)):
                        yield chunk[start : start + PIECE_BYTES]

    def _body(self, environ: dict[str, Any], client: socket.socket) -> Any:
        """A form is read before its turn. A larger body is left for Django, which takes only staff's."""
        body, length = environ["wsgi.input"], int(environ.get("CONTENT_LENGTH") or 0)
        if length > self.largest_form:
            return Upload(body, client, self._aside)
        with waits.on(client, FORM_SECONDS, length):
            form = body.read(length)
        if len(form) < length:
            raise ConnectionResetError(errno.ECONNRESET, "The client left in the middle of a form")
        return io.BytesIO(form)

    @contextmanager
    def _aside(self) -> Iterator[None]:
        self._turns.release()
        try:
            yield
        finally:
            self._turns.acquire()

    @contextmanager
    def _database(self) -> Iterator[None]:
        try:
            database = self._idle.pop()
        except IndexError:
            database = connections.create_connection(DEFAULT_DB_ALIAS)
            database.inc_thread_sharing()
        connections[DEFAULT_DB_ALIAS] = database
        try:
            yield
        finally:
            del connections[DEFAULT_DB_ALIAS]
            if len(self._idle) < TURNS:
                self._idle.append(database)  # Django checks it when the next request starts
            else:
                with suppress(Error):
                    database.close()


class Upload:
    """A large request body, which is read out of turn."""

    def __init__(
        self, body: IO[bytes], client: socket.socket, aside: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self._body, self._client, self._aside = body, client, aside

    def read(self, size: int = -1) -> bytes:
        with self._aside(), waits.on(self._client, PIECE_SECONDS):
            return self._body.read(size)

    def readline(self, size: int = -1) -> bytes:
        with self._aside(), waits.on(self._client, PIECE_SECONDS):
            return self._body.readline(size)
