import json
import socket
from contextlib import suppress

import psutil

from portal.database.cluster import Cluster
from tests.support.commands import fetch, wait_until


def healthy(site):
    with suppress(OSError):
        return json.loads(fetch(f"{site.url}/health/full/"))["status"] == "ok"


def alive(processes):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if is_alive(process)]


def test_from_an_empty_folder_to_a_site_that_mends_itself_and_leaves_nothing_behind(muutto_private):
    site = muutto_private.serve()
    cluster = Cluster(muutto_private.data)
    wait_until(lambda: healthy(site), "the worker")
    assert b"Muutto" in fetch(site.url)
    assert b"kbd" in fetch(f"{site.url}/static/review/review.css")
    listening = [
        each.laddr.ip for each in psutil.Process(site.pid).net_connections() if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]

    muutto_private.run("check_worker")  # a second command shares the database, and leaves it up
    assert cluster.is_running()
    cluster.stop()
    wait_until(lambda: healthy(site), "the database to be started again")

    family = psutil.Process(site.pid).children(recursive=True)
    assert muutto_private.stop(site) == 0
    assert not cluster.is_running()
    wait_until(lambda: not alive(family), "every child to end")


def test_killing_it_outright_frees_the_port(muutto):
    site = muutto.serve("--no-worker")
    family = psutil.Process(site.pid).children(recursive=True)
    site.kill()
    wait_until(lambda: not alive(family), "every child to end")


def test_a_port_in_use_is_named(muutto):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = muutto.run("serve", "--port", taken.getsockname()[1], check=False)
    assert done.returncode == 1
    assert "Try another --port" in done.stderr
