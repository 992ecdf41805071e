import errno
import os
import signal
import stat
from contextlib import suppress
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.urls import reverse

from extraction.jobs.waiting import work_here
from extraction.review import correcting
from portal.backups.drafts import draft_in
from portal.backups.folder import Backup
from portal.errors import SetupError
from records.exports.release import build_release
from records.models import Book
from tests.support.commands import fetch, wait_until
from tests.support.ledger import PLACE, publish_ledger


@pytest.fixture
def opening(transactional_db):
    return publish_ledger(["Kuopioon", "Xqzw", "Iisalmeen"])


@pytest.fixture
def backup(opening, tmp_path):
    Backup(tmp_path / "backup").write()
    return Backup(tmp_path / "backup")


def test_a_restore_into_an_empty_folder_gives_identical_downloads(
    opening, client, muutto_here, muutto_private, tmp_path
):
    author = User.objects.create_user("aino")
    correcting.correct(opening.published_document(), (0, 2, PLACE), "Nilsiään", author=author, version=0)
    work_here()
    release = build_release()
    muutto_here.run("backup", tmp_path / "backup")
    assert stat.S_IMODE((tmp_path / "backup").stat().st_mode) == 0o700

    muutto_private.run("restore", tmp_path / "backup")
    site = muutto_private.serve("--no-worker")
    host = {"host": site.url.removeprefix("http://")}
    for path in (
        "/api/v1/records.csv",
        "/api/v1/records/",
        "/api/v1/flows/annual/",
        "/api/v1/releases/",
        *(f"/api/v1/releases/{release.version}/{name}" for name in release.files),
        reverse("opening-scan", args=[opening.pk]),
    ):
        assert fetch(site.url + path) == client.get(path, headers=host).getvalue()
    assert "Nilsiään" in fetch(f"{site.url}/api/v1/records.csv").decode()
    assert "already has books" in muutto_private.run("restore", tmp_path / "backup", check=False).stderr


def test_a_restore_replaces_an_unused_database_of_the_operators_own(backup, muutto):
    muutto.run("restore", backup.folder)
    assert "Sound scans: 1 of 1" in muutto.run("verify").stdout


def test_a_damaged_dump_restores_nothing(backup):
    Book.objects.all().delete()
    (backup.folder / backup.manifest().dump).write_bytes(b"PGDMP")
    with pytest.raises(SetupError, match="missing or damaged"):
        backup.restore()


def test_a_rotten_scan_is_named_never_backed_up_and_can_be_mended(opening, backup, tmp_path, capsys):
    stored = Path(opening.scan.path)
    sound = stored.read_bytes()
    stored.write_bytes(sound[:-1] + b"?")
    with pytest.raises(CommandError, match="damaged files: 1"):
        call_command("verify")
    assert f"{opening.image} ({opening.scan.name}) does not match its hash" in capsys.readouterr().err

    assert list(Backup(tmp_path / "new").write()[1].values()) == ["does not match its hash"]
    assert not [path for path in (tmp_path / "new" / "files").rglob("*") if path.is_file()]
    backup.write()  # keeps the sound copy that it has
    call_command("verify", mend_from=backup.folder)
    assert stored.read_bytes() == sound


def test_a_lost_release_file_is_named_and_can_be_mended(opening, tmp_path, settings, capsys):
    release = build_release()
    manifest, faults = Backup(tmp_path).write()
    assert manifest.contents(faults) == "1 book, 1 scan and 1 release"
    (settings.MEDIA_ROOT / release.files["records.parquet"]["stored"]).unlink()
    with pytest.raises(CommandError, match="damaged files: 1"):
        call_command("verify")
    said = capsys.readouterr()
    assert "Sound releases: 0 of 1" in said.out
    assert f"records.parquet of release {release.version}" in said.err
    call_command("verify", mend_from=tmp_path)
    call_command("verify")


def files_in(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def has_nameless_files(folder):
    try:
        os.close(os.open(folder, os.O_TMPFILE | os.O_RDWR))
    except (AttributeError, OSError):
        return False
    return True


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_backup_leaves_the_one_before_and_nothing_else(backup, muutto_here, stop):
    if stop == signal.SIGKILL and not has_nameless_files(backup.folder):
        pytest.skip("This file system has no nameless files, so it is the next backup that tidies up")
    before = backup.manifest(), files_in(backup.folder)
    # A pipe in the place of a scan holds the backup in the middle of copying it.
    scan = Path(publish_ledger(["Ouluun"]).scan.path)
    scan.unlink()
    os.mkfifo(scan)
    process = muutto_here.start("backup", backup.folder)

    def opened():
        assert process.poll() is None
        with suppress(OSError):
            return os.open(scan, os.O_WRONLY | os.O_NONBLOCK)

    with os.fdopen(wait_until(opened, "the backup to reach the scan"), "wb") as pipe:
        os.set_blocking(pipe.fileno(), True)
        pipe.write(bytes(2**20))  # more than a pipe holds
        process.send_signal(stop)
        assert process.wait() in (-stop, 128 + stop)
    assert (backup.manifest(), files_in(backup.folder)) == before


def test_without_nameless_files_the_next_backup_tidies_up(backup, monkeypatch):
    monkeypatch.delattr("os.O_TMPFILE", raising=False)
    scans = files_in(backup.folder / "files")
    with draft_in(next(iter(scans)).parent) as draft:
        litter = [draft.path, backup.folder / "manifest.part", backup.folder / "database-1.dump"]
    for path in litter:
        path.write_text("half")
    manifest, _ = backup.write()
    assert {path.name for path in files_in(backup.folder) - scans} == {
        manifest.dump,
        "manifest.json",
        "muutto-backup.lock",
    }


def test_a_full_disk_leaves_the_backup_before(backup, monkeypatch):
    before = backup.manifest(), sorted(path for path in backup.folder.rglob("*") if path.is_file())
    publish_ledger(["Ouluun"])

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("os.fsync", full)
        backup.write()
    assert (backup.manifest(), sorted(path for path in backup.folder.rglob("*") if path.is_file())) == before
    assert len(backup.write()[0].scans) == 2
    assert len(list(backup.folder.glob("*.dump"))) == 1


def test_it_writes_over_nothing_but_its_own_installations_backup(backup, tmp_path):
    with pytest.raises(SetupError, match="holds other files"):
        Backup(tmp_path).write()
    Book.objects.all().delete()
    with pytest.raises(SetupError, match="another installation"):
        backup.write()
    assert len(backup.manifest().scans) == 1
