"""Putting an opening's files together: its scan, its PAGE XML, its CSV tables."""

import os
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath

from extraction.pipeline.inputs import file_names as names
from extraction.pipeline.inputs.books import OpeningFiles
from extraction.pipeline.inputs.errors import Refusal
from extraction.pipeline.inputs.file_names import BookName
from extraction.pipeline.inputs.files import InputFile
from extraction.pipeline.inputs.formats import release
from extraction.pipeline.inputs.formats.pagexml.reading import Head
from extraction.pipeline.inputs.sides import split_side
from extraction.pipeline.inputs.walking import ARCHIVE_SUFFIXES

# Folders that sort a book's files by kind, and so do not name the book.
KIND_FOLDERS = frozenset(
    {"page", "pagetext", "pagetextclassified", "pagexml", "xml", "alto", "kuvat", "images", "img"}
    | {"jpg", "jpeg", "tif", "tiff", "png"}
)
FINISHED_PAGES = "pagetextclassified"  # the paper's pipeline leaves its earlier stages beside this

Key = tuple[object, ...]


@lru_cache(maxsize=1024)
def _book_folder(folder: str) -> PurePosixPath:
    path = PurePosixPath(folder)
    return path.parent if path.name.lower() in KIND_FOLDERS else path


def book_folder(file: InputFile) -> PurePosixPath:
    return _book_folder(file.folder if file.folder.startswith("/") else os.path.abspath(file.folder))  # noqa: PTH100


def folder_title(folder: PurePosixPath) -> str:
    suffix = next((suffix for suffix in ARCHIVE_SUFFIXES if folder.name.lower().endswith(suffix)), "")
    return folder.name[: len(folder.name) - len(suffix)]


def sshy_place(opening: OpeningFiles) -> tuple[BookName, int] | None:
    """The book and image number, from the file's name or, as on SSHY's site, from its folders."""
    stem = split_side(names.stem(opening.image))[0]
    if opening.frame_count == 1 and (named := names.parse_image_name(names.split_insertion(stem)[0])):
        return named
    if book := names.parse_book_name(stem):
        return book, opening.frame + 1
    book, (series, number) = sshy_folder(opening), page_number(opening)
    # After a date or another number, the last one is seldom the image's.
    return (book, number) if book and number is not None and not any(map(str.isdigit, series)) else None


def sshy_folder(opening: OpeningFiles) -> BookName | None:
    """The book that the folder of a file of one page is named for."""
    folder = book_folder(opening.files[0])
    title = folder_title(folder)
    book = names.parse_book_name(title) or names.parse_book_name(f"{folder_title(folder.parent)}_{title}")
    return book if opening.frame_count == 1 else None


def page_number(opening: OpeningFiles) -> tuple[str, int | None]:
    """The series and number in the name of a file of one page: `IMG` and 12 in `IMG_0012a_left`."""
    stem = split_side(names.stem(opening.image))[0]
    if opening.frame_count > 1:
        return stem, None
    series, number = names.split_number(names.split_insertion(stem)[0])
    return (stem, None) if number is None else (series, number)


class OpeningCollector:
    """Give it the scans, then the PAGE files, then the CSV tables: an opening takes the first cells."""

    def __init__(self, scans: Iterable[OpeningFiles]) -> None:
        self.openings: list[OpeningFiles] = []
        self.passed_over: list[Refusal] = []
        self._positions: dict[Key, list[int]] = defaultdict(list)
        for scan in scans:
            self._append(scan)

    def add_pages(self, pages: Iterable[tuple[InputFile, Head]]) -> None:
        for page, head in sorted(pages, key=lambda pair: FINISHED_PAGES not in pair[0].folder.lower()):
            self._join(OpeningFiles(page.name, page=page, origin=head.origin), head.scan_name)

    def add_tables(self, files: Iterable[tuple[InputFile, release.TableName]]) -> None:
        books: dict[Key, dict[str, dict[release.TableName, InputFile]]] = defaultdict(
            lambda: defaultdict(dict)
        )
        for file, name in files:
            named = names.parse_image_name(name.image)
            tables = books[(named[0],) if named else (file.folder,)][name.image]
            if (first := tables.setdefault(name, file)) is not file:
                self.passed_over.append(Refusal(file.path, f"the same table as {first.path}"))
        for book in books.values():
            usual_first = statistics.mode(min(name.order for name in tables) for tables in book.values())
            for image, tables in book.items():
                ordered = sorted(tables, key=lambda name: (name.side, name.order))
                sides = release.settle_sides(ordered, usual_first)
                paired = tuple((tables[name], side) for name, side in zip(ordered, sides, strict=True))
                self._join(OpeningFiles(f"{image}.jpg", tables=paired), "")

    def _append(self, opening: OpeningFiles) -> None:
        for key in self._keys(opening, ""):
            self._positions[key].append(len(self.openings))
        self.openings.append(opening)

    def _join(self, cells: OpeningFiles, scan_name: str) -> None:
        for key in self._keys(cells, scan_name):
            found = self._positions.get(key, [])
            # Two folders may each hold a `page1`: only a scan that has no rival is taken from afar.
            if key[0] == "anywhere" and (len(found) != 1 or len(self.openings[found[0]].files) > 1):
                continue
            for position in found:
                opening = self.openings[position]
                if opening.scan and len(opening.files) == 1:
                    if cells.page and names.deskewing(cells.image) != names.deskewing(opening.image):
                        cause = (
                            f"{cells.image} has this opening's cells, but outlines another copy of the scan"
                        )
                        self.passed_over.append(Refusal(opening.scan.path, cause))
                        opening = cells
                    self.openings[position] = replace(
                        opening, page=cells.page, tables=cells.tables, origin=cells.origin
                    )
                    return
            if found and key[0] in ("beside", "book"):
                cause = f"the same opening as {self.openings[found[0]].files[-1].path}"
                self.passed_over += [Refusal(file.path, cause) for file in cells.files]
                return
        self._append(cells)

    @staticmethod
    def _keys(opening: OpeningFiles, scan_name: str) -> Iterator[Key]:
        folder = book_folder(opening.files[0])
        yield "beside", folder, opening.stem.lower()
        if not opening.stem.isdecimal():
            yield "anywhere", opening.stem.lower()
        if place := sshy_place(opening):
            stem, side = split_side(opening.stem)
            yield "book", *place, side, names.split_insertion(stem)[1]
        if opening.scan and opening.frame_count == 1:
            yield "named", folder, opening.stem.lower()
        elif scan_name:
            yield "named", folder, names.stem(scan_name).lower()
