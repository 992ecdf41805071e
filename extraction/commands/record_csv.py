"""Records as the CSV file that `muutto extract` writes."""

import csv
import io
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from extraction.pipeline.interpretation.entry import Interpretation
from records.domain.spreadsheet import escape_cell

# With a byte order mark, or Excel shows ä as Ã¤.
ENCODING = "utf-8-sig"
# fmt: off
ENTRY_COLUMNS = (
    "image", "side", "number", "year", "month", "day", "direction", "name_text", "males", "females",
    "place_text", "place_id", "place_confidence", "place_undecided", "place_candidates", "persons",
    "title", "given_names", "patronymic", "surname", "name_plain", "sex",
    "birth_year", "birth_month", "birth_day", "birth_place_text", "birth_place_id",
    "village", "marital_status", "communion_page", "notes",
    "unused_certificate", "inferred", "doubtful",
)
# fmt: on
COLUMNS = ("record", "book", "parish", "opening", *ENTRY_COLUMNS, "household")


class RecordWriter:
    def __init__(self, file: IO[str]) -> None:
        self.count = 0
        self._rows = csv.writer(file)
        self._rows.writerow(COLUMNS)

    def write(self, title: str, opening_numbers: Sequence[int], book: Interpretation) -> None:
        first = self.count + 1
        for record, entry in enumerate(book.entries, first):
            household = None if entry.household is None else first + entry.household
            own = (getattr(entry, column) for column in ENTRY_COLUMNS)
            self._rows.writerow(
                map(_cell, (record, title, book.parish, opening_numbers[entry.opening], *own, household))
            )
        self.count += len(book.entries)


@contextmanager
def open_records(target: str) -> Iterator[RecordWriter]:
    """The file appears only when it is whole, so a failed run leaves an earlier one as it was."""
    if target == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        yield RecordWriter(sys.stdout)
        return
    path = Path(target)
    if path.exists() and not path.is_file():  # a pipe or /dev/stdout; a folder fails here, early
        with path.open("w", encoding="utf-8", newline="") as file:
            yield RecordWriter(file)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".muutto-{os.getpid()}.part")
    try:
        with partial.open("w", encoding=ENCODING, newline="") as file:
            yield RecordWriter(file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _cell(value: object) -> object:
    if value is None or isinstance(value, str):
        return escape_cell(value) if value else ""
    if isinstance(value, int):
        return str(value).lower() if isinstance(value, bool) else value
    if isinstance(value, float):
        return f"{value:.3f}"
    pairs = value.items() if isinstance(value, Mapping) else value
    return " ".join(f"{name}:{_cell(detail)}" for name, detail in pairs)  # type: ignore[attr-defined]
