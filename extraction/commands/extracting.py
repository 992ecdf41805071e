"""Taking books through the pipeline to their rows, with every process kept busy."""

import pickle
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from tempfile import TemporaryFile
from typing import TypeVar

from extraction.commands.adapting import Adaptation
from extraction.commands.console import progress, say
from extraction.commands.record_csv import RecordWriter
from extraction.commands.scan_reader import Book, ScanReader
from extraction.pipeline.book import InterpretedBook, interpret_book
from extraction.pipeline.duplicates.pairs import find_copies
from extraction.pipeline.facts import BookFacts
from extraction.pipeline.inputs import listing
from extraction.pipeline.inputs.books import BookFiles, OpeningFiles
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.files import FileError
from extraction.pipeline.inputs.formats.pagexml.folder import PageFolder
from extraction.pipeline.interpretation.entry import Interpretation
from extraction.pipeline.processes import start, usable_cores
from records.domain.cells import OpeningCells
from records.domain.gazetteer import load
from records.domain.reasons import SENTENCES

T = TypeVar("T")

_REMARKS = {reason.value: sentence for reason, sentence in SENTENCES.items()}


@dataclass
class Extraction:
    records: RecordWriter
    pages: PageFolder | None
    scans: ScanReader
    adaptation: Adaptation | None
    openings: list[OpeningFiles] = field(default_factory=list)  # of all books, those that gave cells
    failures: int = 0

    def run(self, books: list[BookFiles]) -> None:
        # Entries wait on disk, since a later book may have the better filming of an opening.
        with TemporaryFile() as waiting:
            gazetteer, fingerprints = load(), []
            for book, cells, done in self._interpret(books):
                self._report(cells, done.cells, done.interpretation)
                first = len(self.openings)
                self.openings += cells
                own = {first + position: taken for position, taken in done.fingerprints.items()}
                fingerprints.append((done.interpretation.parish, own))
                pickle.dump((book.title, range(first, len(self.openings)), done.interpretation), waiting)
            if not self.openings:
                raise InputError("no file could be read")
            copies = find_copies(fingerprints, gazetteer)
            for copy, original in sorted(copies.items()):
                say(f"{self.openings[copy].stem} is marked as a duplicate of {self.openings[original].stem}.")
            waiting.seek(0)
            for title, span, interpretation in (pickle.load(waiting) for _ in fingerprints):
                numbers = [self.openings[index].number for index in span]
                own_copies = {index - span.start for index in span if index in copies}
                self.records.write(title, numbers, interpretation, own_copies)

    def _interpret(
        self, books: list[BookFiles]
    ) -> Iterator[tuple[BookFiles, list[OpeningFiles], InterpretedBook]]:
        """In order. Other processes interpret all but the last, which has them all to share its work with."""
        begun: deque[tuple[BookFiles, list[OpeningFiles], Future[InterpretedBook]]] = deque()
        # A book's second readings wait behind the next book's scans, so it is taken up after those.
        for book, read, mended in _one_behind(self._read(books)):
            cells = mended()
            if self.adaptation:
                with self._going_on():
                    cells = self.adaptation.improve(book, cells, read)
            work = partial(_interpreted, cells, book.facts, keep_tables=bool(self.pages))
            begun.append((book, list(cells), start(work, here=book is books[-1])))
            while begun and (begun[0][2].done() or len(begun) > usable_cores()):
                book, openings, done = begun.popleft()
                yield book, openings, done.result()
        yield from ((book, openings, done.result()) for book, openings, done in begun)

    def _read(self, books: list[BookFiles]) -> Iterator[tuple[BookFiles, set[int], Callable[[], Book]]]:
        with progress(sum(len(book.openings) for book in books), " openings") as bar:
            coming = self._start(books[0])
            for book, following in zip(books, [*books[1:], None], strict=True):
                bar.set_description(book.title, refresh=False)
                # So that the processes never run out of scans.
                started, coming = coming, self._start(following) if following else {}
                cells: Book = {}
                read = set()
                for opening in book.openings:
                    with self._going_on():
                        brought = None if opening in started else opening.cells()
                        cells[opening] = (
                            brought or (started.pop(opening, None) or self.scans.start(opening, book.slug))()
                        )
                        if not brought:
                            read.add(len(cells) - 1)
                    bar.update()
                if cells:
                    yield book, read, self.scans.start_mending(cells, read)

    def _start(self, book: BookFiles) -> dict[OpeningFiles, Callable[[], OpeningCells]]:
        return {
            one: self.scans.start(one, book.slug) for one in book.openings if len(one.files) == 1 and one.scan
        }

    def _report(self, openings: list[OpeningFiles], cells: list[OpeningCells], found: Interpretation) -> None:
        for opening, own in zip(openings, cells, strict=True):
            if self.pages and own.tables:
                with self._going_on():
                    self.pages.write(opening, own)
        faults = Counter(own.orientation.fault for own in cells if own.orientation)
        for fault, scans in faults.items():
            first = next(own.image for own in cells if own.orientation.fault == fault)
            say(f"Made upright: {listing.count(scans, 'scan')} {fault}, {'from ' * (scans > 1)}{first}.")
        for position, remark in sorted(found.remarks.items()):
            say(f"{openings[position].stem}: no records. {_REMARKS.get(remark, remark)}")

    @contextmanager
    def _going_on(self) -> Iterator[None]:
        try:
            yield
        except FileError as error:
            self.failures += 1
            say(f"Refused {error}")


def _one_behind(items: Iterator[T]) -> Iterator[T]:
    """Gives each item only when the next has been made."""
    waiting: list[T] = []
    for item in items:
        yield from waiting
        waiting = [item]
    yield from waiting


def _interpreted(cells: Book, facts: BookFacts, *, keep_tables: bool) -> InterpretedBook:
    done = interpret_book(list(cells.values()), [one.years for one in cells], facts, load(), embargo=False)
    return done if keep_tables else replace(done, cells=[replace(own, tables=()) for own in done.cells])
