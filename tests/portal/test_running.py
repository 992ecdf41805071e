import json
import subprocess
import sys

from tests.support.commands import fetch, wait_until
from tests.support.operating import write_opening


def test_a_database_that_would_drop_letters_is_refused(new_database, new_muutto):
    muutto = new_muutto(DATABASE_URL=new_database("template0", "LOCALE 'C'"))
    done = muutto.run("verify", check=False)
    assert done.returncode == 1
    assert "ä and ö" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_misspelt_command_starts_no_database(muutto_private):
    done = muutto_private.run("srve", check=False)
    assert (done.returncode, done.stderr) == (2, "muutto: there is no command 'srve'. See `muutto --help`.\n")
    assert not (muutto_private.data / "database").exists()


def test_the_deployment_checks_are_clean_behind_https(new_muutto):
    new_muutto(MUUTTO_URL="https://muutto.example.org").run("check", "--deploy", "--fail-level", "WARNING")


def test_files_named_like_our_packages_in_the_working_folder_break_nothing(muutto, tmp_path, monkeypatch):
    for name in ("analysis", "records", "extraction"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('a stranger was imported')")
    monkeypatch.chdir(tmp_path)
    subprocess.run([sys.executable, "-m", "portal", "check"], env=muutto.env, check=True)
    muutto.run("add", write_opening(tmp_path / "book"))
    site = muutto.serve()
    wait_until(lambda: json.loads(fetch(f"{site.url}/api/v1/records/"))["results"], "the worker")
