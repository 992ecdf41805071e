"""One process that runs the nets for all the others, so that a GPU gets batches from many openings at once.

The others decode, lay out and cut their scans meanwhile. They find it through their environment.
"""

import hashlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from socket import AF_UNIX, SOMAXCONN
from socket import socket as Socket
from socketserver import StreamRequestHandler, ThreadingUnixStreamServer
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from extraction.pipeline.batching import BatchedNet
from extraction.pipeline.onnx_sessions import LocalNet, Net, halved
from extraction.pipeline.processes import KEEPING_MEMORY

T = TypeVar("T")
R = TypeVar("R")

VARIABLE = "SHARED_DEVICE_SOCKET"
KEPT_NETS = 6
STARTING_SECONDS, POLL_SECONDS = 60, 0.05
WITHOUT_COPIES = 5  # the pickle protocol that reads and writes an array in place


class Model(NamedTuple):
    path: Path
    half: bool


class SharedDevice:
    """Keeps the process alive while the `with` lasts. Processes that start meanwhile use it."""

    def __init__(self, device: str) -> None:
        self._device = device

    @classmethod
    def if_needed(cls, device: str, processes: int) -> Self | None:
        """Processors are not shared, and one process has a GPU to itself."""
        return cls(device) if device != "cpu" and processes > 1 else None

    def __enter__(self) -> Self:
        self._folder = TemporaryDirectory(prefix="muutto-")  # which only this user can enter
        self._socket = Path(self._folder.name, self._device)
        self._start()
        os.environ[VARIABLE] = str(self._socket)
        return self

    def __exit__(self, *_: object) -> None:
        del os.environ[VARIABLE]
        with self.process:
            self.process.kill()
        self._folder.cleanup()

    def mend(self) -> None:
        if self.process.poll() is not None:
            self.process.communicate()
            self._start()

    def _start(self) -> None:
        self._socket.unlink(missing_ok=True)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(self._socket), self._device],
            stdin=subprocess.PIPE,
            env=os.environ | KEEPING_MEMORY | {"PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,
        )
        deadline = time.monotonic() + STARTING_SECONDS
        while not self._socket.exists() and self.process.poll() is None and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)


def open_net(path: Path, device: str, threads: int = 1, *, half: bool = False) -> Net:
    """In the shared process if that has this device, and else in this one. `half` applies to a GPU."""
    if Path(socket := os.environ.get(VARIABLE, "")).name == device:
        return _SharedNet(socket, Model(_copied(path, Path(socket).parent), half))
    return _net(path, device, threads, half)


def _net(path: Path, device: str, threads: int, half: bool) -> Net:
    if device == "cpu":
        return LocalNet(path, device, threads)
    return BatchedNet(partial(LocalNet, halved(path) if half else path.read_bytes(), device))


def is_shared() -> bool:
    return VARIABLE in os.environ


def side_by_side(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """The function of each item. With a shared device each has a thread, so their calls share its batches."""
    if not is_shared() or len(items) < 2:
        return list(map(function, items))
    with ThreadPoolExecutor(len(items)) as threads:
        return list(threads.map(function, items))


def _copied(path: Path, folder: Path) -> Path:
    """The device may have to load a model again, when the file that it came from has gone."""
    content = path.read_bytes()
    if not (copy := folder / hashlib.sha256(content).hexdigest()).exists():
        (draft := copy.with_suffix(f".{os.getpid()}")).write_bytes(content)
        draft.replace(copy)
    return copy


class _SharedNet:
    def __init__(self, socket: str, model: Model) -> None:
        self._socket, self._model = socket, model
        self.facts, self.shape = self._ask(None)

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        output: np.ndarray = self._ask(batch)
        return output

    def _ask(self, batch: np.ndarray | None) -> Any:
        with Socket(AF_UNIX) as connection, connection.makefile("rwb") as stream:
            connection.connect(self._socket)
            pickle.dump((self._model, batch), stream, WITHOUT_COPIES)
            stream.flush()
            answer = pickle.load(stream)
        if isinstance(answer, Exception):
            raise answer
        return answer


class _Server(ThreadingUnixStreamServer):
    request_queue_size, daemon_threads = SOMAXCONN, True


def _serve(socket: str, device: str) -> None:
    """Until its input closes, as it does when the process that started it ends."""
    net_of = lru_cache(KEPT_NETS)(lambda model: _net(model.path, device, 1, model.half))
    loading = threading.Lock()

    def answer(model: Model, batch: np.ndarray | None) -> object:
        try:
            with loading:
                net = net_of(model)
            return (net.facts, net.shape) if batch is None else net(batch)
        except Exception as error:  # ONNX Runtime's errors have no common class, and cannot be pickled
            return RuntimeError(str(error))

    class Handler(StreamRequestHandler):
        def handle(self) -> None:
            with suppress(EOFError, OSError, pickle.UnpicklingError):  # the caller has been killed
                pickle.dump(answer(*pickle.load(self.rfile)), self.wfile, WITHOUT_COPIES)

    threading.Thread(target=_Server(socket, Handler).serve_forever, daemon=True).start()
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
