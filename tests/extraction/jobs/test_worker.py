"""Real `muutto worker` processes, on a database of their own."""

import os

import psutil
from django_q.tasks import async_task

from benchmarks.killed_workers import RECORDS, process_book
from benchmarks.working import made_up_scans, query, working_process
from extraction.jobs.cluster import is_alive
from extraction.models import Job, Worker
from portal.database.cluster import Cluster
from records.models import Opening, Record
from tests.support.commands import wait_until
from tests.support.operating import add, write_opening, write_scan


def running(opening, tries):
    return Job.objects.filter(opening=opening, state="running", tries=tries).select_related("worker").first()


def test_kills_and_a_restart_of_the_database_change_no_record(new_muutto):
    with made_up_scans(3, None) as scans:
        muutto = new_muutto()
        muutto.run("migrate")
        with Cluster(muutto.data).in_use():
            disturbed = process_book(muutto, scans, "builtin", kills=2)
            assert query(muutto, "SELECT FROM extraction_job WHERE tries > 1")
            query(muutto, "TRUNCATE records_book CASCADE")
            muutto.run("add", *scans, "--made-up", "--wait")
            assert disturbed == query(muutto, RECORDS)
        assert len(disturbed) > 50


def test_an_opening_that_always_kills_its_worker_holds_up_nothing(muutto_here, tmp_path):
    add(write_scan(tmp_path, 1), write_scan(tmp_path, 2), write_opening(tmp_path, 3), wait=False)
    deadly = Opening.objects.get(number=1)
    # Reading a pipe never ends, so the kill is sure to come in the middle of this opening.
    os.unlink(deadly.scan.path)  # noqa: PTH108
    os.mkfifo(deadly.scan.path)
    worker = muutto_here.start("worker")
    for tries in (1, 2, 3):
        working_process(wait_until(lambda: running(deadly, tries)).worker.pid).kill()  # noqa: B023
    wait_until(lambda: not Job.objects.unfinished().exists())
    failed = Job.objects.get(state="failed")
    assert (failed.opening, failed.tries, "killed" in failed.cause) == (deadly, 3, True)
    assert Record.objects.count() == 8
    assert muutto_here.stop(worker) == 0
    assert not Worker.objects.exists()


def test_an_idle_worker_is_replaced_and_no_orphan_outlives_its_supervisor(muutto_here, tmp_path):
    supervisor = muutto_here.start("worker", "--queue", "cpu")
    add(write_opening(tmp_path, 1), wait=False)
    wait_until(lambda: Record.objects.count() == 8)
    working_process(Worker.objects.get().pid).kill()
    add(write_opening(tmp_path, 2), wait=False)
    wait_until(lambda: Record.objects.count() == 16)

    async_task("time.sleep", 600, timeout=1)
    assert "TimeoutException" in wait_until(lambda: Job.objects.get(function="time.sleep").cause)
    Job.objects.filter(function="time.sleep").delete()
    async_task("os.mkdir", str(tmp_path / "made"))
    wait_until((tmp_path / "made").exists)

    members = psutil.Process(supervisor.pid).children(recursive=True)
    supervisor.kill()
    wait_until(lambda: not any(map(is_alive, members)), "the orphans to end")
