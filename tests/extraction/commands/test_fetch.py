import hashlib
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from extraction.commands import fetch
from extraction.pipeline.inputs.formats.pagexml.writing import write_page
from tests.support import inputs

ARCHIVE = bytes(range(256)) * 40


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Range"]))
        content = self.server.files.get(self.path.lstrip("/"))
        if content is None:
            self.send_error(404)
            return
        start = int((self.headers["Range"] or "bytes=0-")[6:-1])
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        self.wfile.write(content[start : self.server.cuts.pop(self.path, None)])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.cuts = [], {}
        listed = {"key": "../v1.zip", "size": len(ARCHIVE), "links": {"self": f"{url}/content"}}
        record = {"files": [listed | {"checksum": f"md5:{hashlib.md5(ARCHIVE).hexdigest()}"}]}
        server.files = {fetch.RELEASE: json.dumps(record).encode(), "content": ARCHIVE}
        server.fetch = lambda *words: fetch.main([*words, "--url", url, "--to", str(tmp_path)])
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_pielavesi_comes_from_the_pinned_commit_once(publisher, tmp_path):
    page = write_page(inputs.cells())
    publisher.files = {file.url[1:]: page for file in fetch._pielavesi("", tmp_path)}
    assert publisher.fetch("pielavesi") == publisher.fetch("pielavesi") == 0
    assert len(publisher.requests) == len(list(tmp_path.glob("pielavesi/*/*.xml"))) == 89
    assert publisher.requests[0][0].startswith("/TurkuNLP/htr-annotations/89a4c2c/pielavesi/")


def test_the_listed_pielavesi_files_are_the_published_ones(shared_data, tmp_path):
    with tarfile.open(shared_data / "annotations" / "pielavesi.tar.xz") as archive:
        published = {name for name in archive.getnames() if name.endswith(".xml")}
    assert {str(file.target.relative_to(tmp_path)) for file in fetch._pielavesi("", tmp_path)} == published


def test_a_log_in_page_is_not_kept_as_the_catalogue(publisher, tmp_path, capsys):
    publisher.files[fetch.CATALOGUE] = b"<html>Log in</html>"
    assert publisher.fetch("catalogue") == 1
    assert "not the expected file" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
    publisher.files[fetch.CATALOGUE] = inputs.catalogue()
    assert publisher.fetch("catalogue") == 0
    assert (tmp_path / fetch.CATALOGUE_NAME).read_bytes() == publisher.files[fetch.CATALOGUE]


def test_a_broken_download_continues(publisher, tmp_path, capsys):
    publisher.cuts["/content"] = 3000
    assert publisher.fetch("release") == 1
    assert "run the command again" in capsys.readouterr().err
    assert not (tmp_path / "release" / "v1.zip").exists()
    assert publisher.fetch("release") == 0
    assert publisher.requests[-1] == ("/content", "bytes=3000-")
    assert (tmp_path / "release" / "v1.zip").read_bytes() == ARCHIVE


def test_a_wrong_checksum_leaves_nothing(publisher, tmp_path, capsys):
    publisher.files["content"] = ARCHIVE[::-1]
    assert publisher.fetch("release") == 1
    assert "checksum" in capsys.readouterr().err
    assert not list((tmp_path / "release").iterdir())


def test_a_users_own_file_is_not_overwritten(publisher, tmp_path):
    inputs.write_files(tmp_path, {"release/v1.zip": "mine"})
    assert publisher.fetch("release") == 1
    assert (tmp_path / "release" / "v1.zip").read_text() == "mine"


def test_a_missing_file_and_a_dry_run(publisher, tmp_path, capsys):
    assert publisher.fetch("catalogue") == 1
    assert "answered 404" in capsys.readouterr().err
    assert publisher.fetch("release", "--dry-run") == 0
    assert "v1.zip" in capsys.readouterr().out
    assert not list(tmp_path.iterdir())
