"""Records reduced to what is counted of them."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Case, Q, QuerySet, Value, When

from analysis.places import Places
from records.domain.reasons import Reason
from records.filters.moves import STAGES
from records.models import Record

NO_YEAR = 0
UNBOUNDED = 9999  # a latest year that no embargo lets through
USABLE = "usable"
OUTRANKED = "outranked"  # usable, but its route and year are counted from the book at the other end
AGE_BAND = 5
OLDEST_BAND = 70
YEARS_WORKED_OUT = [Reason.SEQUENCE, Reason.CERTIFICATE, Reason.BOOK_RANGE, Reason.NEIGHBOURS]


class End(NamedTuple):
    """A place as it stood when it was counted, since an operator may later move it."""

    id: str
    kind: str
    province: str
    town: str


class Move(NamedTuple):
    year: int
    latest_year: int
    year_worked_out: bool
    direction: str
    stage: str
    parish: End | None
    place: End | None
    undecided: bool
    # Keys of the topics of the same names. Empty is unknown.
    month: str
    age: str
    standing: str
    distance: str
    persons: int
    males: int
    females: int
    both_read: bool = False  # set by `precedence.judged`, as is the stage OUTRANKED
    company: str = ""


def read_moves(records: QuerySet[Record], places: Places) -> Counter[Move]:
    *faults, (usable, _) = STAGES.items()
    stage = Case(
        *(When(condition, then=Value(name)) for name, (_, condition) in faults),
        default=Value(usable),
    )
    ends = {place.id: End(place.id, place.kind, place.province, place.town) for place in places}
    worked_out = Q(inferred__year__in=YEARS_WORKED_OUT) | Q(doubtful__has_key="year")
    rows = records.annotate(
        stage=stage, worked_out=Case(When(worked_out, then=True), default=False)
    ).values_list(
        *("year", "latest_year", "worked_out", "direction", "stage", "parish", "place", "place_undecided"),
        *("month", "age", "standing", "distance_km", "persons", "males", "females", "company"),
        named=True,
    )
    return Counter(
        Move(
            row.year or NO_YEAR,
            row.latest_year or UNBOUNDED,
            row.worked_out,
            row.direction,
            row.stage,
            ends.get(row.parish),
            ends.get(row.place),
            row.place_undecided,
            str(row.month or ""),
            "" if row.age is None else str(min(row.age - row.age % AGE_BAND, OLDEST_BAND)),
            row.standing,
            "" if row.distance_km is None else str(two_figures(row.distance_km)),
            row.persons,
            row.males or 0,
            row.females or 0,
            company=row.company,
        )
        for row in rows.order_by()
    )


def two_figures(km: float) -> int:
    """Rounds down. That keeps few keys, and the median is still right to two figures."""
    whole = int(km)
    return whole - whole % 10 ** max(len(str(whole)) - 2, 0)
