"""Runs a net in batches of fixed shapes, which are filled from the calls of many threads.

A GPU plans its convolutions anew whenever a session's input changes shape, and that takes far longer than
running them. So each shape has a session of its own.
"""

import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from queue import SimpleQueue

import numpy as np

from extraction.pipeline.onnx_sessions import Net

VALUES_A_BATCH = 2**20
KEPT_SHAPES = 16


class BatchedNet:
    def __init__(self, load: Callable[[], Net]) -> None:
        first = load()
        self.facts, self.shape = first.facts, first.shape

        @lru_cache(KEPT_SHAPES)
        def lane(shape: tuple[int, ...]) -> _Lane:
            rows = 1 if self.shape[0] == 1 else max(1, VALUES_A_BATCH // math.prod(shape))
            return _Lane(load, rows)

        self._lane = lane

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        return self._lane(batch.shape[1:])(batch)


class _Lane:
    """The calls of one shape. Those that come while its session is busy make the next batch."""

    def __init__(self, load: Callable[[], Net], rows: int) -> None:
        self._net, self._rows, self._thread = lru_cache(1)(load), rows, ThreadPoolExecutor(1)
        self._waiting: SimpleQueue[tuple[np.ndarray, Future[np.ndarray]]] = SimpleQueue()

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        if len(batch) == self._rows:
            return self._thread.submit(lambda: self._net()(batch)).result()
        answer: Future[np.ndarray] = Future()
        self._waiting.put((batch, answer))
        self._thread.submit(self._answer_waiting)
        return answer.result()

    def _answer_waiting(self) -> None:
        if not (calls := [self._waiting.get() for _ in range(self._waiting.qsize())]):
            return
        batches = [batch for batch, _ in calls]
        try:
            filler = np.zeros((-sum(map(len, batches)) % self._rows, *batches[0].shape[1:]), batches[0].dtype)
            whole = np.concatenate([*batches, filler])
            output = np.concatenate(list(map(self._net(), np.split(whole, len(whole) // self._rows))))
        except Exception as error:  # ONNX Runtime's errors have no common class
            for _, answer in calls:
                answer.set_exception(error)
        else:
            parts = np.split(output, np.cumsum(list(map(len, batches))))
            for (_, answer), part in zip(calls, parts, strict=False):
                answer.set_result(part)
