"""`muutto extract`: from files to a CSV file of records, with no database."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from extraction.commands.console import progress, run, say
from extraction.formats import listing
from extraction.formats.books import BookFiles, OpeningFiles
from extraction.formats.errors import InputError
from extraction.formats.files import FileError
from extraction.formats.gathering import Gathered, gather
from extraction.formats.options import BookOptions, add_book_arguments
from extraction.formats.pagexml.folder import PageFolder
from extraction.formats.pagexml.writing import Dialect
from extraction.formats.record_csv import RecordWriter, open_records
from extraction.interpreting.book import interpret
from extraction.reading.geometries import GeometryError, load_geometry
from extraction.reading.opening import read_opening
from extraction.reading.readers import Reader, ReaderError, load_reader, settle_reader
from records.cells import OpeningCells
from records.reasons import SENTENCES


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
        with open_records(options.out) as records:
            extraction = _Extraction(records, pages, options.reader, options.geometry)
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
    reader_name: str | None
    geometry_name: str | None
    openings: int = 0
    failures: int = 0
    _reader: Reader | None = field(default=None, init=False)

    def run(self, books: list[BookFiles]) -> None:
        with progress(sum(len(book.openings) for book in books), " openings") as bar:
            for book in books:
                bar.set_description(book.title, refresh=False)
                read = []
                for opening in book.openings:
                    read += self._take(opening)
                    bar.update()
                if read:
                    self._interpret(book, read)
        if not self.openings:
            raise InputError("no file could be read")

    def _take(self, opening: OpeningFiles) -> Iterator[tuple[OpeningFiles, OpeningCells]]:
        try:
            cells = opening.cells() or self._read(opening)
            yield opening, cells
            if self.pages and cells.tables:
                self.pages.write(opening, cells)
        except FileError as error:
            self.failures += 1
            say(f"Refused {error}")

    def _read(self, opening: OpeningFiles) -> OpeningCells:
        scan = opening.decode()
        if self._reader is None:  # only now, since PAGE XML and CSV files need none
            name, notice = settle_reader(self.reader_name)
            if notice:
                say(notice)
            self._reader = load_reader(name)
        geometry = load_geometry(self.geometry_name)
        try:
            return opening.with_years(read_opening(scan, opening.image, self._reader, geometry))
        except (ReaderError, GeometryError):
            raise
        except Exception as error:  # one odd page must not cost the hours spent on the others
            raise FileError(opening.files[0].path, f"reading it failed ({error!r})") from error

    def _interpret(self, book: BookFiles, read: list[tuple[OpeningFiles, OpeningCells]]) -> None:
        interpretation = interpret([cells for _, cells in read], book.facts)
        self.openings += len(read)
        for entry in interpretation.entries:
            self.records.write(book, read[entry.opening][0], entry)
        for position, remark in sorted(interpretation.remarks.items()):
            say(f"{read[position][0].stem}: no records. {SENTENCES.get(remark, remark)}")
