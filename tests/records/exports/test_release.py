import gzip
import hashlib
import io
import json

import pandas as pd
import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.utils.module_loading import import_string

from records.exports.release import build_release
from records.models import Release
from tests.factories import make_book, make_record, make_records

pytestmark = pytest.mark.django_db


def test_a_release_is_whole_checked_and_described(transactional_db, tmp_path, client):
    rows = [{"place_id": "maaninka", "notes": "=1"}, {"duplicate": True}, {"year": 2000}]
    departure, *_ = make_records(rows, make_book(made_up=True))
    arrival = make_record(make_book("maaninka"), direction="in", place_id="pielavesi")
    call_command("release", out=tmp_path / "out", stdout=io.StringIO())
    files = {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}

    sums = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    records = pd.read_csv(io.BytesIO(gzip.decompress(files["records.csv.gz"])))
    assert (
        list(records.id)
        == list(pd.read_parquet(io.BytesIO(files["records.parquet"])).id)
        == [departure.pk, arrival.pk]
    )
    persons = pd.read_csv(io.BytesIO(gzip.decompress(files["persons.csv.gz"])))
    assert list(persons.record) == list(pd.read_parquet(io.BytesIO(files["persons.parquet"])).record)
    assert list(persons.record) == list(records.id)
    assert records.notes[0] == "'=1"
    assert files["links.csv"].decode().splitlines()[1].startswith(f"{departure.pk},{arrival.pk},")
    tables = [
        resource for resource in json.loads(files["datapackage.json"])["resources"] if "schema" in resource
    ]
    assert len(tables) == 7
    routes = pd.read_csv(tmp_path / "out" / "routes.csv.gz")
    assert routes.iloc[:, :5].to_numpy().tolist() == [[1880, "pielavesi", "maaninka", 1, 1]]
    assert "pielavesi,1880,out,partial,1,1," in files["coverage.csv"].decode()
    for resource in tables:
        columns = pd.read_csv(tmp_path / "out" / resource["path"]).columns
        assert [field["name"] for field in resource["schema"]["fields"]] == list(columns)
    assert all(
        text in files["README.md"].decode() for text in ("synthetic books", "Cite as: Muutto", "GeoNames")
    )

    (listed,) = client.get("/api/v1/releases/").json()["results"]
    served = {file["name"]: client.get(file["url"]).getvalue() for file in listed["files"]}
    assert served.items() >= files.items()


def test_a_second_release_on_one_day_replaces_nothing():
    first, second = build_release(), build_release()
    assert second.version == f"{first.version}-2"


def test_a_longer_embargo_withdraws_a_release(client, settings):
    url = f"/api/v1/releases/{build_release().version}/README.md"
    assert client.get(url).getvalue().startswith(b"# Moves")
    settings.MUUTTO_EMBARGO_YEARS = 125
    assert client.get(url).status_code == 404
    assert client.get("/api/v1/releases/").json()["results"] == []


def test_the_command_overwrites_nothing(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(CommandError, match="not empty"):
        call_command("release", out=tmp_path)


def test_the_admin_queues_a_release_and_deletes_one_with_its_files(admin_client, monkeypatch):
    monkeypatch.setattr("records.admin.async_task", lambda name: import_string(name)())
    assert "Build a release" in admin_client.get("/admin/records/release/add/").text
    assert "records.parquet" in admin_client.post("/admin/records/release/add/", follow=True).text
    release = Release.objects.get()
    admin_client.post(f"/admin/records/release/{release.version}/delete/", {"post": "yes"})
    assert not any(default_storage.exists(file["stored"]) for file in release.files.values())
