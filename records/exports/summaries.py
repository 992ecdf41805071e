"""Tables that another app works out from the records, and has put into every release."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from records.domain.tables import Columns


class SummaryTable(NamedTuple):
    file_name: str  # as "name.csv" or "name.csv.gz"
    columns: Columns
    key: tuple[str, ...]  # the columns that tell its rows apart
    write: Callable[[], Iterable[bytes]]  # the public's table, as CSV

    @property
    def name(self) -> str:
        return self.file_name.partition(".")[0]


SUMMARY_TABLES: list[SummaryTable] = []
