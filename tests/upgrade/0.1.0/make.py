"""Makes `stored.tar.xz` and `reader/`: what a user of Muutto 0.1.0 has stored. Every input is synthetic.

It runs on the code of that version, whose modules it imports, and never on today's:

    git worktree add ../muutto-0.1.0 bc13955 && make -C ../muutto-0.1.0 setup
    PYTHONPATH=../muutto-0.1.0 ../muutto-0.1.0/.venv/bin/python tests/upgrade/0.1.0/make.py

The archive holds:

    data/           the data folder, less its cluster, which opens only with one major version of PostgreSQL
    backup/         what `muutto backup` wrote at the same moment; its dump also stands for that cluster
    page-xml/       what `muutto extract --page-xml` wrote for the scan in scans/
    extracted.json  the rows of the CSV file that it wrote
    answers.json    what the site answered
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import replace
from pathlib import Path

import cv2

from extraction.reading.readers import builtin
from extraction.training.openings import samples
from portal.database.cluster import Cluster
from portal.running import database
from tests.support.operating import NAME_COLUMN, PLACE_COLUMN, rows, write_opening

HERE = Path(__file__).resolve().parent
PASSWORD = "made-up password"
FAMILY = [
    "Torppari Aapeli Kolehmainen",
    "Vaimo Loviisa Miettinen",
    "Tytär Hilda Katariina",
    "Poika Vilhelm Aukusti",
    "Poika Eemil Johannes",
    "Tytär Saara Matilda",
]


def muutto(*arguments):
    subprocess.run([sys.executable, "-P", "-m", "portal", *map(str, arguments)], check=True)


def write_scans(folder):
    """One to read and one to leave waiting. They are short, so that reading them is quick."""
    samples.SIZE = 2000, 640
    book = samples.BOOKS[0]
    book = replace(book, form=samples.form_of(samples._PRINTED, 8, printed=True))
    folder.mkdir()
    for opening in samples.sample_openings(book):
        cv2.imwrite(str(folder / opening.cells.image), opening.image, (cv2.IMWRITE_JPEG_QUALITY, 70))
    return sorted(folder.iterdir())


def write_transcriptions(folder):
    for number in (1, 2):
        write_opening(folder, number, book="pielavesi_muuttaneet_1881-1887_madeup")
    write_opening(folder, 7, rows(2), book="pielavesi_muuttaneet_1881-1887_again")
    # This version takes two pages with the same family on them for one.
    for number, year, at in ((1, 1882, 0), (2, 1884, 4)):
        table = rows(10 + number, 10)
        for row, name in zip(table[at:], FAMILY, strict=False):
            row[2], row[NAME_COLUMN], row[PLACE_COLUMN] = str(3 * at + 1), name, "Maaningalle"
        write_opening(folder, number, table, book="keitele_muuttaneet_1881-1887_madeup", year=year)
    return folder


def use_the_site(work, young):
    from django.contrib.auth.models import Group, User
    from django.test import Client

    from extraction.jobs.waiting import work_here
    from records.models import Opening

    visitor, operator, reviewer = (Client(headers={"host": "localhost"}) for _ in range(3))
    for client, user in (
        (operator, User.objects.create_superuser("operator", password=PASSWORD)),
        (reviewer, User.objects.create_user("reviewer", password=PASSWORD)),
    ):
        user.groups.add(Group.objects.get(name="Reviewers"))
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def send(client, image, row, column, text, **more):
        opening = Opening.objects.get(image__startswith=image)
        form = {"text": text, "document": opening.published_document().pk, "version": 0, **more}
        assert client.post(f"/review/openings/{opening.pk}/0-{row}-{column}/", form).status_code == 302

    def listed(client, what):
        return client.get(f"/api/v1/{what}").json()["results"]

    transcribed = "pielavesi_muuttaneet_1881-1887_madeup_1"
    send(reviewer, transcribed, 2, PLACE_COLUMN, "Tornioon")
    send(reviewer, "hollola", 3, NAME_COLUMN, "Seppä Sakari Oikaistu")
    send(visitor, transcribed, 4, NAME_COLUMN, "Renki Eemeli Ehdotettu", suggest="1", visitor="A visitor")
    muutto("release")
    muutto("add", young, "--made-up", "--wait", "--processes", 1)
    work_here()
    muutto("release")
    openings = [each["id"] for each in listed(visitor, "openings/")]
    answers = {
        "records": listed(visitor, "records/?duplicates=include&limit=500"),
        "books": listed(visitor, "books/"),
        "openings": [visitor.get(f"/api/v1/openings/{pk}/").json() for pk in openings],
        "releases": listed(visitor, "releases/"),
    }
    (work / "answers.json").write_text(json.dumps(answers, ensure_ascii=False, indent=1), "utf-8")


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def main(scratch):
    work, data = scratch / "stored", scratch / "data"
    work.mkdir()
    os.environ.update(MUUTTO_DATA=str(data), MUUTTO_READER="builtin")
    read, waiting = write_scans(work / "scans")
    # Its title lies outside the years in its name, so this version leaves it undated, and public.
    young = write_opening(scratch, 1, rows(20), book="sipoo_muuttaneet_1903-1920_madeup", year=1935)
    try:
        with database():
            wait = ("--made-up", "--wait", "--processes", 1)
            muutto("add", read, "--public-scans", *wait)
            muutto("add", write_transcriptions(scratch / "transcribed"), *wait)
            use_the_site(work, young)
            muutto("add", waiting.rename(scratch / "asikkala_muuttaneet_1890-1893_madeup_1.jpg"), "--made-up")
            muutto("backup", work / "backup")
        shutil.copytree(data, work / "data", ignore=shutil.ignore_patterns("database"))
    finally:
        Cluster(data).destroy()
    (work / "data" / "database.host").write_text("archive")
    (work / "data" / "secret_key").write_text("made up, and the key of no site")
    muutto("extract", read, "--out", scratch / "extracted.csv", "--page-xml", work / "page-xml")
    with (scratch / "extracted.csv").open(encoding="utf-8-sig") as file:
        (work / "extracted.json").write_text(json.dumps(list(csv.DictReader(file))))
    with tarfile.open(HERE / "stored.tar.xz", "w:xz") as archive:
        for path in sorted(work.iterdir()):
            archive.add(path, path.name, filter=anonymous)
    # `muutto train reader` made the shipped reader, and git keeps a copy of it at no cost.
    (HERE / "reader").mkdir(exist_ok=True)
    shutil.copy(builtin.SHIPPED_FOLDER / builtin.MODEL_FILE, HERE / "reader")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)  # as root, the database's account has to pass through
        main(Path(folder))
