"""A full disk: a small file system of the test's own, where the machine allows one."""

import json
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError

import pytest
from django.db import connection

from portal.database.cluster import Cluster
from records.api import limits
from records.models import Allowance
from records.store import disk
from tests.support.commands import Muutto, fetch, wait_until
from tests.support.operating import write_opening, write_scan


@pytest.fixture
def small_disk():
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=300m,mode=711", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("This user may not mount a file system")
        yield Path(folder)
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(folder):
    with suppress(OSError), (folder / "filler").open("ab", buffering=0) as filler:
        while filler.write(bytes(2**20)):
            pass
    assert disk.free_bytes(folder) == 0


def health(site):
    try:
        return json.loads(fetch(f"{site.url}/health/full/"))
    except HTTPError as refusal:
        return json.load(refusal)


def test_public_pages_answer_on_a_full_disk_and_the_database_can_start(small_disk, tmp_path):
    muutto = Muutto(small_disk / "data", tmp_path)
    reserve = Cluster(muutto.data).home / "reserve"
    write_scan(tmp_path / "book", size=(1000, 700))
    write_opening(tmp_path / "book")
    try:
        muutto.run("add", tmp_path / "book", "--public-scans", "--wait", "--processes", 1)
        site = muutto.serve("--no-worker")
        wait_until(lambda: reserve.exists() and reserve.stat().st_size, "the reserve")
        assert health(site)["disk"] is True

        fill(small_disk)
        record = json.loads(fetch(f"{site.url}/api/v1/records/"))["results"][0]["id"]
        pages = ["", "records/?q=Juho", f"records/{record}/", f"records/{record}/row-1.jpg", "books/"]
        for page in [*pages, "openings/1/", "openings/1/scan.jpg", "api/v1/records.csv"]:
            assert fetch(f"{site.url}/{page}")
        assert health(site)["detail"] == "The disk is full."

        Cluster(muutto.data).stop()
        wait_until(lambda: health(site)["database"], "the database to start on its reserve")
        assert b"Juho" in fetch(f"{site.url}/records/?q=Juho")
        assert health(site)["disk"] is False

        (small_disk / "filler").unlink()
        wait_until(reserve.exists, "a new reserve")
        assert health(site)["disk"] is True
    finally:
        muutto.destroy()


def test_on_a_full_disk_the_rate_limit_holds_without_writing(client, db, settings, monkeypatch):
    monkeypatch.setattr(disk, "free_bytes", lambda _: 0)
    monkeypatch.setattr(limits, "_counted_here", {})
    monkeypatch.setattr(limits.time, "time", lambda: 1_800_000_000)
    settings.MUUTTO_REQUESTS_PER_MINUTE = 2
    assert [client.get("/about/").status_code for _ in range(3)] == [200, 200, 429]
    assert not Allowance.objects.exists()


def test_a_database_elsewhere_that_refuses_to_write_still_serves(client, transactional_db):
    with connection.cursor() as cursor:
        cursor.execute("SET default_transaction_read_only = on")
    try:
        assert client.get("/records/").status_code == 200
        assert client.get("/health/full/").json()["detail"] == "The disk is full."
        assert client.post("/accounts/login/", {"username": "a", "password": "b"}).status_code == 503
    finally:
        connection.close()
