"""Synthetic pages of free text and half-tables, with what each line is."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from random import Random

from extraction.pipeline.interpretation.entries.row_kinds import RowKind
from extraction.pipeline.interpretation.people.tags import Tag
from extraction.pipeline.interpretation.prose.line_kinds import State
from extraction.pipeline.interpretation.words.lexicon import WORDS
from extraction.training.interpreter.examples import PAPERS_ERROR_RATE, Piece, corrupt, misread
from extraction.training.interpreter.generated import FINNISH, SWEDISH, Clerk
from records.domain.cells import Cell, CellKind, Line, Table
from records.domain.roles import Role

LETTER, PITCH = 20, 60  # pixels
TITLES = {
    FINNISH: "Vuonna {year}|{year}|{year}.|{way} vuonna {year}|{way}|{home} seurakuntaan {way} v. {year}"
    "|{month}|Luettelo {home} seurakunnasta muuttaneista {year}|{month} {year}|Vuosi {year}",
    SWEDISH: "År {year}|{year}|{year}.|Anno {year}|{way} år {year}|{way}"
    "|{way} till {home} församling år {year}"
    "|Förteckning öfver de personer som ifrån {home} socken {way} år {year}"
    "|{month}|{month} {year}|{month} månad",
}
STRAYS = {
    FINNISH: "Siirto {count}|Yhteensä {count} henkeä|Summa {count} mp. {count} vp.|{count}"
    "|Oikeaksi todistaa|Tarkastettu",
    SWEDISH: "Transport {count}|Summa {count} personer|Summa {count} mankön {count} qvinkön|{count}|Transport"
    "|Rätt utdraget betygar|Företedd vid prostevisitationen|In fidem",
}
SPECKS = ("1", "d", "6", "D", ".", "ii", "2")


@dataclass(frozen=True, slots=True)
class KnownPage:
    table: Table
    roles: tuple[Role, ...]
    states: list[State]  # of each row


@dataclass(frozen=True, slots=True)
class _Row:
    state: State
    lines: list[str]
    beside: tuple[str, ...] = ()


class Scribe:
    """Writes one page, with habits of his own. The chances describe the books roughly."""

    def __init__(self, rng: Random) -> None:
        self.rng, self.language = rng, rng.choice((FINNISH, SWEDISH, SWEDISH))
        self.clerk = Clerk(rng, self.language)
        chance = self.clerk.chance
        self.width = rng.choice((rng.randint(28, 60), rng.randint(40, 100), rng.randint(40, 100), 250))
        self.margin: tuple[Role, ...] = rng.choice(
            ((), (), (), (), (Role.NUMBER,), (Role.DATE,), (Role.NUMBER, Role.DATE))
        )
        self.margin += (Role.PERSONS,) * bool(self.margin and chance(0.3))
        self.ruled = bool(self.margin) and chance(0.4)  # a row is then a whole entry
        self.numbered = Role.NUMBER not in self.margin and chance(0.4)
        self.number = rng.choice((1, rng.randint(1, 120)))
        self.number_form = rng.choice(("{}.", "{}.", "{}.", "{}", "N:o {}.", "N:o {}", "{})"))
        self.stops, self.hyphens = rng.choice((0, 0.5, 0.97, 1, 1)), rng.choice((0, 0, 0.4))
        self.dated = 0 if Role.DATE in self.margin else rng.choice((0, 0.5, 1, 1, 1))
        self.placed = rng.choice((0.97, 1, 1, 1, 0.7, 0.1))
        self.brief, self.orders = chance(0.5), rng.choice((1, 1, 2, 9))
        self.outlined, self.boxed = chance(0.8), chance(0.2)  # boxes of the full width tell nothing
        self.indent, self.gap = rng.choice((0, 0, 0, 3, -3)), rng.choice((0, 0, 0, 0.5))
        share = rng.choice((0, 0, 0.03, rng.triangular(0, 1.5 * PAPERS_ERROR_RATE)))
        self.spoil = partial(rng.choice((corrupt, misread)), share=share, rng=rng)
        self.specks = 0.04 * (share > 0.05 and chance(0.5))

    def page(self) -> KnownPage:
        rows = list(self._rows())
        if self.clerk.chance(0.3):  # it begins within an entry, or ends in one
            rows = rows[self.rng.randint(0, 3) :] or rows
            rows = rows[: len(rows) - self.rng.randint(0, 1)] or rows
        cells, top = [], 0.0
        for index, row in enumerate(rows):
            top += PITCH * (self.gap * (row.state.kind != RowKind.CONTINUATION) + self.rng.gauss(0, 0.08))
            for column, text in enumerate((*row.beside, *[""] * len(self.margin))[: len(self.margin)]):
                lines = (Line(text),) if text and not self.clerk.chance(0.04) else ()
                cells.append(Cell(index, column, CellKind.LINE if lines else CellKind.EMPTY, lines))
            written = [
                self._line(text, row.state.kind, top + at * PITCH) for at, text in enumerate(row.lines)
            ]
            cells.append(Cell(index, len(self.margin), CellKind.LINE, tuple(written)))
            top += PITCH * len(written)
        return KnownPage(Table(None, tuple(cells)), (*self.margin, Role.NAME), [row.state for row in rows])

    def _rows(self) -> Iterator[_Row]:
        orders = [self.rng.randrange(1000) for _ in range(self.orders)]
        for at in range(self.rng.choice((1, 2, 4, 8, 10, 12, 16))):
            for _ in range(self.rng.choice((0, 1, 1, 2)) if at == 0 else self.clerk.chance(0.08)):
                title = textwrap.wrap(self._aside(TITLES), self.width)
                yield from (_Row(State(RowKind.HEADING), [line]) for line in title)
            for row in self._entry(self.rng.choice(orders)):
                yield row
                if self.clerk.chance(self.specks):
                    yield _Row(State(RowKind.STRAY), [self.rng.choice(SPECKS)])
        if self.clerk.chance(0.2):
            yield _Row(State(RowKind.STRAY), [self._aside(STRAYS)])

    def _aside(self, forms: dict[str, str]) -> str:
        rng = self.rng
        ways = [
            way for way in ",".join(WORDS["directions"].values()).split(",") if way.endswith(("de", "et"))
        ]
        text = rng.choice(forms[self.language].split("|")).format(
            year=rng.randint(1780, 1900),
            way=" ".join(rng.choice(ways).split()),
            home=self.clerk.place(),
            month=self.clerk.month(),
            count=rng.randint(1, 90),
        )
        return text[0].upper() + text[1:]

    def _entry(self, order: int) -> Iterator[_Row]:
        clerk, number = self.clerk, self.number_form.format(self.number)
        self.number += 1
        pieces = clerk.sentence(order, self.dated, self.placed)
        pieces += [] if self.brief else clerk.maybe(0.5, clerk.remarks) + clerk.maybe(0.2, clerk.remarks)
        if clerk.chance(self.stops):
            pieces[-1] = pieces[-1]._replace(text=pieces[-1].text.rstrip(".,") + ".")
        lines = self._wrapped([Piece(number, Tag.NUMBER)] * self.numbered + pieces)
        date = " ".join(piece.text for piece in clerk.phrase("date")) if clerk.chance(0.8) else ""
        beside = tuple({Role.NUMBER: number, Role.DATE: date}.get(role, "1") for role in self.margin)
        seen: set[Tag] = set()
        for at, own in enumerate([lines] if self.ruled else [[line] for line in lines]):
            seen |= {piece.tag for line in own for piece in line}
            state = State(RowKind.CONTINUATION if at else RowKind.ENTRY, Tag.GIVEN in seen, Tag.PLACE in seen)
            yield _Row(state, [" ".join(piece.text for piece in line) for line in own], () if at else beside)

    def _wrapped(self, pieces: list[Piece]) -> list[list[Piece]]:
        lines: list[list[Piece]] = [[]]
        for piece in pieces:
            room = self.width - sum(len(before.text) + 1 for before in lines[-1])
            if len(piece.text) > room and lines[-1]:
                cut = min(room - 1, len(piece.text) - 3)
                if cut >= 3 and piece.text[cut - 1 : cut + 1].isalpha() and self.clerk.chance(self.hyphens):
                    lines[-1].append(piece._replace(text=piece.text[:cut] + "-"))
                    piece = piece._replace(text=piece.text[cut:])
                lines.append([])
            lines[-1].append(piece)
        return lines

    def _line(self, text: str, kind: RowKind, top: float) -> Line:
        spoiled = self.spoil(text).strip() or text
        if not self.outlined:
            return Line(spoiled)
        left = self.indent * (kind == RowKind.ENTRY) + self.rng.gauss(0, 0.4)
        if kind in (RowKind.HEADING, RowKind.STRAY) and self.clerk.chance(0.6):
            left = max(min(self.width, 100) - len(text), 0) / 2
        ends = (0, self.width) if self.boxed else (left, left + len(text) * self.rng.uniform(0.93, 1.07))
        (x0, x1), y0, y1 = (round(end * LETTER) for end in ends), round(top), round(top + PITCH)
        return Line(spoiled, outline=((x0, y0), (x0, y1), (x1, y1), (x1, y0)))
