"""Checking the files of each opening, and telling what the portal has of them already."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from extraction.formats import names
from extraction.formats.books import OpeningFiles
from extraction.formats.files import InputFile
from records.models import Book, Document, Opening


@dataclass(frozen=True, slots=True)
class Arrival:
    """An opening's files with their hashes, each empty where there is no such file."""

    files: OpeningFiles
    scan_sha256: str
    cells_digest: str

    @classmethod
    def of(cls, files: OpeningFiles) -> "Arrival":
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

    def __init__(self, arrivals: Sequence[Arrival]) -> None:
        hashes = {arrival.scan_sha256 for arrival in arrivals} - {""}
        digests = {arrival.cells_digest for arrival in arrivals} - {""}
        openings = Opening.objects.filter(sha256__in=hashes).select_related("book").order_by()
        documents = Document.objects.filter(source_digest__in=digests).select_related("opening__book")
        self.scans = {(opening.sha256, opening.frame): opening for opening in openings}
        self.cells = {document.source_digest: document.opening for document in documents.defer("content")}
        self._arrivals = arrivals

    def opening(self, arrival: Arrival) -> Opening | None:
        return self.scans.get((arrival.scan_sha256, arrival.files.frame)) or self.cells.get(
            arrival.cells_digest
        )

    def home(self) -> Book | None:
        """The book that has most of these files: their folder has been moved or renamed."""
        books = Counter(opening.book for arrival in self._arrivals if (opening := self.opening(arrival)))
        return next((book for book, count in books.most_common(1) if 2 * count >= len(self._arrivals)), None)
