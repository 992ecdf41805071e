"""Sorting openings into books by their names, and saying what is known of each book.

1. A name of SSHY's, on a file or its folder, says the book wherever the file lies.
2. A file of many pages is a book. So are a folder's files that name the same parish, years or volume.
3. All the other pages of a folder are one book, in natural order, with the folder's parish and years.

PAGE files from a portal state their own book, which outranks all that unless other pages came with them.
"""

import os
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from extraction.pipeline.facts import BookFacts, Layout
from extraction.pipeline.inputs import file_names as names
from extraction.pipeline.inputs.books import BookFiles, OpeningFiles
from extraction.pipeline.inputs.file_names import BookName
from extraction.pipeline.inputs.formats.catalogue import Catalogue
from extraction.pipeline.inputs.openings import (
    book_folder,
    folder_title,
    page_number,
    sshy_folder,
    sshy_place,
)
from extraction.pipeline.inputs.options import BookOptions
from extraction.pipeline.inputs.sides import split_side
from records.domain.cells import Heading
from records.domain.folding import plain
from records.domain.gazetteer import Gazetteer

MAX_TITLE = 180
MOST_PARISH_WORDS = 3
MAX_NUMBER = 99_999  # a larger one in a name is a date or a time
BOOK_WORDS = ("muuttaneet", "muuttokirja")
RURAL_SOURCES = {"msrk"}
TOWN_SOURCES = {"ksrk", "krsk", "tksrk", "ruotksrk"}
SOURCE_DIRECTIONS = {"sis": "in", "sisaan": "in", "s": "in", "ulos": "out", "u": "out"}

PageYears = Mapping[tuple[BookName, int], tuple[Heading, ...]]


@dataclass(frozen=True, slots=True)
class _Label:
    """What a name plainly says of its book."""

    parish: str | None = None
    years: tuple[int, int] | None = None
    volume: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Loose:
    """A book whose files have names of the operator's own."""

    folder: PurePosixPath
    label: _Label = _Label()  # as far as it is not the folder's
    file: str = ""  # if the book is one file


