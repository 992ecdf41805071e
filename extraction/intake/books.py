"""Storing one book's files and queueing its run, all of it or nothing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import msgspec
from django.contrib.auth.models import User
from django.db import transaction

from extraction.intake.catalogue import look_up
from extraction.intake.cells import combined, latest_document, other_people
from extraction.intake.choosing_book import Home, UnclearBookError, find_home
from extraction.intake.facts import FactChanges, fact_changes
from extraction.intake.known_files import Known, Upload, place_in_book
from extraction.intake.scans import ScanShelf, shelving
from extraction.jobs.runs import NO_READER, ReaderChoice, start_run
from extraction.jobs.turns import fair_turns
from extraction.models import Job
from extraction.models.locks import lock_book
from extraction.pipeline.inputs.books import BookFiles
from extraction.pipeline.inputs.errors import Refusal
from extraction.pipeline.inputs.files import FileError
from extraction.pipeline.inputs.listing import count
from extraction.pipeline.inputs.options import BookOptions
from extraction.publishing.facts import FIELDS
from records.domain.cells import OpeningCells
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
    keep_facts: bool = False  # a stored book's facts stay, and `Added.proposed` has what would change
    turns: Iterator[int] = field(default_factory=fair_turns)


@dataclass(slots=True)
class Added:
    book: Book | None = None  # None if no file could be taken
    new: int = 0
    updated: int = 0  # openings that got new cells or years, or the scan that they lacked
    known: int = 0
    changed: FactChanges = field(default_factory=FactChanges)  # of a book that was there before
    proposed: FactChanges = field(default_factory=FactChanges)
    refused: list[Refusal] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        parts = [
            f"{count(self.new, 'opening')} added" if self.new else "nothing new" if not self.updated else "",
            f"{count(self.updated, 'opening')} updated" if self.updated else "",
            f"{self.known:,} already there" if self.known else "",
            f"facts updated: {self.changed}" if self.changed else "",
        ]
        return f"{self.book}: {', '.join(filter(None, parts))}"


def add_book(files: BookFiles, request: Request, advance: Callable[[], object] = lambda: None) -> Added:
    """Bad files are listed in the result. `advance` is called for each opening."""
    added = Added()
    uploads = []
    for opening in files.openings:
        try:
            uploads.append(Upload.of(opening))
        except FileError as error:
            added.refused.append(Refusal(error.path, error.cause))
            advance()
    try:
        while not _store(_home(files, uploads, request), files, uploads, request, added, advance):
            pass
    except UnclearBookError as error:
        added.refused.append(Refusal(files.title, str(error)))
    added.refused = list(dict.fromkeys(added.refused))
    return added


def _home(files: BookFiles, uploads: Sequence[Upload], request: Request) -> Home:
    if request.into is None:
        return find_home(files, uploads, request.options)
    if not Book.objects.filter(pk=request.into.pk).exists():
        raise UnclearBookError(f"{request.into} has been deleted")
    return Home(request.into.slug, request.into.title)


def _store(
    home: Home,
    files: BookFiles,
    uploads: Sequence[Upload],
    request: Request,
    added: Added,
    advance: Callable[[], object],
) -> bool:
    """False, with nothing done, if somebody has made or deleted the book since it was chosen."""
    with shelving(home.slug) as shelf, transaction.atomic():
        lock_book(home.slug)
        book = Book.objects.filter(slug=home.slug).first() or Book(slug=home.slug, title=home.title)
        if home.stored != bool(book.pk):
            return False
        intake = _Intake(book, request, shelf, uploads, added)
        for upload in uploads:
            try:
                intake.take(upload)
            except FileError as error:
                added.refused.append(Refusal(error.path, error.cause))
            advance()
        if intake.fresh or intake.met:
            added.book = book
            added.notices += filter(None, [home.notice])
            _save_facts(book, files, request, added, intake.other_scans())
            look_up(book)
            intake.save()
            _queue(book, intake, request, added)
    return True


class _Intake:
    def __init__(
        self, book: Book, request: Request, shelf: ScanShelf, uploads: Sequence[Upload], added: Added
    ) -> None:
        self.book, self.request, self.shelf, self.added = book, request, shelf, added
        self.known = Known(uploads)
        self.present = list(book.openings.all()) if book.pk else []
        self.by_place = {place_in_book(opening.image, opening.frame): opening for opening in self.present}
        copies = sum(bool(self.known.elsewhere(upload, book)) for upload in uploads)
        self.mostly_copies = 2 * copies > len(uploads)
        self.fresh: list[Opening] = []
        self.met: set[int] = set()  # the stored openings that the files were for
        self.scans = {upload.scan_sha256 for upload in uploads}
        self.documents: list[Document] = []
        self.new_years = False

    def other_scans(self) -> int:
        """How many of the book's scans are not among the files."""
        return sum(bool(opening.scan) and opening.sha256 not in self.scans for opening in self.present)

    def take(self, upload: Upload) -> None:
        files = upload.files
        opening = self.known.with_cells(upload, self.book)
        cells = None if opening else files.cells()
        opening = opening or self._with_scan(upload, cells)
        if opening and opening.removed:
            way = "To put it back, use Pages on the book's page in the admin."
            self.added.notices.append(f"{files.files[0].path} has been taken out of {self.book}. {way}")
            self.met.add(opening.pk)
            self.added.known += 1
            return
        if twin := self._twin(upload, opening):
            self.added.notices.append(f"{files.files[0].path} is already there, as {twin} in {twin.book}.")
            self.added.known += 1
            return
        new_scan = bool(files.scan) and not (opening and opening.scan)
        size = files.measure() if new_scan else None
        if new_scan and self.book.scans_public and not self.request.public_scans:
            raise FileError(
                files.files[0].path,
                f"it would be public, as the scans of {self.book} are. If it may be, add it with "
                "--public-scans (in the admin, tick Public scans); if not, make that book's scans private",
            )
        if opening is None:
            opening = self.by_place.get(upload.place)
            if opening and opening.scan and new_scan:  # another picture under the same name
                opening = None
        if opening and cells and (stored := self._cells(opening)):
            cells = combined(stored, cells, files.table_names)
            cells = None if files.tables and cells == stored else cells
        new_years = opening and files.scan and files.years not in ((), opening.year_headings())
        if opening and not (new_scan or cells or new_years):
            self.met.add(opening.pk)
            self.added.known += 1
            return
        if opening is None:
            opening = Opening(
                book=self.book, number=files.number, image=files.image[-255:], frame=files.frame
            )
            opening.sshy_url = "" if self.request.made_up or len(files.sshy_url) > 300 else files.sshy_url
        elif not (size and cells):
            check_sizes(opening, size, cells, files.files[0].path)
        self._fill(opening, upload, size, cells)

    def _with_scan(self, upload: Upload, cells: OpeningCells | None) -> Opening | None:
        """The book's opening that has this scan, unless one picture stands in for several pages."""
        opening = self.known.with_scan(upload, self.book)
        if opening and cells and place_in_book(opening.image, opening.frame) != upload.place:
            return None if other_people(self._cells(opening, imported_only=True), cells) else opening
        return opening

    def _twin(self, upload: Upload, own: Opening | None) -> Opening | None:
        """The opening that makes these files needless. A blank page belongs to each book that has it."""
        if own:
            return None if own.pk else own
        other = self.known.elsewhere(upload, self.book)
        return other if other and (self.mostly_copies or other.records.exists()) else None

    def _cells(self, opening: Opening, imported_only: bool = False) -> OpeningCells | None:
        document = next((document for document in self.documents if document.opening is opening), None)
        document = document or (latest_document(opening) if opening.pk else None)
        return document.cells() if document and (document.imported or not imported_only) else None

    def _fill(
        self, opening: Opening, upload: Upload, size: tuple[int, int] | None, cells: OpeningCells | None
    ) -> None:
        if size and upload.files.scan:
            opening.scan = self.shelf.put(upload.files.scan, upload.scan_sha256)
            opening.sha256, opening.scan_size = upload.scan_sha256, size
            opening.image = upload.files.image[-255:]
            self.known.note_scan(opening)
        if opening.scan and upload.files.years:
            opening.file_years, self.new_years = msgspec.to_builtins(upload.files.years), True
        if cells:
            if not opening.scan:
                opening.scan_size = cells.scan_size
            self.documents.append(
                Document(
                    opening=opening,
                    reader=cells.reader[:300],
                    imported=True,
                    source_digest=upload.cells_digest,
                    content=replace(cells, image=opening.image).to_bytes(),
                )
            )
        if opening.pk:
            opening.save(update_fields=["image", "scan", "sha256", "width", "height", "file_years"])
            self.met.add(opening.pk)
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


