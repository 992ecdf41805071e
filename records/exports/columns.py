"""A record's public columns: the same in the API, the downloads and the data dictionary."""

from dataclasses import dataclass
from typing import Any, Literal

from django.db.models import QuerySet

from records.models import Record

Kind = Literal[
    "integer", "number", "string", "boolean", "object"
]  # as JSON Schema and Frictionless name them


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    description: str
    source: str = ""  # the model's field, where it has another name


COLUMNS = (
    Column("id", "integer", "The record's permanent id."),
    Column("parish", "string", "Gazetteer id of the parish that kept the book."),
    Column("book", "integer", "The book's id."),
    Column("opening", "integer", "The opening's id."),
    Column("image", "string", "File name of the scan or transcription.", "opening__image"),
    Column("side", "string", "The page on which the entry starts: left or right."),
    Column("number", "integer", "The entry's running number."),
    Column("year", "integer", "The year in which the parish entered the move."),
    Column("month", "integer", "The month of the entry; never that of a certificate."),
    Column("day", "integer", "The day of the entry."),
    Column("direction", "string", "in for an arrival, out for a departure."),
    Column("name_text", "string", "The whole name cell as read, lines joined."),
    Column("name_plain", "string", "The plain reading of the name, where a language model changed it."),
    Column("title", "string", "Title or occupation."),
    Column("given_names", "string", "Given names."),
    Column("patronymic", "string", "Patronymic."),
    Column("surname", "string", "Surname."),
    Column("sex", "string", "Of the named person: male or female."),
    Column("males", "integer", "Males who moved."),
    Column("females", "integer", "Females who moved."),
    Column("persons", "integer", "Males plus females; 1, and marked as inferred, without a usable count."),
    Column("place_text", "string", "The other end of the move, as read."),
    Column("place_id", "string", "Gazetteer id of the other end of the move."),
    Column("place_confidence", "number", "How sure the link to the gazetteer is, from 0 to 1."),
    Column("place_undecided", "boolean", "The place may be either the town or its rural parish."),
    Column("distance_km", "number", "Between the two places' centres; unknown for a whole country."),
    Column("birth_year", "integer", "Year of birth."),
    Column("birth_month", "integer", "Month of birth."),
    Column("birth_day", "integer", "Day of birth."),
    Column("age", "integer", "At the move; the difference of the years where a month is unknown."),
    Column("birth_place_text", "string", "Place of birth, as read."),
    Column("birth_place_id", "string", "Gazetteer id of the place of birth."),
    Column("village", "string", "Village or farm, as read."),
    Column("marital_status", "string", "Marital status."),
    Column("communion_page", "string", "Page in the communion book."),
    Column("notes", "string", "The clerk's remarks, as read."),
    Column("household", "integer", "Id of the first record of the household."),
    Column("unused_certificate", "boolean", "The certificate was brought back unused: nobody moved."),
    Column("duplicate", "boolean", "The page was filmed twice, and the other copy is the one counted."),
    Column("made_up", "boolean", "The book is synthetic.", "book__made_up"),
    Column(
        "inferred", "object", "The fields that are not written on the row, and what each was inferred from."
    ),
    Column("doubtful", "object", "The fields that may be wrong, and why."),
)


def column_values(records: QuerySet[Record]) -> QuerySet[Record, tuple[Any, ...]]:
    return records.values_list(*(column.source or column.name for column in COLUMNS))


def as_dicts(records: QuerySet[Record]) -> list[dict[str, Any]]:
    names = [column.name for column in COLUMNS]
    return [dict(zip(names, row, strict=True)) for row in column_values(records)]
