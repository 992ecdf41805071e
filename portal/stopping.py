"""Stopping in order: SIGTERM and a closed terminal unwind a command just as Ctrl-C does."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def stop_on_signals() -> None:
    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _interrupt)


def exit_status(stop: KeyboardInterrupt) -> int:
    """The status that a shell reports for death by that signal."""
    return 128 + (stop.args[0] if stop.args else signal.SIGINT)


@contextmanager
def undisturbed() -> Iterator[None]:
    """Holds back stop signals until the end, for steps that would leave a process behind if cut short."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    before = {number: signal.signal(number, lambda got, _: held.append(got)) for number in STOP_SIGNALS}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt(number)
