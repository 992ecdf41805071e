"""Records reduced to what is counted of them."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Case, QuerySet, Value, When
from django.db.models.functions import Lower

from analysis.places import Places
from records.models import Record
from records.move_filters import IS_REPEAT, LONGEST_TITLE, STAGES

NO_YEAR = 0
UNBOUNDED = 9999  # a latest year that no embargo lets through
REPEAT = "repeat"  # a usable arrival whose departure is in another book
AGE_BAND = 5
OLDEST_BAND = 70


class End(NamedTuple):
    """A place as it stood when it was counted, since an operator may later move it."""

    id: str
    kind: str
    province: str
    town: str


class Move(NamedTuple):
    year: int
    latest_year: int
    direction: str
    stage: str
    parish: End | None
    place: End | None
    undecided: bool
    # Keys of the topics of the same names. Empty is unknown.
    month: str
    age: str
    title: str
    distance: str
    persons: int
    males: int
    females: int


def read_moves(records: QuerySet[Record], places: Places) -> Counter[Move]:
    *faults, (usable, _) = STAGES.items()
    stage = Case(
        *(When(condition, then=Value(name)) for name, (_, condition) in faults),
        When(IS_REPEAT, then=Value(REPEAT)),
        default=Value(usable),
    )
    ends = {place.id: End(place.id, place.kind, place.province, place.town) for place in places}
    rows = records.annotate(stage=stage, lower_title=Lower("title")).values_list(
        *("year", "latest_year", "direction", "stage", "parish", "place", "place_undecided"),
        *("month", "age", "lower_title", "distance_km", "persons", "males", "females"),
        named=True,
    )
    return Counter(
        Move(
            row.year or NO_YEAR,
            row.latest_year or UNBOUNDED,
            row.direction,
            row.stage,
            ends.get(row.parish),
            ends.get(row.place),
            row.place_undecided,
            str(row.month or ""),
            "" if row.age is None else str(min(row.age - row.age % AGE_BAND, OLDEST_BAND)),
            row.lower_title if _can_be_asked_for(row.lower_title) else "",
            "" if row.distance_km is None else str(two_figures(row.distance_km)),
            row.persons,
            row.males or 0,
            row.females or 0,
        )
        for row in rows.order_by()
    )


def _can_be_asked_for(title: str) -> bool:
    """Whether the `title` filter could lead to its records."""
    return len(title) <= LONGEST_TITLE and title == title.strip()


def two_figures(km: float) -> int:
    """Rounds down. That keeps few keys, and the median is still right to two figures."""
    whole = int(km)
    return whole - whole % 10 ** max(len(str(whole)) - 2, 0)
