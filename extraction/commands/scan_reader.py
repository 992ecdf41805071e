"""Reading a book's scans without a database, as the portal's workers would."""

import os
import uuid
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path

from extraction.commands.console import say
from extraction.pipeline.book import read_cells, second_readings
from extraction.pipeline.inputs.books import OpeningFiles
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.files import FileError
from extraction.pipeline.inputs.formats.pagexml import read_page
from extraction.pipeline.layout.methods import LayoutError, layout_method
from extraction.pipeline.layout.template import Template, column_counts
from extraction.pipeline.processes import pool
from extraction.pipeline.recognition.readers import Reader, ReaderError, load_reader, settle_reader
from extraction.pipeline.recognition.readers.loading import is_light
from records.domain import scans
from records.domain.cells import OpeningCells
from records.domain.orientation import Orientation

Read = tuple[OpeningFiles, OpeningCells]
Book = dict[OpeningFiles, OpeningCells]


def chosen_reader(requested: str | None, device: str = "cpu") -> Reader:
    return load_reader(_settled(requested), device)


def _settled(requested: str | None) -> str:
    name, notice = settle_reader(requested)
    if notice:
        say(notice)
    return name


@dataclass(frozen=True)
class Reading:
    """How scans are read, in a form that can be sent to another process."""

    reader: str
    geometry: str
    device: str
    template: Template | None

    def __call__(
        self, opening: OpeningFiles, book: str, earlier: Sequence[Orientation], model: Read | None
    ) -> OpeningCells:
        """Without `earlier`, it is taken to be turned like those of its book that this process read."""
        scan, seen = opening.decode(), _orientations(book)
        template = Template(model[0].decode(), model[1]) if model else self.template
        reader = _loaded(self.reader, self.device)
        try:
            cells = read_cells(
                scan, opening.image, reader, template, self.geometry, earlier or seen, self.device
            )
        except (ReaderError, LayoutError):
            raise
        except Exception as error:  # one odd page must not cost the hours spent on the others
            raise FileError(opening.files[0].path, f"reading it failed ({error!r})") from error
        seen.append(cells.orientation)
        return cells


_loaded = lru_cache(2)(load_reader)


@lru_cache(2)
def _orientations(book: str) -> list[Orientation]:
    return []


class ScanReader:
    def __init__(
        self, reader: str | None, geometry: str | None, device: str, template: Template | None
    ) -> None:
        self._reader_name, self._geometry, self.device, self._template = reader, geometry, device, template
        self._id = uuid.uuid4().hex
        _loaded.cache_clear()  # a folder may hold another reader by now

    def with_reader(self, reader: str) -> "ScanReader":
        return ScanReader(reader, self._geometry, self.device, self._template)

    @cached_property
    def reader(self) -> Reader:
        """Loaded late, since PAGE XML and CSV files need none."""
        return _loaded(_settled(self._reader_name), self.device)

    @cached_property
    def _reading(self) -> Reading:
        return Reading(self.reader.name, layout_method(self._geometry), self.device, self._template)

    def start(
        self,
        opening: OpeningFiles,
        book: str = "",
        earlier: Sequence[Orientation] = (),
        model: Read | None = None,
    ) -> Callable[[], OpeningCells]:
        """Has another process begin on a scan, where one is allowed. Calling the result gives its cells.

        `model` is an opening whose columns it should have.
        """
        read = partial(self._reading, opening, self._id + book, earlier, model)
        executor = pool() if is_light(self.reader) else None
        return executor.submit(read).result if executor else read

    def start_mending(self, book: Book, read: Container[int]) -> Callable[[], Book]:
        """Begins the second readings. `read` has the positions of the openings that were read."""
        if self._template or os.environ.get("MUUTTO_MEND_PAGES") == "0":
            return lambda: book
        pages = list(book.items())
        scanned = {position for position, opening in enumerate(book) if opening.scan}
        started = {
            pages[odd][0]: self.start(pages[odd][0], "", [pages[odd][1].orientation], pages[model])
            for odd, model in second_readings(list(book.values()), read, scanned)
        }

        def mended() -> Book:
            again = {}
            for opening, result in started.items():
                try:
                    again[opening] = result()
                except FileError as error:
                    say(f"Kept the first reading of {error}")
            return book | again

        return mended


def marked_template(page: Path) -> Template:
    """From PAGE XML whose columns somebody has put right, with its scan beside it."""
    beside = [
        path
        for path in page.parent.glob("*")
        if path.stem == page.stem and path.suffix.lower() in scans.SUFFIXES
    ]
    if not (page.is_file() and beside):
        raise InputError(f"the template {page} must be PAGE XML with a scan of the same name beside it")
    try:
        grey = scans.decode(beside[0], grey=True)
        cells = read_page(page.read_bytes(), size=(grey.shape[1], grey.shape[0]))
    except (InputError, scans.ScanError) as error:
        raise InputError(f"the template {page} cannot be used: {error}") from error
    if not column_counts(cells):
        raise InputError(f"the template {page} has no table with columns")
    return Template(grey, cells)
