"""Shares work out among processes, since much of reading and interpreting holds Python's lock."""

import gc
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import psutil

T = TypeVar("T")
R = TypeVar("R")

IDLE_SECONDS = 30  # a process then ends, also if the one that started it was killed
BYTES_A_PROCESS = 2**30
OBJECTS_BETWEEN_COLLECTIONS = 100_000
# Without these, glibc gives each scan's memory back, and a tenth of the time goes to getting it again.
KEEPING_MEMORY = {
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TOP_PAD_": str(2**26),
    "MALLOC_ARENA_MAX": "1",
}

_allowed: ContextVar[int] = ContextVar("processes", default=1)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usable_threads() -> int:
    """The cores, or this process's share of them."""
    share = os.environ.get("OMP_NUM_THREADS", "")
    return int(share) if share.isdecimal() and int(share) else usable_cores()


def usable_processes() -> int:
    """One for each core, as far as the free memory goes."""
    return max(1, min(usable_cores(), psutil.virtual_memory().available // BYTES_A_PROCESS))


def child_environment(threads: int) -> dict[str, str]:
    """For a process that reads or interprets."""
    limits = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")
    return dict.fromkeys(limits, str(threads)) | KEEPING_MEMORY


def collect_seldom() -> None:
    """Raise the threshold, since on a book's million objects the default takes a fifth of the time."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


@contextmanager
def allowing(processes: int) -> Iterator[None]:
    """Lets `pool` and `spread` use so many processes. If the block fails, their work is dropped."""
    token = _allowed.set(processes)
    try:
        yield
    except BaseException:
        if processes > 1:
            _executor().shutdown(kill_workers=True)  # type: ignore[call-arg]
        raise
    finally:
        _allowed.reset(token)


def pool() -> Executor | None:
    return _executor() if _allowed.get() > 1 else None


def start(work: Callable[[], R], *, here: bool = False) -> Future[R]:
    """Has another process begin the work. If none is allowed, or with `here`, it is done at once."""
    if not here and (executor := pool()):
        return executor.submit(work)
    done: Future[R] = Future()
    done.set_result(work())
    return done


def spread(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """The function of each item, in order."""
    executor = pool() if len(items) > 1 else None
    return list(executor.map(function, items) if executor else map(function, items))


def _executor() -> Executor:
    import loky  # not above: a command that needs no processes starts sooner

    executor: Executor = loky.get_reusable_executor(
        _allowed.get(), timeout=IDLE_SECONDS, initializer=_begin, env=os.environ | child_environment(1)
    )
    return executor


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command to handle
    collect_seldom()
