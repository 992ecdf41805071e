import http.client
import select
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import psycopg
import pytest

from portal.serving import clients
from portal.serving.turns import TURNS
from tests.support.commands import fetch
from tests.support.stalling import LARGE_FILE, STALLS, stalled


def test_the_site_answers_beside_a_hundred_stalled_connections(muutto):
    muutto.env["MUUTTO_WEB_PROCESSES"] = "1"
    site = muutto.serve("--no-worker")
    port = urlsplit(site.url).port
    assert len(fetch(site.url + LARGE_FILE)) > 2**20
    with stalled(port, STALLS, 100):
        # Sooner than any of them is cut off.
        visitor = http.client.HTTPConnection("127.0.0.1", port, timeout=clients.HEADER_SECONDS - 2)
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        visitor.request("POST", "/language/", "language=fi", form)
        answer = visitor.getresponse()
        assert "django_language=fi" in answer.headers["Set-Cookie"]
        answer.read()
        visitor.request("GET", "/api/v1/records.csv")
        assert visitor.getresponse().read().startswith(b"id,")
        with psycopg.connect(muutto.env["DATABASE_URL"]) as database:
            others = (
                "SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
            assert database.execute(others).rowcount <= TURNS + 2  # the supervisor's, and one that is closing
    assert "Traceback" not in site.log.read_text()


@pytest.mark.parametrize(
    ("limits", "seconds", "cut"),
    [
        ({}, [60, -1, 60], [False, True, False]),
        ({"MOST_WAITING": 2}, [60, 60, 60], [True, False, False]),
        ({"MOST_HELD_BYTES": 15}, [60, 60, 60], [True, False, False]),
    ],
)
def test_the_overdue_are_cut_off_and_in_a_crowd_the_longest_waiting(monkeypatch, limits, seconds, cut):
    for name, value in limits.items():
        monkeypatch.setattr(clients, name, value)
    waits, far_ends = clients.Waits(), []
    with ExitStack() as stack:
        for allowed in seconds:
            near, far = map(stack.enter_context, socket.socketpair())
            stack.enter_context(waits.on(near, allowed, held_bytes=10))
            far_ends.append(far)
        waits.cut_off_stalled()
        assert [end in select.select(far_ends, [], [], 0)[0] for end in far_ends] == cut
