import os
import shutil
import stat
import subprocess
import threading

import pytest

from portal.database.cluster import Cluster
from portal.errors import SetupError


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Closed to other accounts, too long for a socket, and oddly named."""
    folder = tmp_path_factory.mktemp("closed") / ("Kirkonkirjat, Hämeen lääni " + "x" * 80)
    folder.mkdir(mode=0o700)
    yield folder
    Cluster(folder).destroy()


def ask(cluster, question):
    with cluster.connect() as connection:
        return connection.execute(question).fetchone()[0]


def test_users_that_start_together_share_one_server_and_the_last_stops_it(folder):
    servers, together = [], threading.Barrier(3, timeout=120)

    def use():
        with (cluster := Cluster(folder)).in_use():
            together.wait()
            servers.append(ask(cluster, "SELECT pg_postmaster_start_time()"))

    threads = [threading.Thread(target=use) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(servers) == 3
    assert len(set(servers)) == 1
    assert not Cluster(folder).is_running()


def test_only_its_owner_can_reach_it_and_nobody_loses_privacy_for_that(folder):
    with (cluster := Cluster(folder)).in_use():
        with Cluster(folder).in_use():
            pass
        assert ask(cluster, "SHOW listen_addresses") == ""
        assert ask(cluster, "SELECT upper('ä')") == "Ä"
        for place in (folder, cluster.socket_folder, cluster.home):
            assert stat.S_IMODE(place.stat().st_mode) == 0o700
        assert cluster.files.stat().st_uid != 0


def test_a_forked_child_does_not_stop_it(folder):
    cluster = Cluster(folder)
    use = cluster.in_use()
    with use:
        if (child := os.fork()) == 0:
            use.__exit__(None, None, None)
            os._exit(0)
        os.waitpid(child, 0)
        assert cluster.is_running()


def test_a_cluster_of_a_missing_version_names_that_version(tmp_path):
    cluster = Cluster(tmp_path)
    cluster.files.mkdir(parents=True)
    (cluster.files / "PG_VERSION").write_text("9\n")
    os.chown(cluster.home, cluster.account.uid, -1)
    with pytest.raises(SetupError, match="PostgreSQL 9, which made"), cluster.in_use():
        pass


def test_a_lost_database_is_not_quietly_replaced_by_an_empty_one(tmp_path):
    (tmp_path / "database").symlink_to(tmp_path / "unmounted")
    with pytest.raises(SetupError, match="which is gone"), Cluster(tmp_path).in_use():
        pass


@pytest.mark.parametrize("left", ["database.host", "database.host database/", "files/scans/"])
def test_any_sign_of_an_earlier_database_prevents_a_fresh_start(tmp_path, left):
    for name in left.split():
        (tmp_path / name).mkdir(parents=True) if name.endswith("/") else (tmp_path / name).write_text("old")
    for _ in range(2):
        with pytest.raises(SetupError, match=r"is missing.*muutto restore"), Cluster(tmp_path).in_use():
            pass
    assert not Cluster(tmp_path).files.exists()


def test_a_data_folder_copied_without_its_database_says_so(folder, tmp_path):
    with Cluster(folder).in_use():
        pass
    shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns("database"))
    with pytest.raises(SetupError, match="is missing"), Cluster(tmp_path / "copy").in_use():
        pass


def test_a_first_start_that_failed_is_no_lost_database(tmp_path, monkeypatch):
    monkeypatch.setenv("MUUTTO_POSTGRES_BIN", str(tmp_path))
    for _ in range(2):
        with pytest.raises(SetupError, match="PostgreSQL was not found"), Cluster(tmp_path).in_use():
            pass


def test_it_comes_back_from_a_power_cut_though_its_process_id_has_gone_to_another(folder):
    with (cluster := Cluster(folder)).in_use():
        recorded = (cluster.files / "postmaster.pid").read_text().partition("\n")[2]
    account = cluster.account
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=account.uid) as bystander:
        (cluster.files / "postmaster.pid").write_text(f"{bystander.pid}\n{recorded}")
        os.chown(cluster.files / "postmaster.pid", account.uid, account.gid)
        with cluster.in_use():
            assert ask(cluster, "SELECT 1") == 1
        assert bystander.poll() is None


def test_a_second_machine_is_kept_off_a_shared_data_folder(folder, monkeypatch):
    with (cluster := Cluster(folder)).in_use():
        monkeypatch.setattr("socket.gethostname", lambda: "second")
        with pytest.raises(SetupError, match="Several machines need"), Cluster(folder).in_use():
            pass
        assert cluster.is_running()
