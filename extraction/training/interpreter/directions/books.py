"""Synthetic books whose pages have only what bears on direction.

The shares of the arrangements are about those of the catalogue's images. The rest describe the books roughly.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from extraction.pipeline.facts import BookFacts, Layout
from extraction.pipeline.interpretation.entries.drafts import Draft, Page
from extraction.pipeline.interpretation.tables.sheets import Sheet
from extraction.training.interpreter.directions.titles import EITHER, PHRASES, SCANNED, SOURCES, Key
from records.domain.cells import Line, Side
from records.domain.directions import Direction
from records.domain.roles import Role

IN, OUT = Direction.IN, Direction.OUT
# With `misc`, lists of either direction follow each other as the clerk found room.
ARRANGEMENTS = {"in/out": 58, "out/in": 3, "in": 14, "out": 14, "misc": 11}
OPENINGS = (1,) * 12 + (2, 2, 3, 4, 6, 10, 20, 40)
PLAIN, WORDED = "Kuopio", {IN: "Kuopiosta", OUT: "Kuopioon"}

Book = tuple[list[Page], BookFacts, list[Direction]]


@dataclass(slots=True)
class _List:
    """Where the arrivals, or the departures, have got to."""

    month: float  # since the start of the book's first year
    months_an_entry: float
    width: int
    begun: bool = False
    number: int = 0

    def entry(self, rng: Random, yearly: bool) -> tuple[int, int]:
        """The next one's running number and month."""
        year = self.month // 12
        self.month += rng.expovariate(1 / self.months_an_entry)
        self.number = 1 if yearly and self.month // 12 != year else self.number + 1
        return self.number, int(self.month % 12) + 1


