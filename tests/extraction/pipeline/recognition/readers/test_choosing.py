"""The hub client reads its settings on import, so each case that needs a hub is a process of its own."""

import hashlib
import json
import os
import socket
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from extraction.pipeline.recognition.readers import DEFAULT_READER, ReaderError, settle_reader
from extraction.pipeline.recognition.readers.choosing import ARCHIVES_READER, LEFT_TO_WORKER, REVISIONS

FILES = {"inference.onnx": b"weights", "inference.yml": b"settings", "training.pkl": b"not wanted"}
SETTLE = """
import json, sys
from extraction.pipeline.recognition.readers import ReaderError, choosing, hub
hub.ANSWER_SECONDS, hub.STALL_SECONDS = map(float, sys.argv[2:4])
try:
    print(json.dumps(choosing.settle_reader(sys.argv[1], download=sys.argv[4] == "True")))
except ReaderError as error:
    print(json.dumps([None, str(error)]))
assert not {"onnxruntime", "torch"} & set(sys.modules), "the web process settles readers too"
"""


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.do_HEAD()
        if "/resolve/" in self.path and self.server.stalling:
            self.wfile.write(body[:3])
            self.server.closing.wait()
        else:
            self.wfile.write(body)

    def do_HEAD(self):
        path, commit = self.path.partition("?")[0], REVISIONS[ARCHIVES_READER]
        if path.startswith("/api/"):
            siblings = [{"rfilename": name} for name in self.server.files]
            body = json.dumps({"id": ARCHIVES_READER, "sha": commit, "siblings": siblings}).encode()
        else:
            body = self.server.files[path.rpartition("/")[2]]
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.status, server.files, server.stalling, server.closing = 200, FILES, False, Event()
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def settle(tmp_path):
    def run(port, requested="", patience=60, stall=60, download=True):
        env = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "MUUTTO_"))}
        env |= {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{port}", "no_proxy": "127.0.0.1"}
        command = [sys.executable, "-c", SETTLE, requested, str(patience), str(stall), str(download)]
        return json.loads(subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE).stdout)

    return run


def test_the_default_is_downloaded_once_and_then_needs_no_hub(hub, settle, tmp_path):
    assert settle(hub.server_port) == [DEFAULT_READER, None]
    assert {path.name for path in tmp_path.glob("**/snapshots/*/*")} == {"inference.onnx", "inference.yml"}
    hub.status = 403
    assert settle(hub.server_port) == [DEFAULT_READER, None]


def test_a_refusing_hub_gives_the_builtin_with_a_notice(hub, settle):
    hub.status = 403
    name, notice = settle(hub.server_port)
    assert name == "builtin"
    assert ARCHIVES_READER in notice and "403" in notice


def test_a_silent_hub_is_not_waited_for(settle):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert settle(silent.getsockname()[1], patience=0.2)[0] == "builtin"


def test_a_hub_that_stalls_in_the_middle_of_a_file_is_given_up(hub, settle):
    hub.stalling = True
    name, notice = settle(hub.server_port, stall=3)
    assert name == "builtin" and "sent nothing for 3 s" in notice


def test_a_web_request_downloads_nothing(hub, settle, tmp_path):
    assert settle(hub.server_port, download=False) == [DEFAULT_READER, LEFT_TO_WORKER]
    assert settle(hub.server_port, "some/model", download=False) == ["some/model", None]
    assert not list(tmp_path.glob("**/snapshots"))


def test_trocr_weights_come_as_a_pickle_where_there_are_no_others(hub, settle, tmp_path):
    hub.files = {"config.json": b"{}", "pytorch_model.bin": b"weights", "optimizer.bin": b"not wanted"}
    assert settle(hub.server_port, "some/model") == ["some/model", None]
    assert {path.name for path in tmp_path.glob("**/snapshots/*/*")} == {"config.json", "pytorch_model.bin"}


def test_a_named_reader_is_never_replaced(hub, settle):
    hub.status = 403
    name, error = settle(hub.server_port, DEFAULT_READER)
    assert name is None
    assert "could not be downloaded" in error


def test_an_option_outranks_the_environment_and_a_folder_is_made_absolute(tmp_path, monkeypatch):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "reader.onnx").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MUUTTO_READER", "own")
    assert settle_reader(None) == (str(tmp_path / "own"), None)
    assert settle_reader("builtin") == ("builtin", None)
    assert settle_reader("builtin+own") == (f"builtin+{tmp_path / 'own'}", None)


@pytest.mark.parametrize("name", ["biultin", "/no/such/folder", "builtin+", "x" * 5000, "a/b/c"])
def test_a_name_that_is_nothing_is_refused(name):
    with pytest.raises(ReaderError, match="a folder, or a hub name"):
        settle_reader(name)


def test_a_folder_without_a_model_says_what_it_needs(tmp_path):
    with pytest.raises(ReaderError, match=r"needs reader\.onnx"):
        settle_reader(str(tmp_path))
