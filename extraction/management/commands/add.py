import sys
from argparse import ArgumentParser
from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from django.core.management.base import BaseCommand, CommandError, OutputWrapper
from django.db import Error as DatabaseError
from django.db.models import Count, Max
from tqdm import tqdm

from extraction.commands.adapting import add_adapting_arguments
from extraction.commands.console import positive, progress
from extraction.intake.books import Request, add_book
from extraction.intake.catalogue import store_catalogue, stored_catalogue
from extraction.intake.readers import reader_when_needed
from extraction.jobs.failures import describe
from extraction.jobs.runs import adapt
from extraction.jobs.waiting import work_here
from extraction.management.options import add_device_option
from extraction.models import Job, Queue, Worker
from extraction.pipeline.inputs import listing
from extraction.pipeline.inputs.discovery import Discovery, discover
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.listing import count
from extraction.pipeline.inputs.options import BookOptions, add_book_arguments
from extraction.pipeline.processes import collect_seldom, usable_processes
from extraction.pipeline.recognition.readers import ReaderError, settle_reader
from extraction.publishing.closures import closure_notices
from records.exports.withdrawing import withdrawal_notices
from records.models import Book, Record
from records.store.gazetteer import current_gazetteer

SHOWN_REMARKS = 5
NOTHING_TO_TAKE = "There is nothing here that Muutto can take."


class NoRecordsError(CommandError):
    pass


