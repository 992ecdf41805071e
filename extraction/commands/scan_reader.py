"""Reading a book's scans in this process, as the portal's workers would."""

import os
from collections.abc import Container, Iterable
from functools import cached_property
from pathlib import Path

from extraction.commands.console import say
from extraction.pipeline.book import read_cells, second_readings
from extraction.pipeline.inputs.books import OpeningFiles
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.files import FileError
from extraction.pipeline.inputs.formats.pagexml import read_page
from extraction.pipeline.layout.ink import to_grey
from extraction.pipeline.layout.methods import LayoutError
from extraction.pipeline.layout.template import Template, column_counts
from extraction.pipeline.recognition.readers import Reader, ReaderError, load_reader, settle_reader
from records.domain import scans
from records.domain.cells import OpeningCells


def chosen_reader(requested: str | None, device: str = "cpu") -> Reader:
    name, notice = settle_reader(requested)
    if notice:
        say(notice)
    return load_reader(name, device)


class ScanReader:
    def __init__(
        self, reader: str | None, geometry: str | None, device: str, template: Template | None
    ) -> None:
        self._reader_name, self._geometry, self.device, self._template = reader, geometry, device, template

    def with_reader(self, reader: str) -> "ScanReader":
        return ScanReader(reader, self._geometry, self.device, self._template)

    @cached_property
    def reader(self) -> Reader:
        """Loaded late, since PAGE XML and CSV files need none."""
        return chosen_reader(self._reader_name, self.device)

    def read(
        self, opening: OpeningFiles, earlier: Iterable[OpeningCells] = (), template: Template | None = None
    ) -> OpeningCells:
        """`earlier` are the cells of the book's openings before this one."""
        scan, reader, template = opening.decode(), self.reader, template or self._template
        orientations = [cells.orientation for cells in earlier]
        try:
            return read_cells(scan, opening.image, reader, template, self._geometry, orientations)
        except (ReaderError, LayoutError):
            raise
        except Exception as error:  # one odd page must not cost the hours spent on the others
            raise FileError(opening.files[0].path, f"reading it failed ({error!r})") from error

    def mend(
        self, book: dict[OpeningFiles, OpeningCells], read: Container[int]
    ) -> dict[OpeningFiles, OpeningCells]:
        """The book's cells after the second readings. `read` has the positions of those that were read."""
        if self._template or os.environ.get("MUUTTO_MEND_PAGES") == "0":
            return book
        openings, cells, mended = list(book), list(book.values()), dict(book)
        scanned = {position for position, opening in enumerate(openings) if opening.scan}
        for odd, model in second_readings(cells, read, scanned):
            try:
                template = Template(to_grey(openings[model].decode()), cells[model])
                mended[openings[odd]] = self.read(openings[odd], [cells[odd]], template)
            except FileError as error:
                say(f"Kept the first reading of {error}")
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
