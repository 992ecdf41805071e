"""The labels in `labels/`, joined to the transcribed pages that they point at."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.inputs.discovery import BookOptions, discover
from extraction.pipeline.interpretation.entries.row_kinds import RowKind
from extraction.training.interpreter.examples import Piece
from records.domain.cells import OpeningCells
from records.domain.roles import Role

FOLDER = Path(__file__).parent / "labels"
Birth = tuple[int, ...]  # year, month and day, or the year alone


@dataclass(frozen=True, slots=True)
class LabelledRow:
    row: int
    kind: RowKind
    direction: str
    pieces: tuple[Piece, ...]  # of its name cell
    persons: int | None
    births: tuple[Birth, ...]


@dataclass(frozen=True, slots=True)
class LabelledTable:
    opening: OpeningCells
    facts: BookFacts
    table: int
    direction: str  # in, out, both, or empty
    roles: tuple[str, ...]
    rows: tuple[LabelledRow, ...]

    @property
    def parish(self) -> str:
        return self.facts.parish or self.opening.image

    @property
    def in_development_set(self) -> bool:
        return self.opening.image.startswith("mands-")

    def entries(self) -> list[tuple[LabelledRow, ...]]:
        """Each row that is a record of its own, with the rows that continue it."""
        entries: list[tuple[LabelledRow, ...]] = []
        for row in self.rows:
            if row.kind == RowKind.CONTINUATION:
                entries[-1] += (row,)
            elif row.kind in (RowKind.ENTRY, RowKind.MEMBER):
                entries.append((row,))
        return entries


def read_labelled(paths: Sequence[Path], catalogue: Path | None = None) -> list[LabelledTable]:
    """The labelled tables whose PAGE XML is in these folders or archives."""
    tables, rows = defaultdict(list), defaultdict(list)
    for label in _read("tables.csv"):
        tables[label["image"]].append(label)
    for label in _read("rows.csv"):
        rows[label["image"], label["table"]].append(label)
    labelled = []
    with discover(list(paths), BookOptions(catalogue=catalogue)) as found:
        for book in found.books:
            for files in book.openings:
                if files.stem in tables and (opening := files.cells()):
                    labelled += [
                        _table(label, rows[files.stem, label["table"]], opening, book.facts)
                        for label in tables.pop(files.stem)
                    ]
    return labelled


def _read(name: str) -> Iterator[dict[str, str]]:
    with (FOLDER / name).open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)


def _table(
    label: dict[str, str], rows: list[dict[str, str]], opening: OpeningCells, facts: BookFacts
) -> LabelledTable:
    table, roles = int(label["table"]), tuple(label["roles"].split())
    names = {cell.row: cell.text for cell in opening.tables[table].cells if roles[cell.column] == Role.NAME}
    own = tuple(_row(row, names.get(int(row["row"]), "")) for row in rows)
    return LabelledTable(opening, facts, table, label["direction"], roles, own)


def _row(label: dict[str, str], name: str) -> LabelledRow:
    words = zip(name.split(), label["words"], strict=True) if label["words"] else ()
    return LabelledRow(
        row=int(label["row"]),
        kind=RowKind(label["kind"]),
        direction=label["direction"],
        pieces=tuple(Piece.lettered(*word) for word in words),
        persons=int(label["persons"]) if label["persons"] else None,
        births=tuple(tuple(map(int, birth.split("-"))) for birth in label["births"].split()),
    )