class Command(BaseCommand):
    help = "Take files, folders or archives into the portal, and queue them to be read and interpreted."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_book_arguments(parser)
        parser.add_argument("--public-scans", action="store_true", help="let everybody see these scans")
        parser.add_argument("--into", metavar="SLUG", help="add all the files to this stored book")
        parser.add_argument(
            "--keep-facts",
            action="store_true",
            help="leave the facts and scans' privacy of stored books alone",
        )
        parser.add_argument("--made-up", action="store_true", help="mark the books as synthetic")
        parser.add_argument(
            "--wait", action="store_true", help="return when they are processed; do it here if no worker runs"
        )
        parser.add_argument(
            "--processes",
            type=positive,
            default=usable_processes(),
            metavar="N",
            help="jobs at a time for --wait (default here: %(default)s)",
        )
        add_device_option(parser)
        add_adapting_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        collect_seldom()
        earlier_job = Job.objects.aggregate(last=Max("pk"))["last"] or 0
        self.refused = 0
        try:
            if options["teacher"] and not options["adapt"]:
                raise InputError("--teacher goes with --adapt")
            teacher = settle_reader(options["teacher"])[0] if options["teacher"] else ""
            books = self._take(options)
            if options["adapt"]:
                adapt(books, teacher)
        except (InputError, ReaderError) as error:
            raise CommandError(error, returncode=2) from error
        except OSError as error:  # while an archive is unpacked
            raise CommandError(f"Nothing was added: {describe(error)}.") from error
        failed = 0
        if options["wait"] and books:
            waiting_since = Job.objects.filter(book__in=books).unfinished().order_by("pk").first()
            earlier_job = min(earlier_job, waiting_since.pk - 1) if waiting_since else earlier_job
            try:
                self._wait(books, options["processes"], options["device"])
            except DatabaseError as error:
                raise CommandError(f"The books stay queued: {describe(error)}.") from error
            failed = self._report(books, earlier_job)
        elif Job.objects.filter(book__in=books).unfinished().exists():
            served = Worker.objects.serving(Queue.CPU).exists()
            self.stdout.write("Queued." if served else "Queued, for `muutto serve` or `muutto worker` to do.")
        troubles = [f"{count(self.refused, 'file')} refused"] * bool(self.refused)
        troubles += [f"{count(failed, 'job')} failed"] * bool(failed)
        if troubles:
            raise CommandError(f"{', and '.join(troubles)}.")
        if options["wait"] and books and not Record.objects.filter(book__in=books).exists():
            raise NoRecordsError("The files are stored, but no records were found in them.")

    def _take(self, options: dict[str, Any]) -> set[int]:
        book_options = BookOptions.from_arguments(options)
        into = _stored_book(options["into"]) if options["into"] else None
        if into:
            book_options = replace(book_options, book=into.title)
        with discover(options["paths"], book_options, current_gazetteer(), stored_catalogue()) as found:
            is_empty = not (found.books or found.refused or found.catalogue.books)
            if options["dry_run"]:
                for line in listing.dry_run(found):
                    self.stdout.write(line)
                self.refused = len(found.refused)
                if is_empty:
                    raise CommandError(NOTHING_TO_TAKE)
                return set()
            for line in listing.remarks(found):
                self._warn(line)
            self.refused = len(found.refused)
            if is_empty:
                raise CommandError(NOTHING_TO_TAKE)
            request = Request(
                reader_when_needed(options["reader"], self._warn),
                book_options,
                public_scans=options["public_scans"],
                made_up=options["made_up"],
                into=into,
                keep_facts=options["keep_facts"],
            )
            if options["reader"]:
                request.reader()  # a misspelt name is found before anything is copied
            if found.catalogue.books:
                self.stdout.write(store_catalogue(found.catalogue))
            return self._store(found, request)

    def _store(self, found: Discovery, request: Request) -> set[int]:
        books = set()
        with progress(sum(len(book.openings) for book in found.books), " openings", desc="Storing") as bar:
            for files in found.books:
                try:
                    added = add_book(files, request, bar.update)
                except (OSError, DatabaseError) as error:
                    raise CommandError(
                        f"{files.title} was not stored: {describe(error)}. "
                        "Mend that and give the same command, which goes on from here."
                    ) from error
                self.refused += len(added.refused)
                for line in (*(f"Refused {refusal}" for refusal in added.refused), *added.notices):
                    self._warn(line)
                if added.book:
                    books.add(added.book.pk)
                    _say(self.stdout, str(added))
        return books

    def _wait(self, books: Collection[int], processes: int, device: str) -> None:
        unfinished = Job.objects.filter(book__in=books).unfinished()

        def left() -> int:
            """Count the jobs to go, with the interpreting of each run that is still being read."""
            reading = unfinished.filter(queue=Queue.GPU).aggregate(runs=Count("run", distinct=True))
            return unfinished.count() + reading["runs"]

        with progress(total := left(), " jobs", desc="Processing", smoothing=0) as bar:
            work_here(books, processes, device, lambda: bar.update(max(0, total - left() - bar.n)))

    def _report(self, books: Collection[int], earlier_job: int) -> int:
        counted = Book.objects.filter(pk__in=books).annotate(found=Count("records"))
        for book in counted.order_by("title"):
            self.stdout.write(f"{book}: {count(book.found, 'record')}")
            for notice in closure_notices(book):
                self._warn(notice)
            for opening in () if book.found else book.openings.exclude(remark="")[:SHOWN_REMARKS]:
                self._warn(f"No records in {opening}: {opening.remark}")
        for notice in withdrawal_notices().values():
            self._warn(notice)
        ended = Job.objects.filter(book__in=books, pk__gt=earlier_job).select_related("book", "opening")
        failures = ended.filter(state=Job.State.FAILED).order_by("pk")
        for job in failures:
            self._warn(f"Failed {job}: {job.cause}")
        cancelled = ended.filter(state=Job.State.CANCELLED).count()
        if cancelled:
            self._warn(f"{count(cancelled, 'job')} cancelled in the admin.")
        return len(failures) + cancelled

    def _warn(self, line: str) -> None:
        _say(self.stderr, line)


def _stored_book(slug: str) -> Book:
    if book := Book.objects.filter(slug=slug).first():
        return book
    raise InputError(f"no book has the slug {slug!r}, which is the end of its address on the site")


def _say(stream: OutputWrapper, line: str) -> None:
    """Write a line, on a terminal above the progress bar."""
    with tqdm.external_write_mode() if sys.stderr.isatty() else nullcontext():
        stream.write(line)
