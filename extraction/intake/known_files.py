"""Checking the files of each opening, and telling what the portal has of them already."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from extraction.pipeline.inputs import file_names as names
from extraction.pipeline.inputs.books import OpeningFiles
from extraction.pipeline.inputs.files import InputFile
from records.models import Book, Document, Opening


@dataclass(frozen=True, slots=True)
class Upload:
    """An opening's files with their hashes, each empty where there is no such file."""

    files: OpeningFiles
    scan_sha256: str
    cells_digest: str

    @property
    def place(self) -> tuple[object, int]:
        return place_in_book(self.files.image, self.files.frame)

    @classmethod
    def of(cls, files: OpeningFiles) -> "Upload":
        scan = ""
        if files.scan:
            with files.scan.blamed():
                scan = _sha256(files.scan, files.scan.location.stat().st_mtime_ns)
        hashes = [file.sha256() for file in files.files if file is not files.scan]
        if not hashes:
            return cls(files, scan, "")
        # With the name, since two empty tables have the same bytes.
        parts = [files.stem, scan, *hashes, *(f"{year.side} {year.line.text}" for year in files.years)]
        return cls(files, scan, hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest())


@lru_cache(maxsize=1)  # the pages of a PDF come one after another
def _sha256(file: InputFile, modified: int) -> str:
    return file.sha256()


def place_in_book(image: str, frame: int) -> tuple[object, int]:
    """The same for an opening's scan, PAGE XML and CSV files."""
    stem = names.stem(image)
    return names.parse_image_name(stem) or stem.lower(), frame


class Known:
    """The openings, of any book, that have these very files."""

    def __init__(self, uploads: Sequence[Upload]) -> None:
        hashes = {upload.scan_sha256 for upload in uploads} - {""}
        digests = {upload.cells_digest for upload in uploads} - {""}
        openings = Opening.with_removed.filter(sha256__in=hashes).select_related("book").order_by()
        documents = Document.objects.filter(source_digest__in=digests).select_related("opening__book")
        self._scans: dict[tuple[str, int], list[Opening]] = defaultdict(list)
        self._cells: dict[str, list[Opening]] = defaultdict(list)
        for opening in openings:
            self.note_scan(opening)
        for document in documents.defer("content"):
            self._cells[document.source_digest].append(document.opening)

    def note_scan(self, opening: Opening) -> None:
        self._scans[opening.sha256, opening.frame].append(opening)

    def books(self) -> list[Book]:
        found = (*self._scans.values(), *self._cells.values())
        return sorted({opening.book for openings in found for opening in openings}, key=lambda book: book.pk)

    def with_scan(self, upload: Upload, book: Book) -> Opening | None:
        """Of several, the one with the upload's name."""
        own = [o for o in self._scans[upload.scan_sha256, upload.files.frame] if o.book.slug == book.slug]
        return min(
            own, key=lambda o: (o.removed, place_in_book(o.image, o.frame) != upload.place), default=None
        )

    def with_cells(self, upload: Upload, book: Book) -> Opening | None:
        return next((o for o in self._cells[upload.cells_digest] if o.book_id == book.pk), None)

    def elsewhere(self, upload: Upload, book: Book) -> Opening | None:
        """An opening of another book that has all of the upload's files."""
        scanned = self._scans[upload.scan_sha256, upload.files.frame]
        openings = self._cells[upload.cells_digest] if upload.cells_digest else scanned
        return next((one for one in openings if one.book.slug != book.slug and not one.removed), None)
