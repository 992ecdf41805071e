"""Deciding which stored book some files belong to, if any.

A like name only makes a book a candidate. The files are that book if they hold its pages. They are more
of it if they have its name and nothing speaks against that: no other facts, and no other page under
the name of one of its own.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from django.db.models import Q

from extraction.intake.cells import latest_document, other_people
from extraction.intake.facts import fact_changes
from extraction.intake.known_files import Known, Upload, place_in_book
from extraction.pipeline.inputs.books import BookFiles
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.files import FileError
from extraction.pipeline.inputs.options import BookOptions
from records.domain.cells import OpeningCells
from records.domain.same_people import same_people
from records.models import Book, Opening

STATED_FACTS = ("parish_id", "first_year", "last_year", "direction")


class UnclearBookError(InputError):
    """The files can neither join a book nor be a new one. The message says how to settle it."""


@dataclass(frozen=True, slots=True)
class Home:
    slug: str
    title: str
    stored: bool = True
    notice: str = ""


def find_home(files: BookFiles, uploads: Sequence[Upload], options: BookOptions) -> Home:
    slug = re.sub(r"[^a-z0-9_-]", "-", files.slug)
    known = Known(uploads)
    namesakes = _namesakes(slug, files)
    others = [] if options.book else [book for book in known.books() if book not in namesakes]
    candidates = [_compare(book, uploads, known, named=book in namesakes) for book in (*namesakes, *others)]
    if proven := [candidate for candidate in candidates if candidate.is_proven(files, options)]:
        book = max(proven, key=lambda candidate: len(candidate.same)).book
        return Home(book.slug, book.title)
    objections = {c.book: c.objection(files, options) for c in candidates if c.named}
    fitting = [book for book, objection in objections.items() if not objection]
    if len(fitting) == 1:
        return Home(fitting[0].slug, fitting[0].title)
    if fitting:
        raise UnclearBookError(
            f"these files could be more of {' or of '.join(map(str, fitting))}. "
            f"Say which with {' or '.join(f'--into {book.slug}' for book in fitting)} "
            "(in the admin, Add files on its page), or give them a title of their own with --book"
        )
    if not namesakes:
        return Home(slug, files.title, stored=False)
    book = namesakes[0]
    way = f"--into {book.slug} (in the admin, Add files on its page)"
    if files.sshy_named:  # the name is one book's, and a second book could not be told from it
        raise UnclearBookError(
            f"these files are named like {book}, but {objections[book]}. To add them to it, use {way}; "
            "if they are another book, give it a title with --book"
        )
    base = slug.partition("_")[0]
    number = next(n for n in count(2) if not Book.objects.filter(slug=f"{base}_{n}").exists())
    title = f"{files.title} ({number})"
    notice = (
        f"{title} is a book of its own, and {book} is unchanged: {objections[book]}. "
        f"If they are one, delete the new book and add its files with {way}."
    )
    return Home(f"{base}_{number}", title, stored=False, notice=notice)


def _namesakes(slug: str, files: BookFiles) -> list[Book]:
    named = Q(slug=slug)
    if not files.sshy_named:
        named |= Q(slug__regex=rf"^{slug}_\d+$")
        first, last = files.facts.first_year, files.facts.last_year
        # A book that got its years only after its name.
        named |= Q(slug=slug.removesuffix(f"-{first}-{last}"), first_year=first, last_year=last)
    return list(Book.objects.filter(named).order_by("pk"))


@dataclass(slots=True)
class _Candidate:
    book: Book
    named: bool  # it has the name that the files give
    size: int  # its openings
    brought: int
    same: list[Opening] = field(default_factory=list)  # for each brought opening that it has
    revised: bool = False  # some of those come with other cells
    clashes: list[str] = field(default_factory=list)  # files with the name of another page of it

    def is_proven(self, files: BookFiles, options: BookOptions) -> bool:
        """Whether the files hold this book's own pages, so that they may correct its facts."""
        if not self.same:
            return False
        if self.revised and (options.book or not self.named) and self._named_otherwise(files, options):
            return False
        openings = self.book.openings.filter(pk__in=[opening.pk for opening in self.same])
        share = len(set(self.same)) / self.size
        # Any two books may have the same blank page or cover.
        written = openings.filter(records__isnull=False).distinct().count()
        unread = openings.exclude(documents__runs=self.book.published_run_id or 0).count()
        telling = written + (unread if unread > 1 else 0)
        if len(self.same) == self.brought:
            return bool(telling) or share > 1 / 2 or (self.named and bool(unread))
        if self.named:
            return telling > len(self.clashes) or (share == 1 and not self.clashes)
        if files.sshy_named or (share < 1 and self._named_otherwise(files, options)):
            return False
        return telling > len(self.clashes) and max(share, len(self.same) / self.brought) > 1 / 2

    def objection(self, files: BookFiles, options: BookOptions) -> str:
        """Why files that have this book's name are not plainly more of it."""
        changes = fact_changes(self.book, files, options).among(STATED_FACTS)
        if files.sshy_named:
            changes = changes.among([name for name in STATED_FACTS if getattr(self.book, name)])
        if changes:
            return f"they would change its {changes}"
        if options.book and self._named_otherwise(files, options):
            return "their names give another parish or other years"
        if self.clashes and not files.sshy_named:
            return f"its {self.clashes[0]} is another page"
        return ""

    def _named_otherwise(self, files: BookFiles, options: BookOptions) -> bool:
        book, facts = self.book, files.facts
        if not options.parish and facts.parish and book.parish_id not in (None, facts.parish):
            return True
        if options.years or not (facts.first_year and facts.last_year):
            return False
        return facts.first_year < (book.first_year or 0) or facts.last_year > (book.last_year or 9999)


def _compare(book: Book, uploads: Sequence[Upload], known: Known, named: bool) -> _Candidate:
    present = list(Opening.with_removed.filter(book=book))
    by_place = {place_in_book(one.image, one.frame): one for one in present if not one.removed}
    candidate = _Candidate(book, named, len(present), len(uploads))
    for upload in uploads:
        if opening := known.with_cells(upload, book):
            candidate.same.append(opening)
            continue
        scanned = known.with_scan(upload, book)
        if not (opening := scanned or by_place.get(upload.place)):
            continue
        same = True if scanned else False if upload.scan_sha256 and opening.scan else None
        document = latest_document(opening) if upload.cells_digest else None
        with suppress(FileError):  # it is refused when it is taken
            if document and (cells := upload.files.cells()):
                stored = document.cells()
                if same_people(stored.tables, cells.tables):
                    same = True
                elif document.imported and other_people(stored, cells) and not _adds_table(stored, upload):
                    same = False
        if same:
            candidate.same.append(opening)
            candidate.revised |= bool(document)
        elif same is False:
            candidate.clashes.append(opening.image)
    return candidate


def _adds_table(stored: OpeningCells, upload: Upload) -> bool:
    names = {table.name for table in stored.tables}
    return bool(upload.files.tables) and all(names) and names.isdisjoint(upload.files.table_names)
