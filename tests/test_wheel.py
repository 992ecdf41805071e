import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
USE_IT = """
import portal
from django.test import Client
from extraction.pipeline.recognition.readers import load_reader

assert "installed" in portal.__file__, portal.__file__
load_reader("builtin")
client = Client(headers={"host": "localhost", "accept-language": "fi"})
assert "Kirjaudu" in client.get("/accounts/login/").text
assert "Pielavesi" in client.get("/parishes/pielavesi/", follow=True).text
assert client.get("/static/review/keys.js").status_code == 200
"""


def test_the_wheel_works_away_from_the_checkout(tmp_path, muutto):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
        assert "portal/locale/fi/LC_MESSAGES/django.mo" in wheel.namelist()
    done = subprocess.run(
        [sys.executable, "-m", "portal", "shell", "--no-imports", "--command", USE_IT],
        cwd=tmp_path,
        env=muutto.env | {"PYTHONPATH": os.fspath(tmp_path / "installed")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