@dataclass(frozen=True, slots=True)
class BookSorter:
    options: BookOptions
    catalogue: Catalogue
    gazetteer: Gazetteer

    def books(self, openings: Iterable[OpeningFiles], years: PageYears) -> list[BookFiles]:
        named: dict[BookName, list[OpeningFiles]] = defaultdict(list)
        loose: dict[_Loose, list[OpeningFiles]] = defaultdict(list)
        for opening in openings:
            if place := sshy_place(opening):
                url = place[0].url(place[1]) if opening.frame_count == 1 and place[0].source else ""
                numbered = replace(opening, number=place[1], years=years.get(place, ()), sshy_url=url)
                named[place[0]].append(numbered)
            elif name := sshy_folder(opening):
                named[name].append(opening)
            else:
                loose[self._loose_key(opening)].append(opening)
        books = [self._named(name, _with_unnumbered_last(group)) for name, group in named.items()]
        books += [self._loose(key, group) for key, group in _with_strays_joined(loose).items()]
        books = self._as_stated(books)
        books.sort(key=lambda book: (names.natural_order(book.title), book.slug))
        if self.options.book and books:
            books = [self._merged(self.options.book, books)]
        return _told_apart([replace(book, facts=self._told(book.facts)) for book in books])

    def _as_stated(self, books: list[BookFiles]) -> list[BookFiles]:
        stated: dict[str, BookFiles] = {}
        pages: dict[str, list[OpeningFiles]] = defaultdict(list)
        others = []
        for book in books:
            if not all(opening.origin for opening in book.openings):
                others.append(book)
                continue
            for opening in book.openings:
                origin = opening.origin
                assert origin
                image = opening.image if opening.scan else f"{origin.stem}.xml"
                pages[origin.slug].append(replace(opening, image=image, number=origin.number))
                known = origin.facts.parish and origin.facts.parish in self.gazetteer
                facts = origin.facts if known else replace(origin.facts, parish=book.facts.parish)
                alike = book if book.slug == origin.slug else BookFiles(origin.slug, "", facts, ())
                stated[origin.slug] = replace(alike, title=origin.title, facts=facts)
        return others + [
            replace(book, openings=tuple(sorted(pages[slug], key=_place))) for slug, book in stated.items()
        ]

    def _named(self, name: BookName, openings: tuple[OpeningFiles, ...]) -> BookFiles:
        listed = self.catalogue.find(name)
        layouts = listed.layouts if listed else ()
        if any(opening.frame_count > 1 for opening in openings):
            # A PDF's pages need not be numbered like the images that the catalogue's ranges count.
            layouts = tuple(layout for layout in layouts if layout.first_image is None)
        if direction := _source_direction(name.source):
            layouts = tuple(
                layout if layout.direction or layout.form else replace(layout, direction=direction)
                for layout in layouts or (Layout(kind=""),)
            )
        parish, title = sshy_parish(name, self.gazetteer), sshy_title(name, self.gazetteer)
        years = names.find_years(name.years) or names.find_years(f"{name.years}-{name.years}") or (None, None)
        facts = BookFacts(parish, years[0], years[1], layouts=layouts)
        images = listed.image_count if listed else None
        return BookFiles(str(name)[:MAX_TITLE], title, facts, openings, images, sshy_named=True)

    def _loose_key(self, opening: OpeningFiles) -> _Loose:
        folder = book_folder(opening.files[0])
        if opening.frame_count > 1:
            return _Loose(folder, file=opening.files[0].path)
        own, shared = self._label(split_side(opening.stem)[0]), self._label(folder_title(folder))
        parish = own.parish if own.parish != shared.parish else None
        return _Loose(folder, _Label(parish, own.years if own.years != shared.years else None, own.volume))

    def _label(self, name: str) -> _Label:
        words = _words(name)
        starts = (" ".join(words[:length]) for length in range(MOST_PARISH_WORDS, 0, -1))
        # `kuopio` tells one book from another, even though it does not tell which Kuopio is meant.
        parishes = (self.gazetteer.parish_of_slug(start.replace(" ", "_")) for start in starts)
        return _Label(next(filter(None, parishes), None), names.find_years(name), names.find_volume(name))

    def _loose(self, key: _Loose, group: list[OpeningFiles]) -> BookFiles:
        openings, name, folder = _numbered(group), _shared_name(key, group), folder_title(key.folder)
        own_parish = self._loose_parish(name)
        # A file that names another parish has only been put into the folder.
        belongs = self._label(name).parish in (None, self._label(folder).parish)
        parish = own_parish or (self._loose_parish(folder) if belongs else None)
        folder_years = names.find_years(folder) if belongs or not self._label(folder).parish else None
        years = names.find_years(name) or folder_years
        one_file = key.file or (len(group) == 1 and page_number(group[0])[1] is None)
        title = name if own_parish or one_file else " ".join(dict.fromkeys(filter(None, (folder, name))))
        # Every camera makes an IMG_0001, so the folder tells such books apart.
        mark = "" if own_parish else f"{zlib.crc32(str(key.folder).encode()):08x}"
        if own_parish and not names.find_years(title) and (stated := years or self.options.years):
            title += " {}–{}".format(*stated)
        facts = BookFacts(parish, *(years or (None, None)))
        title = (title[:1].upper() + title[1:] if own_parish else title)[:MAX_TITLE] or "Untitled"
        return BookFiles(_slug(f"{title} {mark}"), title, facts, openings)

    def _merged(self, title: str, books: list[BookFiles]) -> BookFiles:
        book = books[0]
        if len(books) > 1:
            openings = (opening for part in books for opening in part.openings)
            parishes = {part.facts.parish for part in books}
            facts = BookFacts(parishes.pop() if len(parishes) == 1 else None)
            book = BookFiles("", "", facts, tuple(replace(o, number=n) for n, o in enumerate(openings, 1)))
        years = names.find_years(title) or (None, None)
        facts = replace(
            book.facts,
            parish=book.facts.parish or self._loose_parish(title),
            first_year=book.facts.first_year or years[0],
            last_year=book.facts.last_year or years[1],
        )
        return replace(book, slug=_slug(title), title=title[:MAX_TITLE], facts=facts, sshy_named=False)

    def _told(self, facts: BookFacts) -> BookFacts:
        first, last = self.options.years or (facts.first_year, facts.last_year)
        parish = self.options.parish or facts.parish
        direction = self.options.direction or facts.direction
        facts = replace(facts, every_page=self.options.every_page or facts.every_page)
        return replace(facts, parish=parish, first_year=first, last_year=last, direction=direction)

    def _loose_parish(self, label: str) -> str | None:
        slug = "_".join(_words(label))
        parish = self.gazetteer.parish_of_slug(slug) if slug else None
        dashed = slug.replace("_", "-")
        # A bare `kuopio` is the rural parish to SSHY and the town to everybody else.
        if parish is None or (dashed in self.gazetteer and dashed != parish):
            return None
        return parish if self.gazetteer[parish].kind != "abroad" else None


