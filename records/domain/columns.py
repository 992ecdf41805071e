"""A record's columns. The model, `extract`'s CSV, the downloads, the API and the dictionary follow from them.

Add what the interpreter reads at the end of `EntryColumns`, and run `makemigrations`. Add what only the
portal knows to `RECORD_COLUMNS`, with its field in `records.models.Record`.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from records.domain.occupations.coding import Occupation
from records.domain.tables import Column, column, columns_of, spliced


@dataclass(frozen=True, slots=True, kw_only=True)
class EntryColumns:
    """The values that an interpreted entry and its stored record share. Unknown is None or empty."""

    number: int | None = column("The entry's running number.")
    year: int | None = column("The year in which the parish entered the move.")
    month: int | None = column("The month of the entry; never that of a certificate.")
    day: int | None = column("The day of the entry.")
    name_text: str = column("The whole name cell as read, lines joined.", "")
    name_plain: str = column("The plain reading of the name, where a language model changed it.", "")
    title: str = column("Title or occupation.", "")
    given_names: str = column("Given names.", "")
    patronymic: str = column("Patronymic.", "")
    surname: str = column("Surname.", "")
    sex: str = column("Of the named person: male or female.", "")
    males: int | None = column("Males who moved.")
    females: int | None = column("Females who moved.")
    persons: int = column(
        "Males plus females; without a usable count, as many as the words say, marked as inferred.", 1
    )
    place_text: str = column("The other end of the move, as read.", "")
    place_id: str | None = column("Gazetteer id of the other end of the move.", refers="places")
    place_confidence: float | None = column("How sure the link to the gazetteer is, from 0 to 1.")
    place_undecided: bool = column("The place may be either the town or its rural parish.", False)
    birth_year: int | None = column("Year of birth.")
    birth_month: int | None = column("Month of birth.")
    birth_day: int | None = column("Day of birth.")
    birth_place_text: str = column("Place of birth, as read.", "")
    birth_place_id: str | None = column("Gazetteer id of the place of birth.", refers="places")
    village: str = column("Village or farm, as read.", "")
    marital_status: str = column("Marital status, as read.", "")
    communion_page: str = column("Page in the communion book.", "")
    notes: str = column("The clerk's remarks, as read.", "")
    unused_certificate: bool = column("The certificate was brought back unused: nobody moved.", False)
    inferred: Mapping[str, str] = column(
        "The fields that are not written on the row, and what each was inferred from.", dict
    )
    doubtful: Mapping[str, str] = column("The fields that may be wrong, and why.", dict)
    farm: str = column("The farm or village that is written with the name.", "")
    house_number: str = column("The number of the house in its village.", "")
    marital_standard: str = column("Marital status as unmarried, married, widowed or divorced.", "")
    certificate_year: int | None = column("Year of the moving certificate.")
    certificate_month: int | None = column("Month of the moving certificate.")
    certificate_day: int | None = column("Day of the moving certificate.")
    probabilities: Mapping[str, float] = column(
        "For the fields that are under 99.5% sure, that each is right.", dict
    )


RECORD_COLUMNS = spliced(
    Column("id", "integer", "The record's permanent id."),
    Column("parish", "string", "Gazetteer id of the parish that kept the book.", refers="places"),
    Column("book", "integer", "The book's id.", refers="books"),
    Column("opening", "integer", "The opening's id."),
    Column("image", "string", "File name of the scan or transcription.", "opening__image"),
    Column("side", "string", "The page on which the entry starts: left or right."),
    *columns_of(EntryColumns),
    *columns_of(Occupation),
    Column("company", "string", "The household is alone, a couple, with children, or another group."),
    after={
        "day": Column("direction", "string", "in for an arrival, out for a departure."),
        "place_undecided": Column(
            "distance_km", "number", "Between the two places' centres; unknown for a whole country."
        ),
        "birth_day": Column(
            "age", "integer", "At the move; the difference of the years where a month is unknown."
        ),
        "notes": Column(
            "household",
            "integer",
            "Id of the first record of a household of several records, on that one too.",
        ),
        "unused_certificate": Column(
            "duplicate", "boolean", "The page was filmed twice, and the other copy is the one counted."
        ),
        "duplicate": Column("made_up", "boolean", "The book is synthetic.", "book__made_up"),
    },
)
