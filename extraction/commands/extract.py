"""`muutto extract`: from files to a CSV file of records, with no database."""

import argparse
import pickle
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import TypeVar

from extraction.commands.adapting import Adaptation, add_adapting_arguments
from extraction.commands.console import positive, progress, run, say
from extraction.commands.record_csv import RecordWriter, open_records
from extraction.commands.scan_reader import Book, ScanReader, marked_template
from extraction.pipeline.book import InterpretedBook, interpret_book
from extraction.pipeline.duplicates.pairs import find_copies
from extraction.pipeline.facts import BookFacts
from extraction.pipeline.inputs import listing
from extraction.pipeline.inputs.books import BookFiles, OpeningFiles
from extraction.pipeline.inputs.discovery import Discovery, discover
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.files import FileError
from extraction.pipeline.inputs.formats.pagexml.folder import PageFolder
from extraction.pipeline.inputs.formats.pagexml.writing import Dialect
from extraction.pipeline.inputs.options import BookOptions, add_book_arguments
from extraction.pipeline.interpretation.entry import Interpretation
from extraction.pipeline.layout.methods import LayoutError
from extraction.pipeline.processes import allowing, collect_seldom, start, usable_cores, usable_processes
from extraction.pipeline.recognition.readers import ReaderError
from extraction.pipeline.shared_device import SharedDevice
from records.domain.cells import OpeningCells
from records.domain.gazetteer import load
from records.domain.reasons import SENTENCES

T = TypeVar("T")

SCANS_A_PROCESS = 3  # at the least, since one takes seconds to start
_REMARKS = {reason.value: sentence for reason, sentence in SENTENCES.items()}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="muutto extract",
        description="Read books into a CSV file of records. Needs no database.",
        epilog="The exit status is 1 without any record, or if a file was refused; the rest are still read.",
    )
    add_book_arguments(parser)
    parser.add_argument("--out", metavar="FILE.csv", help="where the records go; - is standard output")
    parser.add_argument("--persons", metavar="FILE.csv", help="also write a row for each named person there")
    parser.add_argument("--page-xml", metavar="DIR", type=Path, help="also write each opening's cells there")
    parser.add_argument(
        "--page-dialect",
        choices=[dialect.value for dialect in Dialect],
        default=Dialect.TRANSKRIBUS.value,
        help="how --page-xml writes tables (default: %(default)s)",
    )
    parser.add_argument("--geometry", metavar="NAME", help="how tables are found (MUUTTO_GEOMETRY)")
    parser.add_argument(
        "--template",
        metavar="FILE.xml",
        type=Path,
        help="a page whose marked columns carry to all on its form",
    )
    parser.add_argument("--device", default="cpu", help="for the nets: cpu, cuda or cuda:N")
    parser.add_argument(
        "--processes", type=positive, metavar="N", help="scans at a time (default: one for each core)"
    )
    add_adapting_arguments(parser)
    parser.add_argument(
        "--save-readers", metavar="DIR", type=Path, help="with --adapt: keep each book's reader there"
    )

    def checked(options: argparse.Namespace) -> int:
        if not (options.out or options.dry_run):
            parser.error("say where the records go with --out FILE.csv")
        if options.out and options.persons and Path(options.out).resolve() == Path(options.persons).resolve():
            parser.error("--out and --persons need a file each")
        if (options.teacher or options.save_readers) and not options.adapt:
            parser.error("--teacher and --save-readers go with --adapt")
        return _extract(options)

    return run(parser, arguments, checked, ReaderError, LayoutError)


def _extract(options: argparse.Namespace) -> int:
    collect_seldom()
    with discover(options.paths, BookOptions.from_arguments(vars(options))) as found:
        if options.dry_run:
            for line in listing.dry_run(found):
                print(line)
            return 1 if found.refused or not found.books else 0
        for line in listing.remarks(found):
            say(line)
        if not found.books:
            raise InputError("there is nothing to read: no scan, PAGE XML or release CSV file was taken")
        inputs = _locations(found) | {path.resolve() for path in options.paths}
        for option, target in (("--out", options.out), ("--persons", options.persons)):
            if target and Path(target).resolve() in inputs:
                raise InputError(f"{option} {target} would overwrite an input")
        pages = options.page_xml and PageFolder(options.page_xml, Dialect(options.page_dialect), inputs)
        template = options.template and marked_template(options.template)
        scans = ScanReader(options.reader, options.geometry, options.device, template)
        adaptation = Adaptation(scans, options.teacher, options.save_readers) if options.adapt else None
        openings = sum(bool(opening.scan) for book in found.books for opening in book.openings)
        processes = options.processes or max(1, min(usable_processes(), openings // SCANS_A_PROCESS))
        with (
            SharedDevice.if_needed(options.device, processes) or nullcontext(),
            allowing(processes),
            open_records(options.out, options.persons) as records,
        ):
            extraction = _Extraction(records, pages, scans, adaptation)
            extraction.run(found.books)
        openings, refused = len(extraction.openings), len(found.refused) + extraction.failures
        summary = f"{listing.count(records.count, 'record')} from {listing.count(openings, 'opening')}"
        say(summary + (f"; {refused:,} refused." if refused else "."))
        return 1 if refused or not records.count else 0


def _locations(found: Discovery) -> set[Path]:
    openings = (opening for book in found.books for opening in book.openings)
    return {path.resolve() for path in {file.location for opening in openings for file in opening.files}}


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


@dataclass
class _Extraction:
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
