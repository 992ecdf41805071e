"""Storing one book's files and queueing its run, all of it or nothing."""

import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace

from django.contrib.auth.models import User
from django.db import transaction

from extraction.adding.arrivals import Arrival, Known, place_in_book
from extraction.adding.scans import ScanShelf, shelving
from extraction.formats.books import BookFiles
from extraction.formats.errors import Refusal
from extraction.formats.files import FileError
from extraction.formats.listing import count
from extraction.formats.options import BookOptions
from extraction.jobs.turns import fair_turns
from extraction.locks import lock_book
from extraction.models import Job
from extraction.publishing.facts import snapshot_facts
from extraction.runs import NO_READER, ReaderChoice, start_run
from records.cells import OpeningCells
from records.models import Book, Document, Opening


@dataclass(frozen=True, slots=True)
class Request:
    """What holds for every book of one command or upload."""

    reader: Callable[[], ReaderChoice]  # asked only if there is a scan to read
    options: BookOptions = field(default_factory=BookOptions)
    public_scans: bool = False
    made_up: bool = False
    author: User | None = None
    into: Book | None = None  # every file joins this book, whatever its name
    turns: Iterator[int] = field(default_factory=fair_turns)


@dataclass(slots=True)
class Added:
    book: Book | None = None  # None if no file could be taken
    new: int = 0
    updated: int = 0  # openings that got new cells, or the scan that they lacked
    known: int = 0
    new_facts: bool = False
    refused: list[Refusal] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        parts = [
            f"{count(self.new, 'opening')} added" if self.new else "nothing new" if not self.updated else "",
            f"{count(self.updated, 'opening')} updated" if self.updated else "",
            f"{self.known:,} already there" if self.known else "",
            "facts updated" if self.new_facts else "",
        ]
        return f"{self.book}: {', '.join(filter(None, parts))}"


def add_book(files: BookFiles, request: Request, advance: Callable[[], object] = lambda: None) -> Added:
    """Bad files are listed in the result. `advance` is called for each opening."""
    added = Added()
    arrivals = []
    for opening in files.openings:
        try:
            arrivals.append(Arrival.of(opening))
        except FileError as error:
            added.refused.append(Refusal(error.path, error.cause))
            advance()
    slug = request.into.slug if request.into else re.sub(r"[^a-z0-9_-]", "-", files.slug)
    if not request.options.book and not Book.objects.filter(slug=slug).exists():
        slug = home.slug if (home := Known(arrivals).home()) else slug
    with shelving(slug) as shelf, transaction.atomic():
        lock_book(slug)
        book = Book.objects.filter(slug=slug).first() or Book(slug=slug, title=files.title)
        intake = _Intake(book, request, shelf, Known(arrivals), added)
        for arrival in arrivals:
            try:
                intake.take(arrival)
            except FileError as error:
                added.refused.append(Refusal(error.path, error.cause))
            advance()
        if book.pk or intake.fresh:
            added.book = book
            _save_facts(book, files, request, added)
            intake.save()
            _queue(book, intake.documents, request, added)
    added.refused = list(dict.fromkeys(added.refused))
    return added