def sshy_parish(name: BookName, gazetteer: Gazetteer) -> str | None:
    """SSHY files a town's books and its rural parish's under one name, and the source tells which."""
    parish = gazetteer.parish_of_slug(name.parish)
    kind = name.source.partition("_")[0]
    if parish and kind in TOWN_SOURCES:
        return gazetteer[parish].rural_parish_of or parish
    if parish and kind in RURAL_SOURCES:
        return next((place.id for place in gazetteer if place.rural_parish_of == parish), parish)
    return parish


def sshy_title(name: BookName, gazetteer: Gazetteer) -> str:
    parish = sshy_parish(name, gazetteer)
    parish_name = gazetteer[parish].name_fi if parish else name.parish.replace("_", " ").title()
    source = f" ({name.source.upper().replace('_', ' ')})" if name.source else ""
    return f"{parish_name} {name.years.replace('-', '–')}{source}"[:MAX_TITLE]


def _words(name: str) -> list[str]:
    return [word for word in re.findall(r"[a-z]+", plain(name)) if word not in BOOK_WORDS]


def _with_strays_joined(books: dict[_Loose, list[OpeningFiles]]) -> dict[_Loose, list[OpeningFiles]]:
    """One page that is named only for its years, as `1880-1881.jpg` is, is no book of its own."""
    joined: dict[_Loose, list[OpeningFiles]] = defaultdict(list)
    for key, group in books.items():
        stray = len(group) == 1 and not (key.file or key.label.parish or _words(group[0].stem))
        joined[_Loose(key.folder) if stray else key] += group
    return joined


def _shared_name(key: _Loose, group: list[OpeningFiles]) -> str:
    """What a book's files are called, less what tells one of them from the next."""
    series, numbers = zip(*map(page_number, group), strict=True)
    if key.label == _Label() and not key.file:
        # Tomorrow's photographs have another date in their names, and are more of the same book.
        dated = numbers[0] is not None and re.search(r"20\d\d", series[0])
        return "" if dated or len(set(series)) > 1 else series[0]
    if len(set(series)) == 1:
        return series[0]
    shared = os.path.commonprefix([f"{name} " for name in series])  # noqa: RUF071 (they are no paths)
    return re.sub(r"[ ._-]+[^ ._-]*$", "", shared)


def _source_direction(source: str) -> str:
    directions = {SOURCE_DIRECTIONS[word] for word in source.split("_") if word in SOURCE_DIRECTIONS}
    return directions.pop() if len(directions) == 1 else ""


def _place(opening: OpeningFiles) -> tuple[object, ...]:
    stem, side = split_side(names.stem(opening.image))
    return opening.number, names.natural_order(stem), side or "", opening.image, opening.frame


def _numbered(group: list[OpeningFiles]) -> tuple[OpeningFiles, ...]:
    """In natural order. The files of one series keep their own numbers, and others are counted."""
    ordered = sorted(group, key=_place)
    series, numbers = zip(*map(page_number, ordered), strict=True)
    if len(set(series)) > 1 or any(number is None or number > MAX_NUMBER for number in numbers):
        numbers = tuple(range(1, len(ordered) + 1))
    numbered = (replace(opening, number=number) for opening, number in zip(ordered, numbers, strict=True))
    return tuple(sorted(numbered, key=_place))


def _with_unnumbered_last(group: list[OpeningFiles]) -> tuple[OpeningFiles, ...]:
    """The openings of a book of SSHY's, whose folder may also hold files without an image number."""
    numbered: list[OpeningFiles] = []
    others: list[OpeningFiles] = []
    for opening in sorted(group, key=_place):
        (numbered if opening.number or sshy_place(opening) else others).append(opening)
    first = numbered[-1].number + 1 if numbered else 1
    return (*numbered, *(replace(opening, number=number) for number, opening in enumerate(others, first)))


def _slug(title: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", plain(title)))[:190] or f"{zlib.crc32(title.encode()):08x}"


def _told_apart(books: list[BookFiles]) -> list[BookFiles]:
    """Numbers the second and later books of one slug, or of one title."""
    slugs: Counter[str] = Counter()
    titles: Counter[str] = Counter()
    distinct = []
    for book in books:
        slugs[book.slug] += 1
        titles[book.title] += 1
        slug = book.slug if slugs[book.slug] == 1 else f"{book.slug}_{slugs[book.slug]}"
        title = book.title if titles[book.title] == 1 else f"{book.title} ({titles[book.title]})"
        distinct.append(replace(book, slug=slug, title=title))
    return distinct
