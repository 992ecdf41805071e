"""From paths to books: the one way in, for `add`, `extract` and uploads."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.books import BookFiles, OpeningFiles
from extraction.pipeline.inputs.errors import InputError, Refusal
from extraction.pipeline.inputs.file_names import BookName
from extraction.pipeline.inputs.files import FileError, InputFile, open_zip
from extraction.pipeline.inputs.formats import pagexml, release, year_files
from extraction.pipeline.inputs.formats.catalogue import Catalogue, NotCatalogueError, read_catalogue
from extraction.pipeline.inputs.formats.pagexml.reading import Head
from extraction.pipeline.inputs.formats.year_files import BookFinder, read_years
from extraction.pipeline.inputs.openings import OpeningCollector, sshy_place
from extraction.pipeline.inputs.options import BookOptions, parish_id
from extraction.pipeline.inputs.repeats import repeats
from extraction.pipeline.inputs.sorting import BookSorter, PageYears
from extraction.pipeline.inputs.walking import Walker
from records.domain import scans
from records.domain.cells import Heading
from records.domain.gazetteer import Gazetteer, load

MANY_PAGED = frozenset({".pdf", ".tif", ".tiff"})
XML_START_BYTES = 16_000
NO_YEAR_FILES = (
    "No year files (.jsonl) came with the release's CSV files, which have no headings. "
    "Years are worked out from the entries' dates and the books' ranges, and may stay unknown."
)
HINTS = {
    ".csv": "a CSV file is taken only under the release's names, which end like _12_left_5.csv",
    ".xls": "save the catalogue as .xlsx",
    ".ods": "save the catalogue as .xlsx",
    ".rar": "pack it as zip or tar",
    ".7z": "pack it as zip or tar",
}


class _UnrecognisedError(InputError):
    pass


@dataclass(slots=True)
class Discovery:
    books: list[BookFiles] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)  # cannot be used: the command has failed in part
    unrecognised: list[Refusal] = field(default_factory=list)  # other files that lay among the inputs
    notices: list[str] = field(default_factory=list)
    catalogue: Catalogue = field(default_factory=Catalogue)  # the one that came with the files


@contextmanager
def discover(
    paths: Iterable[Path],
    options: BookOptions | None = None,
    gazetteer: Gazetteer | None = None,
    stored: Catalogue | None = None,
) -> Iterator[Discovery]:
    """Sort files, folders and archives into books, whose files can be read until the block ends.

    The `stored` catalogue serves if none comes with them. A bad option raises `InputError`.
    A bad file is listed, or raises when it is read.
    """
    options, gazetteer = options or BookOptions(), gazetteer or load()
    if options.parish:
        options = replace(options, parish=parish_id(options.parish, gazetteer))
    discoverer = _Discoverer()
    if options.catalogue:
        discoverer.found.catalogue = _named_catalogue(options.catalogue)
    with TemporaryDirectory(prefix="muutto-") as scratch:
        try:
            walker = Walker(Path(scratch), discoverer.found.refused)
            for path in paths:
                for file in walker.walk(path):
                    discoverer.take(file, named=file.location == path and file.member is None)
            yield discoverer.finish(options, gazetteer, stored or Catalogue())
        finally:
            open_zip.cache_clear()


def _named_catalogue(path: Path) -> Catalogue:
    if not path.is_file():
        raise InputError(f"the catalogue {path} is not a file (muutto fetch catalogue downloads it)")
    return _catalogue(InputFile(str(path.parent), path.name, path.stat().st_size, path))


def _catalogue(file: InputFile) -> Catalogue:
    with file.blamed():
        return read_catalogue(file.read(limits.MAX_CATALOGUE_BYTES))


@dataclass(slots=True)
class _Discoverer:
    found: Discovery = field(default_factory=Discovery)
    scans: list[OpeningFiles] = field(default_factory=list)
    pages: list[tuple[InputFile, Head]] = field(default_factory=list)
    tables: list[tuple[InputFile, release.TableName]] = field(default_factory=list)
    year_files: list[InputFile] = field(default_factory=list)

    def take(self, file: InputFile, named: bool) -> None:
        try:
            with file.blamed():
                self._sort(file, named)
        except FileError as error:
            foreign = isinstance(
                error.__cause__, _UnrecognisedError | pagexml.NotPageError | NotCatalogueError
            )
            listed = self.found.unrecognised if foreign and not named else self.found.refused
            listed.append(Refusal(error.path, error.cause))

    def finish(self, options: BookOptions, gazetteer: Gazetteer, stored: Catalogue) -> Discovery:
        repeated = repeats(self.scans, [page for page, _ in self.pages])
        self.found.unrecognised += repeated.values()
        collector = OpeningCollector(opening for opening in self.scans if opening.scan not in repeated)
        collector.add_pages(pair for pair in self.pages if pair[0] not in repeated)
        collector.add_tables(self.tables)
        self.found.unrecognised += collector.passed_over
        brought = self.found.catalogue
        sorter = BookSorter(options, brought if brought.books else stored, gazetteer)
        self.found.books = sorter.books(collector.openings, self._years(collector.openings))
        for book in self.found.books:
            if brought.books and book.image_count is None:
                self.found.notices.append(f"{book.title} is not in the catalogue.")
            if book.facts.parish is None:
                self.found.notices.append(f"{book.title}: the names do not tell the parish; --parish does.")
        return self.found

    def _sort(self, file: InputFile, named: bool) -> None:
        suffix = file.suffix
        if suffix in scans.SUFFIXES or (named and _is_scan(file)):
            file.check_size(limits.MAX_SCAN_BYTES)
            count = 1
            if suffix in MANY_PAGED or suffix not in scans.SUFFIXES:
                with file.open() as content:
                    count = scans.count_frames(content)
            self.scans += (
                OpeningFiles(file.name, scan=file, frame=n, frame_count=count) for n in range(count)
            )
        elif suffix == ".xml":
            with file.open() as content:
                head = pagexml.read_head(content.read(XML_START_BYTES))
            file.check_size(limits.MAX_TABLE_BYTES)
            self.pages.append((file, head))
        elif suffix == ".csv" and (name := release.parse_table_name(file.name)):
            file.check_size(limits.MAX_TABLE_BYTES)
            self.tables.append((file, name))
        elif suffix in year_files.SUFFIXES:
            self.year_files.append(file)
        elif suffix == ".xlsx":
            catalogue = _catalogue(file)
            self.found.catalogue = self.found.catalogue if self.found.catalogue.books else catalogue
        else:
            raise _UnrecognisedError(
                HINTS.get(suffix, "not a scan, PAGE XML, ALTO, release file or catalogue")
            )

    def _years(self, openings: list[OpeningFiles]) -> PageYears:
        if not self.year_files:
            if self.tables:
                self.found.notices.append(NO_YEAR_FILES)
            return {}
        finder = BookFinder({place[0] for opening in openings if (place := sshy_place(opening))})
        years: dict[tuple[BookName, int], dict[Heading, None]] = defaultdict(dict)
        for file in self.year_files:
            try:
                with file.blamed():
                    pages, faults = read_years(file.read(limits.MAX_YEARS_BYTES))
            except FileError as error:
                self.found.refused.append(Refusal(error.path, error.cause))
                continue
            self.found.refused += (Refusal(file.path, fault) for fault in faults)
            if not (pages or faults):
                self.found.notices.append(f"{file.path} holds no years.")
            strays: Counter[str] = Counter()
            for page in pages:
                if book := finder.find(page, file.path):
                    years[book, page.number][page.heading] = None
                else:
                    strays[page.book] += 1
            if strays:
                self.found.notices.append(
                    f"{file.path}: {strays.total():,} years fit no one book among these files "
                    f"(such as {next(iter(strays))!r})."
                )
        return {place: tuple(headings) for place, headings in years.items()}


def _is_scan(file: InputFile) -> bool:
    """A download may have lost its suffix."""
    try:
        with file.open() as content:
            return scans.count_frames(content) > 0
    except scans.ScanError:
        return False
