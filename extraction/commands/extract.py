"""`muutto extract`: from files to a CSV file of records, with no database."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from extraction.commands.console import progress, run, say
from extraction.commands.record_csv import RecordWriter, open_records
from extraction.commands.scan_reader import ScanReader, marked_template
from extraction.pipeline.inputs import listing
from extraction.pipeline.inputs.books import BookFiles, OpeningFiles
from extraction.pipeline.inputs.discovery import Gathered, gather
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.files import FileError
from extraction.pipeline.inputs.formats.pagexml.folder import PageFolder
from extraction.pipeline.inputs.formats.pagexml.writing import Dialect
from extraction.pipeline.inputs.options import BookOptions, add_book_arguments
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.layout.methods import GeometryError
from extraction.pipeline.recognition.readers import ReaderError
from records.domain.cells import OpeningCells
from records.domain.reasons import SENTENCES

_REMARKS = {reason.value: sentence for reason, sentence in SENTENCES.items()}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="muutto extract",
        description="Read books into a CSV file of records. Needs no database.",
        epilog="The exit status is 1 if any file was refused; the others are still extracted.",
    )
    add_book_arguments(parser)
    parser.add_argument("--out", metavar="FILE.csv", help="where the records go; - is standard output")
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
    parser.add_argument("--device", default="cpu", help="for the reader: cpu, cuda or cuda:N")

    def checked(options: argparse.Namespace) -> int:
        if not (options.out or options.dry_run):
            parser.error("say where the records go with --out FILE.csv")
        return _extract(options)

    return run(parser, arguments, checked, ReaderError, GeometryError)


def _extract(options: argparse.Namespace) -> int:
    with gather(options.paths, BookOptions.from_arguments(vars(options))) as found:
        if options.dry_run:
            for line in listing.dry_run(found):
                print(line)
            return 1 if found.refused or not found.books else 0
        for line in listing.remarks(found):
            say(line)
        if not found.books:
            raise InputError("there is nothing to read: no scan, PAGE XML or release CSV file was taken")
        inputs = _locations(found) | {path.resolve() for path in options.paths}
        if Path(options.out).resolve() in inputs:
            raise InputError(f"--out {options.out} would overwrite an input")
        pages = options.page_xml and PageFolder(options.page_xml, Dialect(options.page_dialect), inputs)
        template = options.template and marked_template(options.template)
        scans = ScanReader(options.reader, options.geometry, options.device, template)
        with open_records(options.out) as records:
            extraction = _Extraction(records, pages, scans)
            extraction.run(found.books)
        refused = len(found.refused) + extraction.failures
        say(
            f"{listing.count(records.count, 'record')} from {listing.count(extraction.openings, 'opening')}"
            + (f"; {refused:,} refused." if refused else ".")
        )
        return 1 if refused else 0


def _locations(found: Gathered) -> set[Path]:
    openings = (opening for book in found.books for opening in book.openings)
    return {path.resolve() for path in {file.location for opening in openings for file in opening.files}}


@dataclass
class _Extraction:
    records: RecordWriter
    pages: PageFolder | None
    scans: ScanReader
    openings: int = 0
    failures: int = 0

    def run(self, books: list[BookFiles]) -> None:
        with progress(sum(len(book.openings) for book in books), " openings") as bar:
            for book in books:
                bar.set_description(book.title, refresh=False)
                if cells := self._cells(book, bar.update):
                    self._write_pages(cells)
                    self._write_records(book, cells)
        if not self.openings:
            raise InputError("no file could be read")

    def _cells(self, book: BookFiles, advance: Callable[[], object]) -> dict[OpeningFiles, OpeningCells]:
        cells, read = {}, {}
        for opening in book.openings:
            with self._going_on():
                if brought := opening.cells():
                    cells[opening] = brought
                else:
                    cells[opening] = read[opening] = self.scans.read(opening)
            advance()
        return cells | self.scans.mend(read)

    def _write_pages(self, cells: dict[OpeningFiles, OpeningCells]) -> None:
        for opening, own in cells.items():
            if self.pages and own.tables:
                with self._going_on():
                    self.pages.write(opening, own)

    def _write_records(self, book: BookFiles, cells: dict[OpeningFiles, OpeningCells]) -> None:
        openings, interpretation = list(cells), interpret(list(cells.values()), book.facts)
        self.openings += len(openings)
        self.records.write(book.title, [opening.number for opening in openings], interpretation)
        for position, remark in sorted(interpretation.remarks.items()):
            say(f"{openings[position].stem}: no records. {_REMARKS.get(remark, remark)}")

    @contextmanager
    def _going_on(self) -> Iterator[None]:
        try:
            yield
        except FileError as error:
            self.failures += 1
            say(f"Refused {error}")
