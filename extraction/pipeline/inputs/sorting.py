"""Sorting openings into books by their names, and saying what is known of each book."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from extraction.pipeline.facts import BookFacts, Layout
from extraction.pipeline.inputs import file_names as names
from extraction.pipeline.inputs.books import BookFiles, OpeningFiles
from extraction.pipeline.inputs.file_names import BookName
from extraction.pipeline.inputs.formats.catalogue import Catalogue
from extraction.pipeline.inputs.openings import book_folder, folder_title, sshy_place
from extraction.pipeline.inputs.options import BookOptions
from extraction.pipeline.inputs.sides import split_side
from records.domain.cells import Heading
from records.domain.folding import plain
from records.domain.gazetteer import Gazetteer

MAX_TITLE = 180
RURAL_SOURCES = {"msrk"}
TOWN_SOURCES = {"ksrk", "krsk", "tksrk", "ruotksrk"}
SOURCE_DIRECTIONS = {"sis": "in", "sisaan": "in", "s": "in", "ulos": "out", "u": "out"}

PageYears = Mapping[tuple[BookName, int], tuple[Heading, ...]]


@dataclass(frozen=True, slots=True)
class _Series:
    """Files with names of the operator's own: `IMG_0001.jpg`, `IMG_0002.jpg` in one folder."""

    folder: str
    folder_title: str
    name: str
    numbered: bool


@dataclass(frozen=True, slots=True)
class BookSorter:
    options: BookOptions
    catalogue: Catalogue
    gazetteer: Gazetteer

    def books(self, openings: Iterable[OpeningFiles], years: PageYears) -> list[BookFiles]:
        groups: dict[BookName | _Series, list[OpeningFiles]] = defaultdict(list)
        for opening in openings:
            if place := sshy_place(opening):
                url = place[0].url(place[1]) if opening.frame_count == 1 and place[0].source else ""
                numbered = replace(opening, number=place[1], years=years.get(place, ()), sshy_url=url)
                groups[place[0]].append(numbered)
            else:
                series, number = _series(opening)
                groups[series].append(replace(opening, number=number))
        books = [
            self._named(key, _in_order(group))
            if isinstance(key, BookName)
            else self._loose(key, _in_order(group))
            for key, group in groups.items()
        ]
        books.sort(key=lambda book: (names.natural_order(book.title), book.slug))
        if self.options.book and books:
            books = [self._merged(self.options.book, books)]
        return _told_apart([replace(book, facts=self._told(book.facts)) for book in books])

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
        parish = self._sshy_parish(name)
        years = names.find_years(name.years) or names.find_years(f"{name.years}-{name.years}") or (None, None)
        parish_name = self.gazetteer[parish].name_fi if parish else name.parish.replace("_", " ").title()
        source = f" ({name.source.upper().replace('_', ' ')})" if name.source else ""
        title = f"{parish_name} {name.years.replace('-', '–')}{source}"
        facts = BookFacts(parish, years[0], years[1], layouts=layouts)
        images = listed.image_count if listed else None
        return BookFiles(str(name)[:MAX_TITLE], title[:MAX_TITLE], facts, openings, images, sshy_named=True)

    def _loose(self, series: _Series, openings: tuple[OpeningFiles, ...]) -> BookFiles:
        # Only a folder of numbered images is sure to be named after the book.
        labels = [series.name, series.folder_title] if series.numbered else [series.name]
        own_parish = self._loose_parish(series.name)
        parish = own_parish or next(filter(None, map(self._loose_parish, labels[1:])), None)
        years = next(filter(None, map(names.find_years, labels)), None)
        title = series.name if own_parish else " ".join(dict.fromkeys(filter(None, reversed(labels))))
        # Every camera makes an IMG_0001, so the folder tells such books apart.
        mark = "" if own_parish else f"{zlib.crc32(series.folder.encode()):08x}"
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
        return replace(
            facts, parish=parish, first_year=first, last_year=last, direction=self.options.direction
        )

    def _sshy_parish(self, name: BookName) -> str | None:
        """SSHY files a town's books and its rural parish's under one name, and the source tells which."""
        parish = self.gazetteer.parish_of_slug(name.parish)
        kind = name.source.partition("_")[0]
        if parish and kind in TOWN_SOURCES:
            return self.gazetteer[parish].rural_parish_of or parish
        if parish and kind in RURAL_SOURCES:
            return next((place.id for place in self.gazetteer if place.rural_parish_of == parish), parish)
        return parish

    def _loose_parish(self, label: str) -> str | None:
        words = re.findall(r"[a-z]+", plain(label))
        slug = "_".join(word for word in words if word not in ("muuttaneet", "muuttokirja"))
        parish = self.gazetteer.parish_of_slug(slug) if slug else None
        dashed = slug.replace("_", "-")
        # A bare `kuopio` is the rural parish to SSHY and the town to everybody else.
        if parish is None or (dashed in self.gazetteer and dashed != parish):
            return None
        return parish if self.gazetteer[parish].kind != "abroad" else None


def _series(opening: OpeningFiles) -> tuple[_Series, int]:
    stem = split_side(names.stem(opening.image))[0]
    name, number = names.split_number(stem) if opening.frame_count == 1 else (stem, None)
    folder = book_folder(opening.files[0])
    series = _Series(str(folder), folder_title(folder), name, number is not None)
    return series, opening.frame + 1 if number is None else number


def _source_direction(source: str) -> str:
    directions = {SOURCE_DIRECTIONS[word] for word in source.split("_") if word in SOURCE_DIRECTIONS}
    return directions.pop() if len(directions) == 1 else ""


def _in_order(openings: list[OpeningFiles]) -> tuple[OpeningFiles, ...]:
    return tuple(sorted(openings, key=lambda o: (o.number, split_side(o.stem)[1] or "", o.image)))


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
