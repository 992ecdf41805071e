"""What a file's name says: its book, and its place in that book."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from records.domain.folding import plain

SSHY_BOOKS = "https://www.sukuhistoria.fi/sshy/kirjat/Kirkonkirjat"

_EXPORTED = r"(?:\d{1,5}_)?"  # Transkribus puts its own page number first
_DESKEWED = r"(?:mands[-_]|autods[-_])*"
_DOCTYPE = r"(?P<doctype>[a-z-]*muutt[a-z-]*|sekalaiset)"
# Parishes and sources hold underscores, so the years are the anchor. One book has "p" for its years.
_BOOK = rf"(?P<parish>[a-z][a-z0-9_-]*?)_{_DOCTYPE}_(?P<years>\d{{4}}(?:-\d{{4}})?|p)"
_IMAGE_NAME = re.compile(rf"{_EXPORTED}{_DESKEWED}{_BOOK}(?:_(?P<source>.+))?_(?P<number>\d{{1,6}})")
_BOOK_NAME = re.compile(rf"{_EXPORTED}{_DESKEWED}{_BOOK}(?:_(?P<source>.+))?")
_COPY_MARK = re.compile(r"(?: ?\(\d+\)| - (?:copy|kopio|kopia)| (?:copy|kopio|kopia)(?: \d+)?)+$", re.I)
_INSERTED = re.compile(r"(?<=\d)(?:[a-z]|[ _-]?bis)$", re.I)
_CLOCK = re.compile(r"(?<!\d)(\d\d?)((?:[.:_-]\d\d){1,2})\s?([ap])m\b")
_VOLUME = re.compile(
    r"(?<![a-z])(?:(?:book|kirja|bok|vol|volume|nide|band)[ ._-]*(?:\d{1,3}|[ivx]{1,4}(?![a-z]))(?=\D+\d)"
    r"|(?:sis|sisaan|ulos|sisaanmuuttaneet|ulosmuuttaneet|poismuuttaneet|inflyttade|utflyttade)(?![a-z]))"
)
_NUMBERED = re.compile(r"(?P<series>.*?)[\s._-]*(?<!\d)(?P<number>\d{1,9})")
_YEARS = re.compile(r"(?<!\d)(1[6-9]\d\d)[-–](1[6-9]\d\d)(?!\d)")


@dataclass(frozen=True, slots=True)
class BookName:
    """A book as Finland's Family History Association (SSHY) and the catalogue name it."""

    parish: str  # the catalogue's slug, which is not always the gazetteer's id
    doctype: str
    years: str
    source: str

    def __str__(self) -> str:
        return "_".join(part for part in (self.parish, self.doctype, self.years, self.source) if part)

    def url(self, number: int) -> str:
        return f"{SSHY_BOOKS}/{self.parish}/{self.doctype}_{self.years}_{self.source}/{number}.htm"


def stem(name: str) -> str:
    return PurePosixPath(name).stem


def uncopied(name_stem: str) -> str:
    """The name without what a browser or a file manager adds to a second copy, such as ` (1)`."""
    return _COPY_MARK.sub("", name_stem)


def split_insertion(name_stem: str) -> tuple[str, str]:
    """`12a` is a leaf that was put in after image `12`."""
    match = _INSERTED.search(name_stem)
    return (name_stem[: match.start()], match[0].lower()) if match else (name_stem, "")


def find_volume(name_stem: str) -> tuple[str, ...]:
    """The words by which a page's name tells one volume from another: `book2_001`, `ulos_001`."""
    return tuple(re.sub(r"[ ._-]", "", words) for words in _VOLUME.findall(plain(name_stem)))


def parse_image_name(name_stem: str) -> tuple[BookName, int] | None:
    match = _IMAGE_NAME.fullmatch(uncopied(plain(name_stem)))
    return (_book(match), int(match["number"])) if match else None


def deskewing(name: str) -> str:
    """Who de-skewed the scan, by its prefix. Each such copy has coordinates of its own."""
    match = re.match(rf"{_EXPORTED}(mands|autods)[-_]", name.lower())
    return match[1] if match else ""


def parse_book_name(name: str) -> BookName | None:
    match = _BOOK_NAME.fullmatch(uncopied(plain(name)))
    return _book(match) if match else None


def split_number(name_stem: str) -> tuple[str, int | None]:
    """`IMG_0012` is image 12 of the series `IMG`. The end of a year range is no image number."""
    bare = name_stem.rstrip(") ")
    match = _NUMBERED.fullmatch(bare)
    if not match or any(years.end() == len(bare) for years in _YEARS.finditer(bare)):
        return name_stem, None
    return match["series"].rstrip("( "), int(match["number"])


def find_years(text: str) -> tuple[int, int] | None:
    match = _YEARS.search(text)
    return (int(match[1]), int(match[2])) if match and match[1] <= match[2] else None


def natural_order(name: str) -> list[str]:
    """Numbers by their value, and the afternoon's photographs after the morning's."""
    timed = _CLOCK.sub(lambda time: f"{int(time[1]) % 12 + 12 * (time[3] == 'p')}{time[2]}", name.lower())
    return [part.zfill(24) if part.isdigit() else part for part in re.split(r"(\d+)", timed)]


def _book(match: re.Match[str]) -> BookName:
    return BookName(match["parish"], match["doctype"], match["years"], match["source"] or "")
