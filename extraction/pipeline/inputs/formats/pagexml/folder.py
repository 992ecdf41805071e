"""A folder of PAGE XML files, one for each opening."""

from collections.abc import Set
from pathlib import Path

from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.books import OpeningFiles
from extraction.pipeline.inputs.files import FileError
from extraction.pipeline.inputs.formats.pagexml.reading import Head, read_head
from extraction.pipeline.inputs.formats.pagexml.writing import Dialect, write_page
from records.domain.cells import OpeningCells

MAX_STEM_BYTES = 240


class PageFolder:
    def __init__(self, folder: Path, dialect: Dialect, inputs: Set[Path]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._dialect, self._inputs = folder, dialect, inputs
        self._names: set[str] = set()

    def write(self, opening: OpeningFiles, cells: OpeningCells) -> None:
        path = self._folder / free_name(opening.stem, self._names)
        if path.resolve() in self._inputs:
            raise FileError(str(path), "it is an input, so --page-xml does not overwrite it")
        head = read_head(opening.page.read(limits.MAX_TABLE_BYTES)) if opening.page else Head()
        named = "" if opening.scan else head.scan_name
        path.write_bytes(write_page(cells, self._dialect, named, head.origin))


def free_name(stem: str, taken: set[str]) -> str:
    """A PAGE file's name, which it adds to those `taken`. Two books may each have an IMG_0001."""
    stem = stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore")
    name, copy = f"{stem}.xml", 1
    while name.lower() in taken:
        copy += 1
        name = f"{stem}~{copy}.xml"
    taken.add(name.lower())
    return name
