"""`muutto extract`: from files to a CSV file of records, with no database."""

import argparse
from contextlib import nullcontext
from pathlib import Path

from extraction.commands.adapting import Adaptation, add_adapting_arguments
from extraction.commands.console import positive, run, say
from extraction.commands.extracting import Extraction
from extraction.commands.record_csv import open_records
from extraction.commands.scan_reader import ScanReader, marked_template
from extraction.pipeline.inputs import listing
from extraction.pipeline.inputs.discovery import Discovery, discover
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.formats.pagexml.folder import PageFolder
from extraction.pipeline.inputs.formats.pagexml.writing import Dialect
from extraction.pipeline.inputs.options import BookOptions, add_book_arguments
from extraction.pipeline.layout.methods import LayoutError
from extraction.pipeline.processes import allowing, collect_seldom, usable_processes
from extraction.pipeline.recognition.readers import ReaderError
from extraction.pipeline.shared_device import SharedDevice

SCANS_A_PROCESS = 3  # at the least, since one takes seconds to start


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
            extraction = Extraction(records, pages, scans, adaptation)
            extraction.run(found.books)
        openings, refused = len(extraction.openings), len(found.refused) + extraction.failures
        summary = f"{listing.count(records.count, 'record')} from {listing.count(openings, 'opening')}"
        say(summary + (f"; {refused:,} refused." if refused else "."))
        return 1 if refused or not records.count else 0


def _locations(found: Discovery) -> set[Path]:
    openings = (opening for book in found.books for opening in book.openings)
    return {path.resolve() for path in {file.location for opening in openings for file in opening.files}}
