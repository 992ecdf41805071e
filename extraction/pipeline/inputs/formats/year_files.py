"""The release's year files: a JSON object a line, for each page side."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import msgspec

from extraction.pipeline.inputs import file_names as names
from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.file_names import BookName
from extraction.pipeline.inputs.text import file_text
from records.domain.cells import Heading, Line, OpeningCells, Side
from records.domain.folding import plain

SUFFIXES = (".jsonl", ".ndjson")
NAMED_FAULTS = 20
LONGEST_LINE = 10_000  # characters

Reading = str | int | float | list[str | int] | None


class _Row(msgspec.Struct):
    book: str
    page: int | float | str
    side: str | None = None
    year_range: Reading = None
    original: Reading | msgspec.UnsetType = msgspec.UNSET
    corrected: Reading | msgspec.UnsetType = msgspec.UNSET


@dataclass(frozen=True, slots=True)
class PageYear:
    book: str  # as the file has it
    year_range: str
    number: int
    heading: Heading


def read_years(content: bytes) -> tuple[list[PageYear], list[str]]:
    """The years, and what is wrong with each line that could not be read."""
    faults: list[str] = []
    years, more = [], 0
    for number, line in enumerate(io.StringIO(file_text(content), newline=None), 1):
        try:
            if line.strip() and (year := _page_year(line)):
                years.append(year)
        except InputError as error:
            if len(faults) < NAMED_FAULTS:
                faults.append(f"line {number}: {error}")
            elif years:
                more += 1
            else:
                raise InputError(f"it is not one JSON object a line ({faults[0]})") from error
    return years, faults + [f"{more:,} more of its lines cannot be read"] * bool(more)


def _page_year(line: str) -> PageYear | None:
    limits.check_count(len(line), LONGEST_LINE, "characters")
    try:
        # pandas writes NaN for what is missing.
        row = msgspec.convert(json.loads(line, parse_constant=lambda _: None), _Row)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"it is not a page's year ({error})") from error
    if row.corrected is row.original is msgspec.UNSET:
        raise InputError("it has neither `corrected` nor `original`")
    page = re.sub(r"\.[a-z]+$|_(left|right)\b", "", _joined(row.page).lower())
    named = names.parse_image_name(page.rpartition("/")[2])
    number = named[1] if named else names.split_number(page)[1]
    if number is None:
        raise InputError(f"the page {row.page!r} has no number")
    corrected = _joined(row.corrected or None)
    text = corrected if re.search(r"\d", corrected) else _joined(row.original or None)
    limits.check_count(len(text), limits.MAX_TEXT, "characters", "its year")
    stated = (row.side or "").strip().lower()
    if stated not in ("", *Side):
        raise InputError(f"the side {row.side!r} is neither left nor right")
    if not text.strip("# "):
        return None
    heading = Heading(Side(stated) if stated else None, Line(text))
    return PageYear(str(named[0]) if named else row.book, _joined(row.year_range, "-"), number, heading)


def with_years(cells: OpeningCells, years: Iterable[Heading]) -> OpeningCells:
    """The years are headings, like those that were read on the page."""
    return replace(cells, headings=(*cells.headings, *(year for year in years if year not in cells.headings)))


class BookFinder:
    """Finds the book that a year file means, whether it gives the whole name or a part."""

    def __init__(self, books: Iterable[BookName]) -> None:
        self._by_word: dict[str, set[BookName]] = defaultdict(set)
        for book in books:
            for word in _words(str(book)):
                self._by_word[word].add(book)
        self._found: dict[tuple[str, str, str], BookName | None] = {}

    def find(self, year: PageYear, file_path: str) -> BookName | None:
        key = year.book, year.year_range, file_path
        if key not in self._found:
            self._found[key] = self._search(*key)
        return self._found[key]

    def _search(self, book: str, year_range: str, file_path: str) -> BookName | None:
        parts = book.replace("\\", "/").strip("/").split("/")
        whole = names.parse_book_name(parts[-1]) or names.parse_book_name("_".join(parts[-2:]))
        words = _words(str(whole)) if whole else _words(f"{parts[-1]} {year_range}")
        fitting = set.intersection(*(self._by_word[word] for word in words)) if words else set()
        if whole:
            return whole if whole in fitting else None
        if len(fitting) > 1:  # `muuttaneet_1880-1890_ap` is a book of many parishes
            fitting = {name for name in fitting if _words(name.parish) <= words | _words(file_path)}
        if len(fitting) > 1:  # `ap`, and not `ap_sis`
            fitting = {name for name in fitting if _words(name.source) <= words}
        return fitting.pop() if len(fitting) == 1 else None


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", plain(text)))


def _joined(reading: Reading, joint: str = "#") -> str:
    parts = reading if isinstance(reading, list) else [reading]
    return joint.join(str(part).strip().removesuffix(".0") for part in parts if part is not None)
