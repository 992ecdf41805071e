import json
import os

import boto3
import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from moto.server import ThreadedMotoServer
from storages.backends.s3 import S3Storage

from portal.environment import scan_storage
from tests.support.commands import fetch

KEYS = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_DEFAULT_REGION": "us-east-1"}


@pytest.fixture
def s3():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = "http://{}:{}".format(*server.get_host_and_port())
    client = boto3.client(
        "s3", "us-east-1", endpoint_url=endpoint, aws_access_key_id="test", aws_secret_access_key="test"
    )
    client.create_bucket(Bucket="archive")
    yield client
    server.stop()


def test_a_book_goes_through_a_bucket(s3, muutto, sample_scan, tmp_path):
    muutto.env |= KEYS | {"MUUTTO_STORAGE": "s3://archive/muutto", "MUUTTO_S3_ENDPOINT": s3.meta.endpoint_url}
    muutto.run("add", sample_scan, "--made-up", "--public-scans", "--wait")

    (key,) = (each["Key"] for each in s3.list_objects_v2(Bucket="archive")["Contents"])
    assert key.startswith("muutto/scans/")
    assert s3.get_object(Bucket="archive", Key=key)["Body"].read() == sample_scan.read_bytes()
    assert not list(muutto.data.rglob("*.jpg"))

    site = muutto.serve("--no-worker")
    assert len(json.loads(fetch(f"{site.url}/api/v1/records/"))["results"]) > 20
    assert fetch(site.url + reverse("opening-scan", args=[1])).startswith(b"\xff\xd8")

    muutto.run("backup", tmp_path / "backup")
    s3.delete_object(Bucket="archive", Key=key)
    assert "is missing: replaced" in muutto.run("verify", "--mend-from", tmp_path / "backup").stdout
    assert s3.get_object(Bucket="archive", Key=key)["Body"].read() == sample_scan.read_bytes()

    assert len(s3.list_objects_v2(Bucket="archive", Prefix="muutto/copies/")["Contents"]) == 1
    remove = "from extraction.publishing.removing import *; remove_book(Book.objects.get())"
    muutto.run("shell", "--no-imports", "--command", remove)
    assert "Contents" not in s3.list_objects_v2(Bucket="archive")


def test_another_server_than_amazons_gets_no_checksums(s3, monkeypatch, tmp_path):
    settings = {"MUUTTO_STORAGE": "s3://archive", "MUUTTO_S3_ENDPOINT": s3.meta.endpoint_url}
    monkeypatch.setattr(os, "environ", os.environ | KEYS | settings)
    storage, sent = S3Storage(**scan_storage(tmp_path)[1]["OPTIONS"]), []
    events = storage.connection.meta.client.meta.events
    events.register("before-send.s3.PutObject", lambda request, **_: sent.extend(request.headers))
    storage.save("scan.jpg", ContentFile(b"picture"))
    assert sent and not [name for name in sent if "checksum" in name.lower() or "trailer" in name.lower()]
