"""Keeps the training device supplied with batches."""

from collections import deque
from collections.abc import Generator
from queue import Empty, Queue
from random import Random
from threading import Thread

from torch.utils.data import DataLoader

from extraction.training.reader.batches import Batch, Batches

REMEMBERED_BATCHES = 200


def feed(batches: Batches, workers: int) -> Generator[Batch, None, None]:
    """With workers, a GPU that outruns them is given a recent batch again, to be worn differently."""
    if not workers:
        yield from batches
        return
    loader = iter(
        DataLoader(
            batches, batch_size=None, num_workers=workers, in_order=False, multiprocessing_context="fork"
        )
    )
    fresh: Queue[Batch | Exception] = Queue(workers)
    stopping = False

    def fetch() -> None:
        try:
            while not stopping:
                fresh.put(Batch(*(tensor.clone() for tensor in next(loader))))  # frees the shared memory
        except Exception as error:
            fresh.put(error)

    thread = Thread(target=fetch, daemon=True)
    thread.start()
    recent: deque[Batch] = deque(maxlen=REMEMBERED_BATCHES)
    rng = Random(0)
    try:
        while True:
            try:
                batch = fresh.get(block=len(recent) < workers)
            except Empty:
                yield rng.choice(recent)
                continue
            if isinstance(batch, Exception):
                raise batch
            recent.append(batch)
            yield batch
    finally:
        stopping = True
        while not fresh.empty():
            fresh.get()
        thread.join()
