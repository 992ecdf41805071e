"""Which cells of a book are worth checking, and how many records each is likely to mend.

A cell's gain is the number of records that take their value from it, times the chance that the
value is wrong. A place counts the dittos below it; a year counts the entries until the next one.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import msgspec

from extraction.review.models import LONGEST_WORD, Piece, QueuedCell
from extraction.review.names import bare, least_sure_word
from extraction.review.wording import PlaceWording
from records.domain.cells import Cell, CellKind, Side, bounds
from records.domain.gazetteer import Gazetteer
from records.domain.readings import WordReading
from records.domain.reasons import Reason
from records.domain.roles import Role
from records.models import Record
from records.store.corrections import HEADINGS, CellAddress, Corrected, addressed

Kind = QueuedCell.Kind

LEAST_DOUBT = 0.01  # so that sure cells come last, by their number of records
LEAST_NAME_DOUBT = 0.05  # six million sure names would bury the queue
BIRTHPLACE_WORTH = 0.25  # against an end of the move, on which every map and count rests
SURE_READING = 0.9  # from this confidence up, an odd spelling is likely the clerk's own
FAIR_GUESS = 0.3  # the probability from which an unlinked cell is shown under its likeliest place
REPEATED = {Reason.DITTO, Reason.ABOVE, Reason.HOUSEHOLD}
PLACE_ROLES = (Role.PLACE, Role.PLACE_IN, Role.PLACE_OUT)
YEAR_LIKE = re.compile(
    r"(?<!\d)\d{4}(?!\d)|(?<!\d)1[89]\d(?!\d)"
)  # one figure may be lost; not a page number


@dataclass(slots=True)
class Doubt:
    opening: int
    address: CellAddress
    cell: Cell
    kind: Kind
    text: str
    chance: float
    records: int = 0
    pieces: tuple[Piece, ...] = ()  # where it is more than its own cell
    unsure: WordReading | None = None  # of a name

    @property
    def gain(self) -> float:
        worth = BIRTHPLACE_WORTH if self.kind == Kind.BIRTH_PLACE else 1
        return round(self.records * max(self.chance, LEAST_DOUBT) * worth, 3)

    @property
    def word(self) -> str:
        if self.unsure:
            return bare(self.unsure.text)
        return " ".join(self.text.casefold().split()).strip(" .,")


class BookDoubts:
    """A book's cells that are worth checking. `readings`, by opening id, and `records` are in its order."""

    def __init__(
        self, readings: Mapping[int, Corrected], records: Sequence[Record], gazetteer: Gazetteer
    ) -> None:
        self.wording = PlaceWording(gazetteer)
        self.readings = readings
        self.records = records
        self.cells = {opening: dict(addressed(reading.cells)) for opening, reading in readings.items()}

    def __iter__(self) -> Iterator[Doubt]:
        seen = set()
        for doubt in (
            *self._years(),
            *self._places(Kind.PLACE),
            *self._places(Kind.BIRTH_PLACE),
            *self._names(),
        ):
            key = doubt.opening, doubt.address
            checkable = doubt.cell.outline and doubt.address not in self.readings[doubt.opening].standing
            if checkable and doubt.records and 0 < len(doubt.word) <= LONGEST_WORD and key not in seen:
                seen.add(key)
                yield doubt

    def _written(self, record: Record, *roles: Role) -> dict[CellAddress, Cell]:
        cells = self.cells.get(record.opening_id, {})
        addresses = ((t, r, c) for role in roles for t, r, c in record.cells.get(role, ()))
        return {
            address: cell
            for address in addresses
            if (cell := cells.get(address)) and cell.text and cell.kind is not CellKind.DITTO
        }

    def _places(self, kind: Kind) -> list[Doubt]:
        roles = PLACE_ROLES if kind == Kind.PLACE else (Role.BIRTH_PLACE,)
        doubts: list[Doubt] = []
        above: dict[str, list[Doubt]] = {}  # by direction: arrivals and departures may alternate
        for record in self.records:
            how = {record.inferred.get(field) for field in (kind.value, f"{kind}_id", f"{kind}_text")}
            if not how & REPEATED:
                written = self._written(record, *roles)
                above[record.direction] = [
                    self._place(record, kind, address, cell, whole=len(written) == 1)
                    for address, cell in written.items()
                ]
                doubts += above[record.direction]
            for doubt in above.get(record.direction, ()):
                doubt.records += 1
        return doubts

    def _place(self, record: Record, kind: Kind, address: CellAddress, cell: Cell, *, whole: bool) -> Doubt:
        if kind == Kind.PLACE:
            linked, sureness = record.place_id, record.place_confidence
            guess = linked or next(
                (place for place, odds in record.place_candidates if odds >= FAIR_GUESS), None
            )
        else:
            linked, sureness = record.birth_place_id, cell.confidence
            guess = linked
        text = _lines(cell)
        if guess and whole and len(cell.lines) == 1 and cell.confidence < SURE_READING:
            text = self.wording.nearest(text, guess)
        return Doubt(record.opening_id, address, cell, kind, text, 1 - (sureness or 0) if linked else 1)

    def _names(self) -> Iterator[Doubt]:
        for record in self.records:
            readings = msgspec.convert(record.name_readings, tuple[WordReading, ...])
            chance, unsure = least_sure_word(record, readings)
            written = self._written(record, Role.NAME) if chance >= LEAST_NAME_DOUBT else {}
            if not written or record.inferred.get("surname") == Reason.REVIEWER:
                continue
            reading = self.readings[record.opening_id]
            if not any(cell.corrected for cell in written.values()):
                pieces = tuple(
                    Piece(at, reading.version(at), tuple(line.text for line in cell.lines))
                    for at, cell in written.items()
                )
                first = next(iter(written.items()))
                yield Doubt(record.opening_id, *first, Kind.NAME, record.name_text, chance, 1, pieces, unsure)

    def _years(self) -> list[Doubt]:
        doubts: list[Doubt] = []
        for opening, written in self._years_and_records():
            if isinstance(written, Doubt):
                doubts.append(written)
                continue
            for address, cell in self._written(written, Role.YEAR).items():
                doubts.append(Doubt(opening, address, cell, Kind.YEAR, _lines(cell), 1 - cell.confidence))
            if doubts:
                doubts[-1].records += 1
                if _year_is_at_odds(doubts[-1], written):
                    doubts[-1].chance = 1
        return doubts

    def _years_and_records(self) -> list[tuple[int, Doubt | Record]]:
        """Year headings and records, in the order in which the book is read."""
        order = {opening: index for index, opening in enumerate(self.readings)}
        placed: list[tuple[tuple[int, bool, int], int, Doubt | Record]] = []
        for opening, reading in self.readings.items():
            for index, heading in enumerate(reading.cells.headings):
                if heading.line.outline and YEAR_LIKE.search(heading.line.text):
                    address = (HEADINGS, index, 0)
                    cell = self.cells[opening][address]
                    doubt = Doubt(opening, address, cell, Kind.YEAR, cell.text, 1 - cell.confidence)
                    top = bounds(cell.outline)[1]
                    placed.append(((order[opening], heading.side == Side.RIGHT, top), opening, doubt))
        for record in self.records:
            if record.boxes and record.opening_id in order:
                _, top, _, bottom = record.boxes[0]
                place = (order[record.opening_id], record.side == Side.RIGHT, (top + bottom) // 2)
                placed.append((place, record.opening_id, record))
        return [(opening, written) for _, opening, written in sorted(placed, key=lambda each: each[0])]


def _year_is_at_odds(doubt: Doubt, record: Record) -> bool:
    """Whether a year differs from its first record's. A later one may be past an unwritten New Year."""
    if doubt.records > 1:
        return False
    if record.year is None or "year" in record.doubtful:
        return True
    return not any(str(record.year).endswith(figures) for figures in re.findall(r"\d{2,}", doubt.text))


def _lines(cell: Cell) -> str:
    return "\n".join(line.text for line in cell.lines if line.text)
