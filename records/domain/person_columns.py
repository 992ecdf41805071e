"""A person's columns. The model, `extract --persons`, downloads, the API and releases follow from them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from records.domain.columns import RECORD_COLUMNS
from records.domain.tables import Column, column, columns_of, spliced


@dataclass(frozen=True, slots=True, kw_only=True)
class PersonColumns:
    """The values that an interpreted person and the stored one share. Unknown is None or empty."""

    relation: str = column("To the head of the household: head, wife, child or other.", "head")
    title: str = column("Title or occupation.", "")
    given_names: str = column("Given names.", "")
    patronymic: str = column("Patronymic.", "")
    surname: str = column("Surname; the family's, and marked as inferred, where none is written.", "")
    sex: str = column("Male or female.", "")
    birth_year: int | None = column("Year of birth.")
    birth_month: int | None = column("Month of birth.")
    birth_day: int | None = column("Day of birth.")
    inferred: Mapping[str, str] = column(
        "The fields that are not written of this person, and what each was inferred from.", dict
    )
    doubtful: Mapping[str, str] = column("The fields that may be wrong, and why.", dict)
    probabilities: Mapping[str, float] = column("For each part of the name, that it is right.", dict)


_OF_THE_MOVE = (
    "parish",
    "book",
    "year",
    "month",
    "day",
    "direction",
    "place_id",
    "place_text",
    "name_text",
    "unused_certificate",
    "duplicate",
    "made_up",
)
_RECORD = {each.name: each for each in RECORD_COLUMNS}

PERSON_COLUMNS = spliced(
    Column("id", "integer", "The permanent id of this appearance of the person."),
    Column("record", "integer", "The id of the record of the move.", refers="records"),
    Column(
        "life_course",
        "integer",
        "Equal for the appearances that are taken to be of one person. It is the id of one of them.",
    ),
    Column("household", "integer", "Id of the household's first record, which may be the person's own."),
    *columns_of(PersonColumns),
    *(replace(_RECORD[name], source=f"record__{_RECORD[name].source or name}") for name in _OF_THE_MOVE),
    after={"birth_day": _RECORD["age"]},
)
