"""Settling a request's reader, once and only if it is needed."""

from collections.abc import Callable
from functools import cache

from extraction.jobs.runs import ReaderChoice
from extraction.pipeline.recognition.readers.choosing import settle_reader


def reader_when_needed(
    requested: str | None, notify: Callable[[str], object], *, download: bool = True
) -> Callable[[], ReaderChoice]:
    """The result raises `ReaderError` if a reader was named and cannot be had."""

    @cache
    def settle() -> ReaderChoice:
        choice = ReaderChoice(*settle_reader(requested, download=download))
        if choice.notice:
            notify(choice.notice)
        return choice

    return settle