class SyntheticBook:
    def __init__(self, titles: Mapping[Key, Sequence[Line]], rng: Random) -> None:
        self.rng, self.titles, pick = rng, titles, rng.choice
        self.arrangement = rng.choices(list(ARRANGEMENTS), list(ARRANGEMENTS.values()))[0]
        self.source, self.language = pick((SCANNED, *SOURCES)), pick(list(PHRASES))
        self.slips = 0.01 if self.source == SOURCES[-1] else pick((0.03, 0.1, 0.25))
        self.printed = self.arrangement != "misc" and rng.random() < 0.5
        self.titled = pick((0, 0, 0.9, 0.9, 1)) if self.printed else pick((0, 0, 0, 0.1, 0.5, 0.9))
        self.titles_start = rng.random() < 0.7
        self.headed, self.worded = pick((0, 0, 1)), pick((0,) * 6 + (0.1, 0.3, 0.9))
        self.numbered, self.dated, self.yearly = rng.random() < 0.8, rng.random() < 0.85, rng.random() < 0.9
        self.across = "/" not in self.arrangement and rng.random() < 0.4
        self.catalogued = rng.random() < 0.3
        self.recognised = pick((0, 0.7, 0.9)) if self.printed else pick((0,) * 6 + (0.7,))
        self.looks_like = pick(("in/out", "in/out", "in/out", "in", "out"))
        if self.printed and rng.random() < (0.99 if self.catalogued else 0.93):
            self.looks_like = self.arrangement
        self.entries = rng.randint(4, 40)
        month, pace = pick((0, rng.uniform(0, 12), rng.uniform(0, 12))), 12 / pick((15, 40, 100, 300, 1000))
        width = rng.randint(6, 10)
        self.lists = {IN: _List(month, pace, width), OUT: _List(month, pace, width - (rng.random() < 0.4))}
        for own in self.lists.values():
            own.month *= rng.uniform(0.75, 1)
            own.months_an_entry *= rng.uniform(0.8, 1.25)
            own.number = int(own.month / own.months_an_entry)

    def written(self) -> Book:
        pages: list[Page] = []
        rng, directions = self.rng, []
        first = rng.choice((1, 20))
        for own in self.lists.values():
            own.begun = first > 1
        for opening, image, side, way in self._sides(first):
            page = self._page(opening, image, side, way)
            if rng.random() > 0.04 or not pages:  # or it is lost
                pages.append(page)
                directions.append(way)
        said = self.arrangement if rng.random() < 0.99 else rng.choice(list(ARRANGEMENTS))
        layouts = (Layout("handdrawn", "", said),) if self.catalogued and not self.printed else ()
        return pages, BookFacts(layouts=layouts), directions

    def _sides(self, image: int) -> Iterator[tuple[int, int, Side, Direction]]:
        rng, way = self.rng, self.rng.choice((IN, OUT))
        turns = rng.choice((0.02, 0.1, 0.4))
        for opening in range(rng.choice(OPENINGS)):
            if rng.random() < 0.03:
                image += 3
                for own in self.lists.values():
                    for _ in range(3 * self.entries):
                        own.entry(rng, self.yearly)
            if "/" in self.arrangement:  # the clerk turns the leaf when either page is full
                self.lists[IN].month = self.lists[OUT].month = max(own.month for own in self.lists.values())
            for side in (Side.LEFT,) if self.across else Side:
                for _ in range(1 + (rng.random() < 0.03)):
                    if self.arrangement != "misc":
                        way = _way(self.arrangement, side)
                    elif rng.random() < turns:
                        way = OUT if way == IN else IN
                        self.lists[way].begun = False
                    yield opening, image + opening, side, way

    def _page(self, opening: int, image: int, side: Side, way: Direction) -> Page:
        rng, own = self.rng, self.lists[way]
        titled = rng.random() < self.titled or (self.titles_start and not own.begun)
        own.begun = True
        titles = [self._line(EITHER, "titles") for _ in range(rng.choice((0, 1, 2, 6)))]
        titles += [self._line(way, "titles")] * titled
        heading = self._line(way if self.headed and self.titled else EITHER, "places")
        named = self.printed and self.catalogued
        width = own.width + (rng.random() < self.slips)
        sheet = Sheet(
            opening=opening,
            image="synthetic",
            image_number=image,
            table=0,
            side=side,
            rows=(),
            tables=(),
            columns_read=(),
            headings=(heading.text, *[""] * width),
            scanned=self.source == SCANNED,
            across=self.across,
            roles=(Role.PLACE,),
            chances=(),
            layout=0,
            form_direction=_way(self.looks_like, side) if named or rng.random() < self.recognised else None,
            form_named=named,
        )
        count = self.entries if rng.random() < 0.6 else rng.randint(1, self.entries)
        off = rng.choice((-10, -2, 10, 30)) * (rng.random() < self.slips)  # all of its numbers are misread
        drafts = [self._draft(sheet, way, off, [] if at else [*titles, heading]) for at in range(count)]
        return Page(sheet, drafts, ())

    def _draft(self, sheet: Sheet, way: Direction, off: int, titles: list[Line]) -> Draft:
        rng = self.rng
        number, month = self.lists[way].entry(rng, self.yearly)
        month = rng.randint(1, 12) if rng.random() < self.slips / 2 else month
        # A misread ending may point the other way.
        place = WORDED[way] if rng.random() < self.worded * (1 - 2 * self.slips) else PLAIN
        place = WORDED[rng.choice((IN, OUT))] if rng.random() < self.slips / 25 else place
        texts = {Role.PLACE: place, Role.DATE: f"1/{month}" * self.dated}
        read = max(number + off, 1) if self.numbered and rng.random() > self.slips / 4 else None
        return Draft(sheet, (), titles, False, read, rng.random() < self.slips, texts, {}, set(), {}, None)

    def _line(self, way: str, kind: str) -> Line:
        return self.rng.choice(self.titles[self.source, self.language, way, kind])


def _way(arrangement: str, side: Side) -> Direction:
    return Direction(arrangement.split("/")[0 if side == Side.LEFT else -1])
