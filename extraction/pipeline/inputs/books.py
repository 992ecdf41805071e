"""Books and openings as files. Nothing is read until it is asked for."""

from dataclasses import dataclass, field, replace

import numpy as np

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.inputs import file_names as names
from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.files import InputFile
from extraction.pipeline.inputs.formats import pagexml, release
from extraction.pipeline.inputs.formats.pagexml.origin import Origin
from extraction.pipeline.inputs.formats.year_files import with_years
from extraction.pipeline.inputs.sides import with_named_side
from records.domain import scans
from records.domain.cells import Heading, OpeningCells, Side

SHAPE_TOLERANCE = 0.1  # between a scan's proportions and those that its PAGE XML states


@dataclass(frozen=True, slots=True)
class OpeningFiles:
    """One opening: its scan, its cells, or both. Every method raises `FileError` for a bad file."""

    image: str  # the input's file name
    number: int = 0  # its place in the book
    scan: InputFile | None = None
    frame: int = 0
    frame_count: int = 1
    page: InputFile | None = None  # PAGE XML
    tables: tuple[tuple[InputFile, Side | None], ...] = ()  # the release's CSV files
    years: tuple[Heading, ...] = ()  # from the release's year files
    sshy_url: str = ""
    origin: Origin | None = field(default=None, compare=False)  # if its PAGE XML is from a portal

    @property
    def stem(self) -> str:
        """Names the opening among those of its file."""
        return names.stem(self.image) + (f"_{self.frame + 1}" if self.frame_count > 1 else "")

    @property
    def files(self) -> list[InputFile]:
        return [file for file in (self.scan, self.page, *(file for file, _ in self.tables)) if file]

    @property
    def table_names(self) -> list[str]:
        return [name.ending for file, _ in self.tables if (name := release.parse_table_name(file.name))]

    def measure(self) -> tuple[int, int]:
        """The scan's upright width and height. Call it before storing one: it refuses a cut-off file."""
        assert self.scan
        with self.scan.blamed(), self.scan.open() as file:
            return scans.measure(file, self.frame)

    def decode(self) -> np.ndarray:
        """The scan in grey."""
        assert self.scan
        with self.scan.blamed(), self.scan.open() as file:
            scans.measure(file, self.frame)  # refuses what the portal would refuse to store
            return scans.decode(file, self.frame, grey=True)

    def cells(self) -> OpeningCells | None:
        """The cells that were brought, or None if the scan has to be read."""
        if self.page:
            cells = with_named_side(self._page_cells(self.page))
            # Outlines alone are nothing to interpret, and the scan has the writing.
            if self.scan and not any(cell.lines for table in cells.tables for cell in table.cells):
                return None
        elif self.tables:
            cells = self._release_cells()
        else:
            return None
        return with_years(cells, self.years)

    def _page_cells(self, page: InputFile) -> OpeningCells:
        size = self.measure() if self.scan else None
        with page.blamed():
            content = page.read(limits.MAX_TABLE_BYTES)
            cells = pagexml.read_page(content, self.image)
            if not size or size == cells.scan_size:
                return cells
            width, height = cells.scan_size
            if abs(size[0] * height - size[1] * width) > SHAPE_TOLERANCE * size[1] * width:
                raise InputError(
                    f"it describes an image of {width} x {height} pixels, "
                    f"but {self.image} is {size[0]} x {size[1]} when upright"
                )
            return pagexml.read_page(content, self.image, size)

    def _release_cells(self) -> OpeningCells:
        tables = []
        for (file, side), name in zip(self.tables, self.table_names, strict=True):
            with file.blamed():
                tables.append(replace(release.read_table(file.read(limits.MAX_TABLE_BYTES), side), name=name))
        written = tuple(table for table in tables if table.cells)
        remark = "" if written else "its CSV files are empty"
        return OpeningCells(self.image, written, reader=release.READER, remark=remark)


@dataclass(frozen=True, slots=True)
class BookFiles:
    slug: str  # the same whenever files of this book are brought
    title: str
    facts: BookFacts
    openings: tuple[OpeningFiles, ...]  # in order
    image_count: int | None = None  # of the whole book, where the catalogue says
    sshy_named: bool = False  # its files' names are those of one book, wherever they lie