class _Intake:
    def __init__(self, book: Book, request: Request, shelf: ScanShelf, known: Known, added: Added) -> None:
        self.book, self.request, self.shelf, self.known, self.added = book, request, shelf, known, added
        self.present = list(book.openings.all()) if book.pk else []
        self.by_place = {place_in_book(opening.image, opening.frame): opening for opening in self.present}
        self.fresh: list[Opening] = []
        self.documents: list[Document] = []

    def take(self, arrival: Arrival) -> None:
        files = arrival.files
        opening = self.known.opening(arrival)
        if opening and (opening.book_id != self.book.pk or opening.pk is None):
            where = f"{opening.image} in {opening.book}"
            self.added.notices.append(f"{files.files[0].path} is already there, as {where}.")
            self.added.known += 1
            return
        new_scan = bool(files.scan) and not (opening and opening.scan)
        size = files.measure() if new_scan else None
        cells = None if arrival.cells_digest in self.known.cells else files.cells()
        if not (new_scan or cells):
            self.added.known += 1
            return
        if opening is None:
            opening = self.by_place.get(place_in_book(files.image, files.frame))
            if opening and opening.scan and new_scan:  # another picture under the same name
                opening = None
        if opening is None:
            opening = Opening(
                book=self.book, number=files.number, image=files.image[-255:], frame=files.frame
            )
            opening.sshy_url = "" if self.request.made_up or len(files.sshy_url) > 300 else files.sshy_url
        elif not (size and cells):
            _check_sizes(opening, size, cells, files.files[0].path)
        self._fill(opening, arrival, size, cells)

    def _fill(
        self, opening: Opening, arrival: Arrival, size: tuple[int, int] | None, cells: OpeningCells | None
    ) -> None:
        if size and arrival.files.scan:
            opening.scan = self.shelf.put(arrival.files.scan, arrival.scan_sha256)
            opening.sha256, (opening.width, opening.height) = arrival.scan_sha256, size
            opening.image = arrival.files.image[-255:]
            self.known.scans[opening.sha256, opening.frame] = opening
        if cells:
            if not opening.scan:
                opening.width, opening.height = cells.width, cells.height
            self.documents.append(
                Document(
                    opening=opening,
                    reader=cells.reader[:300],
                    imported=True,
                    source_digest=arrival.cells_digest,
                    content=replace(cells, image=opening.image).to_bytes(),
                )
            )
        if opening.pk:
            opening.save(update_fields=["image", "scan", "sha256", "width", "height"])
            self.added.updated += 1
        else:
            self.fresh.append(opening)
            self.added.new += 1

    def save(self) -> None:
        # A second batch of loose files numbers itself from one again, and belongs after the first.
        taken = {opening.number for opening in self.present}
        if any(opening.number in taken and not opening.sshy_url for opening in self.fresh):
            shift = max(taken) + 1 - min(opening.number for opening in self.fresh)
            for opening in self.fresh:
                opening.number += shift
        Opening.objects.bulk_create(self.fresh)
        Document.objects.bulk_create(self.documents, batch_size=200)


def _check_sizes(
    opening: Opening, scan: tuple[int, int] | None, cells: OpeningCells | None, path: str
) -> None:
    """A scan and its outlines that come apart must be in the same pixels."""
    size = scan or (cells and opening.scan and (cells.width, cells.height))
    if size and size[0] and opening.width and size != (opening.width, opening.height):
        raise FileError(
            path,
            f"it is for {size[0]} x {size[1]} pixels, but the stored {opening.image} is for "
            f"{opening.width} x {opening.height}; add the scan and its PAGE XML together",
        )


def _save_facts(book: Book, files: BookFiles, request: Request, added: Added) -> None:
    """What the options say outranks what is stored, and that outranks what the file names say."""
    before, facts, options = snapshot_facts(book), files.facts, request.options
    if options.parish or not book.parish_id:
        book.parish_id = facts.parish
    if options.years or not (book.first_year or book.last_year):
        book.first_year, book.last_year = facts.first_year, facts.last_year
    if facts.direction:
        book.direction = facts.direction.value
    if files.image_count or not book.layouts:
        book.layouts = [asdict(layout) for layout in facts.layouts]
    book.image_count = files.image_count or book.image_count
    book.scans_public |= request.public_scans
    book.made_up |= request.made_up
    added.new_facts = book.pk is not None and snapshot_facts(book) != before
    book.save()


def _queue(book: Book, documents: list[Document], request: Request, added: Added) -> None:
    """Also takes up again what an earlier run left unread or unpublished."""
    unfinished = Job.objects.filter(book=book).unfinished()
    unread = book.openings.exclude(scan="").filter(documents=None).order_by("number", "id")
    read = list(unread.exclude(pk__in=unfinished.exclude(opening=None).values("opening")))
    stalled = book.published_run_id is None and not unfinished.exists()
    if read or documents or stalled or added.new_facts:
        reader = request.reader() if read else NO_READER
        start_run(
            book, read=read, reader=reader, documents=documents, author=request.author, turns=request.turns
        )
