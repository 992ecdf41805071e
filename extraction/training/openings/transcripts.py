"""Made-up transcriptions of three neighbouring parishes, long enough for the demo's charts and maps."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import takewhile
from pathlib import Path
from random import Random

from extraction.pipeline.inputs.formats.pagexml.writing import write_page
from extraction.training.handwriting import Language
from extraction.training.openings.forms import Role
from extraction.training.openings.moves import MONTHS, Move, moves
from records.domain import gazetteer
from records.domain.cells import Cell, CellKind, Heading, Line, OpeningCells, Outline, Side, Table
from records.domain.directions import Direction

# Nastola lacks two years, to show what a gap looks like.
BOOKS = (("orimattila", 1880, 1894), ("iitti", 1880, 1894), ("nastola", 1880, 1885), ("nastola", 1888, 1894))
PARISHES = tuple(dict.fromkeys(parish for parish, _, _ in BOOKS))
DAYS_BETWEEN_MOVES = 9
HIRING_SHARE = 0.45  # moved to early November, when servants changed masters
FAR_PLACES = {"helsinki": 0.1, "pietari": 0.04, "amerikka": 0.02}  # shares of the departures
TITLES = {Direction.IN: "Seurakuntaan muuttaneet", Direction.OUT: "Seurakunnasta muuttaneet"}
PLACE_HEADINGS = {Direction.IN: "Mistä seurakunnasta tullut", Direction.OUT: "Mihin seurakuntaan muuttaa"}
COLUMNS = (  # with their headings and widths
    (Role.NUMBER, "N:o", 60),
    (Role.MONTH, "Kuukausi", 130),
    (Role.DAY, "Päivä", 70),
    (Role.NAME, "Sääty ja nimi", 480),
    (Role.BORN, "Syntymäaika", 160),
    (Role.MALES, "Miesp.", 70),
    (Role.FEMALES, "Vaimonp.", 70),
    (Role.PLACE, "", 240),
)
PAGE_WIDTH, MARGIN, ROW_HEIGHT = 1400, 60, 40

Year = dict[Direction, list[Move]]


def write_transcribed_books(folder: Path) -> None:
    """Write the books as PAGE XML, an opening a year, the same every time."""
    folder.mkdir(parents=True, exist_ok=True)
    years = _years()
    for parish, first, last in BOOKS:
        for number, year in enumerate(range(first, last + 1), 1):
            name = f"{parish}_muuttaneet_{first}-{last}_madeup_{number}"
            (folder / f"{name}.xml").write_bytes(
                write_page(_opening(f"{name}.jpg", year, years[parish, year]))
            )


def _years() -> dict[tuple[str, int], Year]:
    """Make up each parish's moves by year. A move between two of them is entered by both."""
    years: dict[tuple[str, int], Year] = defaultdict(lambda: {way: [] for way in Direction})
    for parish in PARISHES:
        for way in Direction:
            for move in _moves(parish, way):
                if way is Direction.OUT or move.place_id not in PARISHES:
                    years[parish, move.day.year][way].append(move)
                if way is Direction.OUT and move.place_id in PARISHES:
                    years[move.place_id, move.day.year][Direction.IN].append(replace(move, place_id=parish))
    return years


def _moves(parish: str, way: Direction) -> Iterator[Move]:
    rng = Random(f"{parish} {way}")
    first, last = min(book[1] for book in BOOKS), max(book[2] for book in BOOKS)
    endless = moves(rng, Language.FINNISH, parish, date(first, 1, 2), DAYS_BETWEEN_MOVES)
    for move in takewhile(lambda move: move.day.year <= last, endless):
        hired = date(move.day.year, 11, 1) + timedelta(days=round(rng.gauss(2, 10)))
        day = hired if rng.random() < HIRING_SHARE else move.day
        places = {move.place_id: 1 - sum(FAR_PLACES.values())} | (FAR_PLACES if way is Direction.OUT else {})
        age = 15 + round(rng.gammavariate(2.5, 5))
        born = f"{rng.randint(1, 28)}/{rng.randint(1, 12)} {day.year - age}"
        (place,) = rng.choices(list(places), list(places.values()))
        yield replace(move, day=day, place_id=place, texts=move.texts | {Role.BORN: born})


def _opening(image: str, year: int, entries: Year) -> OpeningCells:
    tables, headings = [], []
    for left, side, way in (
        (MARGIN, Side.LEFT, Direction.IN),
        (PAGE_WIDTH + MARGIN, Side.RIGHT, Direction.OUT),
    ):
        rows = [{role: heading or PLACE_HEADINGS[way] for role, heading, _ in COLUMNS}]
        for number, move in enumerate(sorted(entries[way], key=lambda move: move.day), 1):
            rows.append(
                move.texts
                | {
                    Role.NUMBER: str(number),
                    Role.MONTH: MONTHS[Language.FINNISH].split()[move.day.month - 1],
                    Role.DAY: str(move.day.day),
                    Role.PLACE: gazetteer.load()[move.place_id].name_fi,
                }
            )
        width = sum(width for _, _, width in COLUMNS)
        title = Line(f"{TITLES[way]} vuonna {year}", outline=_box(left, MARGIN, width, ROW_HEIGHT))
        headings.append(Heading(side, title))
        tables.append(
            Table(side, tuple(_cells(rows, left)), _box(left, 2 * MARGIN, width, len(rows) * ROW_HEIGHT))
        )
    height = 3 * MARGIN + ROW_HEIGHT * max(table.row_count for table in tables)
    return OpeningCells(image, tuple(tables), tuple(headings), 2 * PAGE_WIDTH, height)


def _cells(rows: list[dict[Role, str]], left: int) -> Iterator[Cell]:
    for row, texts in enumerate(rows):
        x = left
        for column, (role, _, width) in enumerate(COLUMNS):
            outline = _box(x, 2 * MARGIN + row * ROW_HEIGHT, width, ROW_HEIGHT)
            lines = (Line(texts[role], outline=outline),) if texts[role] else ()
            yield Cell(row, column, CellKind.LINE if lines else CellKind.EMPTY, lines, outline)
            x += width


def _box(left: int, top: int, width: int, height: int) -> Outline:
    return (left, top), (left + width, top), (left + width, top + height), (left, top + height)
