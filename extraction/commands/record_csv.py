"""Records and persons as the CSV files that `muutto extract` writes."""

import csv
import io
import sys
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO
from uuid import uuid4

from extraction.pipeline.interpretation.entry import Interpretation
from records.domain.columns import EntryColumns
from records.domain.person_columns import PersonColumns
from records.domain.spreadsheet import csv_cell
from records.domain.tables import columns_of

# With a byte order mark, or Excel shows ä as Ã¤.
ENCODING = "utf-8-sig"
# The order that users' programs know. Any other column of an entry comes after these.
# fmt: off
FIRST_COLUMNS = (
    "record", "book", "parish", "opening",
    "image", "side", "number", "year", "month", "day", "direction", "name_text", "males", "females",
    "place_text", "place_id", "place_confidence", "place_undecided", "place_candidates", "persons",
    "title", "given_names", "patronymic", "surname", "name_plain", "sex",
    "birth_year", "birth_month", "birth_day", "birth_place_text", "birth_place_id",
    "village", "marital_status", "communion_page", "notes",
    "unused_certificate", "inferred", "doubtful", "household", "duplicate",
)
# fmt: on
COLUMNS = tuple(dict.fromkeys([*FIRST_COLUMNS, *(column.name for column in columns_of(EntryColumns))]))
PERSON_COLUMNS = tuple(column.name for column in columns_of(PersonColumns))


class RecordWriter:
    def __init__(self, file: IO[str], persons: IO[str] | None = None) -> None:
        self.count = 0
        self._rows, self._persons = csv.writer(file), csv.writer(persons) if persons else None
        self._rows.writerow(COLUMNS)
        if self._persons:
            self._persons.writerow(("record", "household", *PERSON_COLUMNS))

    def write(
        self, title: str, opening_numbers: Sequence[int], book: Interpretation, copies: Container[int] = ()
    ) -> None:
        """`copies` are the positions of the openings that repeat another."""
        first = self.count + 1
        for record, entry in enumerate(book.entries, first):
            own = {
                "record": record,
                "book": title,
                "parish": book.parish,
                "duplicate": entry.opening in copies,
            }
            own["opening"] = opening_numbers[entry.opening]
            own["household"] = None if entry.household is None else first + entry.household
            self._rows.writerow(_cell(own[name] if name in own else getattr(entry, name)) for name in COLUMNS)
            if self._persons:
                self._persons.writerows(
                    (
                        record,
                        own["household"] or record,
                        *(_cell(getattr(one, name)) for name in PERSON_COLUMNS),
                    )
                    for one in entry.people
                )
        self.count += len(book.entries)


@contextmanager
def open_records(target: str, persons: str | None = None) -> Iterator[RecordWriter]:
    with _opened(target) as file, _opened(persons) if persons else nullcontext() as persons_file:
        yield RecordWriter(file, persons_file)


@contextmanager
def _opened(target: str) -> Iterator[IO[str]]:
    """The file appears only when it is whole, so a failed run leaves an earlier one as it was."""
    if target == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        yield sys.stdout
        return
    path = Path(target)
    if path.exists() and not path.is_file():  # a pipe or /dev/stdout; a folder fails here, early
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".muutto-{uuid4().hex}.part")
    try:
        with partial.open("w", encoding=ENCODING, newline="") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _cell(value: object) -> object:
    if value is None or isinstance(value, str | int):
        return csv_cell(value)
    if isinstance(value, float):
        return f"{value:.3f}"
    pairs = value.items() if isinstance(value, Mapping) else value
    return " ".join(f"{name}:{_cell(detail)}" for name, detail in pairs)  # type: ignore[attr-defined]
