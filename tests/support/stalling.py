"""Visitors of a test's own site who stop halfway."""

import socket
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice

HEAD = "{} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
FORM = (
    "Content-Type: application/x-www-form-urlencoded\r\nCookie: csrftoken={}\r\nContent-Length: {}\r\n\r\nx="
)
LARGE_FILE = "/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js.map"


def unread(path):
    """Asks three times over, since the system's buffers could take in one answer whole."""
    return 3 * (HEAD.format(f"GET {path}") + "\r\n")


def half_a_form(length=1000):
    return HEAD.format("POST /accounts/login/") + FORM.format("a" * 32, length)


STALLS = [HEAD.format("GET /"), half_a_form(), half_a_form(2**30), unread(LARGE_FILE)]


@contextmanager
def stalled(port, requests, count):
    with ExitStack() as stack:
        clients = [stack.enter_context(socket.socket()) for _ in range(count)]
        for client, request in zip(clients, islice(cycle(requests), count), strict=True):
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.connect(("127.0.0.1", port))
            client.sendall(request.encode())
        yield clients
