"""What a user of Muutto 0.1.0 has stored opens whole today. `0.1.0/make.py` says what that is.

These tests use commands and addresses only, so that they outlast any change of the code.
"""

import csv
import hashlib
import json
import re
import subprocess
import tarfile
from datetime import date
from pathlib import Path

import pytest

from portal.database.cluster import DATABASE, USER, Cluster
from portal.database.programs import find_client
from tests.support.commands import wait_until
from tests.support.visiting import Visitor

MADE = Path(__file__).parent / "0.1.0"
# The embargo of the year in which the files were made, so that their young records stay young.
SETTINGS = {"MUUTTO_EMBARGO_YEARS": str(date.today().year - 1927), "MUUTTO_WEB_PROCESSES": "1"}
PLACING = ("id", "book", "opening", "parish", "image", "number", "year", "month", "day", "direction")
WORDING = ("name_text", "place_text", "place_id", "males", "females", "made_up")
SCANNED, WAITING, YOUNG, FAMILY_TWICE = "hollola", "asikkala", "sipoo", "keitele"  # the books' parishes
CORRECTED = {"Tornioon", "Seppä Sakari Oikaistu"}
SUGGESTED = "Renki Eemeli Ehdotettu"


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(MADE / "stored.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path / "stored")
    return tmp_path / "stored"


@pytest.fixture
def before(stored):
    return json.loads((stored / "answers.json").read_text("utf-8"))


@pytest.fixture
def old_installation(stored, new_muutto):
    """The data folder as that version left it, with a cluster of this machine's PostgreSQL."""
    muutto = new_muutto(**SETTINGS)
    muutto.data.mkdir(mode=0o700)
    with (cluster := Cluster(muutto.data)).in_use(), cluster.connect() as database:
        database.execute("ALTER SYSTEM SET fsync = off")
        database.execute("CREATE EXTENSION postgis")
        [dump] = (stored / "backup").glob("*.dump")
        pg_restore = find_client(database.info.server_version // 10_000) / "pg_restore"
        entries = subprocess.check_output([pg_restore, "--list", dump], text=True)
        (stored / "entries").write_text(re.sub(r".* (SCHEMA|spatial_ref_sys) .*", "", entries))
        address = ["--host", cluster.socket_folder, "--username", USER, "--dbname", DATABASE]
        subprocess.run([pg_restore, "-1", "--use-list", stored / "entries", *address, dump], check=True)
    assert (muutto.data / "database/cluster/PG_VERSION").exists(), "0.1.0 kept its cluster there"
    for path in muutto.data.iterdir():
        if path.name != "database":
            path.unlink()
    for path in (stored / "data").iterdir():
        path.rename(muutto.data / path.name)
    return muutto


def picked(rows, fields):
    return sorted(tuple(row[field] for field in fields) for row in rows)


def of(rows, *parishes):
    return [row for row in rows if row["parish"] in parishes]


def but(rows, *parishes):
    return [row for row in rows if row["parish"] not in parishes]


def assert_same_records(now, before):
    """A better interpreter may word a scan's entries otherwise, but not a transcription's."""
    now, old = but(now, YOUNG, WAITING), but(before["records"], YOUNG)
    assert picked(now, PLACING) == picked(old, PLACING)
    assert picked(but(now, SCANNED), PLACING + WORDING) == picked(but(old, SCANNED), PLACING + WORDING)
    assert {record[field] for record in now for field in ("name_text", "place_text")} >= CORRECTED
    assert any(record["duplicate"] for record in of(old, FAMILY_TWICE))
    assert not any(record["duplicate"] for record in of(now, FAMILY_TWICE))
    assert picked(but(now, FAMILY_TWICE), ("id", "duplicate")) == picked(
        but(old, FAMILY_TWICE), ("id", "duplicate")
    )


def assert_same_cells(operator, opening):
    def cells(tables):
        return [cell for table in tables for cell in table["cells"]]

    now = operator.api(f"openings/{opening['id']}/")
    fields = ("book", "number", "image", "width", "height")
    assert picked([now], fields) == picked([opening], fields)
    if opening["tables"]:
        fields = ("row", "column", "kind", "text", "outline")
        for new, old in zip(cells(now["tables"]), cells(opening["tables"]), strict=True):
            assert new["text"] in CORRECTED or picked([new], fields) == picked([old], fields)


def assert_opens_whole(site, before):
    visitor = Visitor(site)
    operator, reviewer = Visitor(site).signed_in("operator"), Visitor(site).signed_in("reviewer")
    assert_same_records(visitor.records(), before)
    young = of(before["records"], YOUNG)  # of 1935, and public in that version
    assert not of(visitor.records(), YOUNG)
    assert visitor.status(young[0]["url"]) == 404
    assert visitor.api(f"openings/{young[0]['opening']}/")["tables"] is None
    assert picked(of(operator.records(), YOUNG), ("id", "name_text")) == picked(young, ("id", "name_text"))
    fields = ("id", "slug", "title", "parish", "first_year", "last_year", "scans_public", "made_up")
    assert picked(but(visitor.api("books/")["results"], WAITING), fields) == picked(before["books"], fields)
    for opening in before["openings"]:
        assert_same_cells(operator, opening)

    [corrected] = [record for record in before["records"] if record["name_text"] in CORRECTED]
    found = visitor.api("records/?q=Sakari+Oikaistu")["results"]
    assert [record["id"] for record in found] == [corrected["id"]]
    assert "Oikaistu" in visitor.get(corrected["url"]).decode()
    for picture in (f"/openings/{corrected['opening']}/scan.jpg", f"{corrected['url']}row-1.jpg"):
        assert visitor.get(picture).startswith(b"\xff\xd8")
    assert b"tornio" in visitor.get("/api/v1/flows/routes.csv")

    assert "reviewer" in operator.get("/admin/auth/user/").decode()
    assert all(text in reviewer.get("/review/changes/").decode() for text in CORRECTED)
    assert SUGGESTED in reviewer.get("/review/suggestions/").decode()
    return visitor, reviewer


def test_a_data_folder_opens_whole_and_work_goes_on_in_it(old_installation, before):
    site = old_installation.serve()
    visitor, reviewer = assert_opens_whole(site, before)

    leaking, sound = before["releases"]
    assert [release["version"] for release in visitor.api("releases/")["results"]] == [sound["version"]]
    assert {visitor.status(file["url"]) for file in leaking["files"]} == {404}
    assert f"{leaking['version']} is withdrawn" in site.log.read_text()
    for file in sound["files"]:
        assert hashlib.sha256(visitor.get(file["url"])).hexdigest() == file["sha256"]

    # A new correction has the stored cells interpreted again.
    for parish in (SCANNED, "pielavesi"):
        name = f"Renki Uuno Uusittu{parish}"
        reviewer.submit(f"/review/openings/{of(before['records'], parish)[0]['opening']}/0-5-3/", text=name)
        wait_until(lambda name=name: name in str(visitor.records()), "the correction")
    wait_until(lambda: of(visitor.records(), WAITING), "the job that was left waiting")
    now = visitor.records()
    assert picked(but(now, YOUNG, WAITING), PLACING) == picked(but(before["records"], YOUNG), PLACING)
    assert min(record["id"] for record in of(now, WAITING)) > max(each["id"] for each in before["records"])
    assert {record[field] for record in now for field in ("name_text", "place_text")} >= CORRECTED
    [private] = {record["opening"] for record in of(now, WAITING)}
    assert visitor.status(f"/openings/{private}/scan.jpg") == 404
    assert old_installation.stop(site) == 0


def test_a_backup_restores_whole(stored, before, new_muutto, new_database):
    muutto = new_muutto(DATABASE_URL=new_database("template0"), **SETTINGS)
    said = muutto.run("restore", stored / "backup").stderr
    visitor, _ = assert_opens_whole(muutto.serve("--no-worker"), before)
    # That version left the releases' files out of its backups.
    assert visitor.api("releases/")["results"] == []
    assert all(f"{release['version']} is withdrawn" in said for release in before["releases"])


@pytest.mark.parametrize("kind", ["page-xml", "reader"])
def test_our_page_xml_and_a_trained_reader_give_the_records_that_they_gave(kind, stored, new_muutto):
    given = [stored / "page-xml"] if kind == "page-xml" else [stored / "scans", "--reader", MADE / "reader"]
    written = new_muutto().run("extract", *given, "--out", "-").stdout
    now = list(csv.DictReader(written.removeprefix("\ufeff").splitlines()))
    old = json.loads((stored / "extracted.json").read_text())
    fields = ("parish", "side", "number", "year", "direction", "place_id")
    assert picked(now, fields) == picked(old, fields)
