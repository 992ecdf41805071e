import http.client
import time
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener

import pytest
from django.db import connection

from records.api import limits
from records.filters.selection import Selection
from tests.factories import make_record
from tests.support.commands import wait_until

pytestmark = pytest.mark.django_db
RECORDS = "/api/v1/records/"


@pytest.fixture
def clock(monkeypatch):
    now = SimpleNamespace(time=lambda: 6015.0, monotonic=time.monotonic)
    monkeypatch.setattr(limits, "time", now)
    monkeypatch.setattr(limits, "_counted_here", {})
    return now


def test_the_rate_limit_is_by_visitor_and_minute_on_pages_too(client, admin_client, settings, clock):
    settings.MUUTTO_REQUESTS_PER_MINUTE = 2
    assert [client.get(RECORDS).status_code for _ in range(3)] == [200, 200, 429]
    page = client.get("/records/", headers={"Accept": "text/html", "X-Forwarded-For": "192.0.2.9"})
    assert (page.status_code, page["Retry-After"]) == (429, "45")
    assert "the limit is 2 a minute" in page.text
    assert client.get(RECORDS, REMOTE_ADDR="192.0.2.1").status_code == 200
    assert admin_client.get(RECORDS).status_code == 200
    clock.time = lambda: 6061.0
    assert client.get(RECORDS).status_code == 200


def test_a_slow_request_counts_as_many(client, settings, clock):
    settings.MUUTTO_REQUESTS_PER_MINUTE = 40
    clock.monotonic = iter([1.0, 11.0]).__next__
    assert [client.get(RECORDS).status_code for _ in range(2)] == [200, 429]


def test_a_query_that_takes_too_long_is_stopped(transactional_db, client, settings, monkeypatch):
    settings.MUUTTO_QUERY_SECONDS = 0.5
    monkeypatch.setattr(Selection, "page", lambda *_: connection.cursor().execute("SELECT pg_sleep(30)"))
    response = client.get(RECORDS)
    assert (response.status_code, "took too long" in response.json()["detail"]) == (503, True)


def test_downloads_wait_for_a_slot_and_give_it_back(client, cluster, settings):
    settings.MUUTTO_DOWNLOADS = 2
    with cluster.connect() as other:

        def take(slot):
            return other.execute(
                "SELECT pg_try_advisory_lock(%s, %s)", [limits.DOWNLOAD_LOCKS, slot]
            ).fetchone()[0]

        assert take(0)
        running = client.get("/api/v1/records.csv")
        assert not take(1)
        running.getvalue()
        assert take(1)
        assert client.get("/api/v1/records.csv").status_code == 429
        assert client.get(RECORDS).status_code == 200
        other.execute("SELECT pg_advisory_unlock_all()")


def test_one_visitor_cannot_take_every_slot(client, cluster, rf):
    with cluster.connect() as other:
        own = int(limits._visitor(rf.get("/"))[:7], 16)
        other.execute("SELECT pg_advisory_lock(%s, slot) FROM generate_series(0, 1) AS slot", [own])
        assert client.get("/api/v1/records.csv").status_code == 429
        assert client.get("/api/v1/records.csv", REMOTE_ADDR="192.0.2.1").getvalue().startswith(b"id,")
        other.execute("SELECT pg_advisory_unlock_all()")


def test_a_download_that_fails_midway_fails_for_the_client_too(muutto_here, cluster):
    """The heading goes out, and the query waits for a locked table until it is cancelled."""
    make_record()
    site = muutto_here.serve()
    with cluster.connect() as locker, cluster.connect() as watcher, locker.transaction():
        locker.execute("LOCK records_record")
        response = build_opener(ProxyHandler({})).open(f"{site.url}/api/v1/records.csv")
        cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE query LIKE 'COPY%'"
        wait_until(lambda: watcher.execute(cancel).rowcount)
    assert response.status == 200
    with pytest.raises(http.client.IncompleteRead):
        response.read()
