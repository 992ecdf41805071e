"""One process that runs the nets for all the others, so that a GPU gets batches from many openings at once.

The others decode, lay out and cut their scans meanwhile. They find it through their environment.
"""

import hashlib
import os
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

import numpy as np

from extraction.pipeline.onnx_sessions import LocalNet, Net

VARIABLE = "SHARED_DEVICE_SOCKET"
MOST_VALUES = 2**23  # in a batch's input
KEPT_NETS = 6
STARTING_SECONDS, POLL_SECONDS = 60, 0.05
BACKLOG = 1024  # connections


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
        self._socket = Path(self._folder.name, "device")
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
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,
        )
        deadline = time.monotonic() + STARTING_SECONDS
        while not self._socket.exists() and self.process.poll() is None and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)


def open_net(path: Path, device: str, threads: int = 1, *, half: bool = False) -> Net:
    """On the shared device if there is one, and else in this process. `half` applies to a GPU."""
    if socket := os.environ.get(VARIABLE):
        return _SharedNet(socket, Model(_copied(path, Path(socket).parent), half))
    return LocalNet(path, device, threads, half=half)


def is_shared() -> bool:
    return VARIABLE in os.environ


def _copied(path: Path, folder: Path) -> Path:
    """The device may have to load a model again, when the file that it came from has gone."""
    content = path.read_bytes()
    if not (copy := folder / hashlib.sha256(content).hexdigest()).exists():
        (partial := copy.with_suffix(f".{os.getpid()}")).write_bytes(content)
        partial.replace(copy)
    return copy


class _SharedNet:
    def __init__(self, socket: str, model: Model) -> None:
        self._socket, self._model = socket, model
        self.facts, self.shape = self._ask(None)

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        output: np.ndarray = self._ask(batch)
        return output

    def _ask(self, batch: np.ndarray | None) -> Any:
        with Client(self._socket) as connection:
            connection.send((self._model, batch))
            answer = connection.recv()
        if isinstance(answer, Exception):
            raise answer
        return answer


class Request(NamedTuple):
    model: Model
    batch: np.ndarray | None  # None asks for the model's facts and shape
    answer: Future


def run_together(requests: list[Request], net_of: Callable[[Model], Net]) -> None:
    """Answers the requests, with one call for those of a model and a shape."""
    for group in _groups(requests):
        try:
            net, batches = net_of(group[0].model), [one.batch for one in group if one.batch is not None]
            answers = _outputs(net, batches) if batches else [(net.facts, net.shape)] * len(group)
        except Exception as error:  # ONNX Runtime's errors have no common class, and cannot be pickled
            answers = [RuntimeError(str(error))] * len(group)
        for request, answer in zip(group, answers, strict=True):
            request.answer.set_result(answer)


def _outputs(net: Net, batches: list[np.ndarray]) -> list[Any]:
    if net.shape[0] == 1:
        return list(map(net, batches))
    return np.split(net(np.concatenate(batches)), np.cumsum([len(batch) for batch in batches])[:-1])


def _groups(requests: list[Request]) -> Iterator[list[Request]]:
    alike: dict[object, list[Request]] = defaultdict(list)
    sizes: dict[object, int] = defaultdict(int)
    for request in requests:
        batch = np.zeros(0) if request.batch is None else request.batch
        key = request.model, batch.shape[1:]
        if sizes[key] and sizes[key] + batch.size > MOST_VALUES:
            yield alike.pop(key)
            sizes[key] = 0
        alike[key].append(request)
        sizes[key] += batch.size
    yield from alike.values()


def _serve(socket: str, device: str) -> None:
    """Until its input closes, as it does when the process that started it ends."""
    waiting: SimpleQueue[Request] = SimpleQueue()
    net_of = lru_cache(KEPT_NETS)(lambda model: LocalNet(model.path, device, half=model.half))

    def attend(connection: Connection) -> None:
        with connection, suppress(EOFError, OSError):
            model, batch = connection.recv()
            waiting.put(request := Request(model, batch, Future()))
            connection.send(request.answer.result())

    def accept(listener: Listener) -> None:
        while True:
            threading.Thread(target=attend, args=[listener.accept()], daemon=True).start()

    def work() -> None:
        while True:  # what came while the device was busy makes the next batches
            run_together([waiting.get(), *(waiting.get() for _ in range(waiting.qsize()))], net_of)

    threading.Thread(target=accept, args=[Listener(socket, backlog=BACKLOG)], daemon=True).start()
    threading.Thread(target=work, daemon=True).start()
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