def check_sizes(
    opening: Opening, scan: tuple[int, int] | None, cells: OpeningCells | None, path: str
) -> None:
    """A scan and its outlines that come apart must be in the same pixels."""
    size = scan or (cells and opening.scan and cells.scan_size)
    if size and size[0] and opening.width and size != opening.scan_size:
        raise FileError(
            path,
            f"it is for {size[0]} x {size[1]} pixels, but the stored {opening.image} is for "
            f"{opening.scan_size[0]} x {opening.scan_size[1]}; add the scan and its PAGE XML together",
        )


def _save_facts(book: Book, files: BookFiles, request: Request, added: Added, other_scans: int) -> None:
    changes = fact_changes(book, files, request.options)
    if request.made_up:
        changes |= FactChanges.to(book, {"made_up": True})
    if request.public_scans and not other_scans:
        changes |= FactChanges.to(book, {"scans_public": True})
    elif request.public_scans and not book.scans_public:
        added.notices.append(
            f"The scans of {book} stay private, since it has {count(other_scans, 'other scan')}. "
            "To show them all, make them public on the book's page in the admin."
        )
    if book.pk and request.keep_facts:
        added.proposed = changes
        return
    if book.pk:
        added.changed = changes
    changes.apply(book)


def _queue(book: Book, intake: _Intake, request: Request, added: Added) -> None:
    """Also takes up again what an earlier run left unread or unpublished."""
    unfinished = Job.objects.filter(book=book).unfinished()
    unread = book.openings.exclude(scan="").filter(documents=None).order_by("number", "id")
    read = list(unread.exclude(pk__in=unfinished.exclude(opening=None).values("opening")))
    stalled = book.published_run_id is None and not unfinished.exists()
    if read or intake.documents or intake.new_years or stalled or added.changed.among(FIELDS):
        reader = request.reader() if read else NO_READER
        start_run(
            book,
            read=read,
            reader=reader,
            documents=intake.documents,
            author=request.author,
            turns=request.turns,
        )
