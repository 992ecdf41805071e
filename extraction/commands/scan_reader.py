"""Reading a book's scans in this process, as the portal's workers would."""

import os
from functools import cached_property
from pathlib import Path

from extraction.commands.console import say
from extraction.pipeline.inputs.books import OpeningFiles
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.files import FileError
from extraction.pipeline.inputs.formats.pagexml import read_page
from extraction.pipeline.layout.ink import to_grey
from extraction.pipeline.layout.methods import GeometryError, load_geometry
from extraction.pipeline.layout.template import Template, column_counts, odd_openings
from extraction.pipeline.opening import read_opening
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
        self._reader_name, self._geometry, self._device, self._template = reader, geometry, device, template

    @cached_property
    def _reader(self) -> Reader:
        """Loaded late, since PAGE XML and CSV files need none."""
        return chosen_reader(self._reader_name, self._device)

    def read(self, opening: OpeningFiles, template: Template | None = None) -> OpeningCells:
        scan = opening.decode()
        reader, geometry = self._reader, load_geometry(self._geometry, template or self._template)
        try:
            return opening.with_years(read_opening(scan, opening.image, reader, geometry))
        except (ReaderError, GeometryError):
            raise
        except Exception as error:  # one odd page must not cost the hours spent on the others
            raise FileError(opening.files[0].path, f"reading it failed ({error!r})") from error

    def mend(self, read: dict[OpeningFiles, OpeningCells]) -> dict[OpeningFiles, OpeningCells]:
        """Read again, with a neighbour's columns, each opening whose own differ from both its neighbours'."""
        if self._template or os.environ.get("MUUTTO_MEND_PAGES") == "0":
            return {}
        openings, cells = list(read), list(read.values())
        mended = {}
        for odd, model in odd_openings([column_counts(own) for own in cells]):
            try:
                template = Template(to_grey(openings[model].decode()), cells[model])
                mended[openings[odd]] = self.read(openings[odd], template)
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
