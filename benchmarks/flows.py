"""The timings of the migration study."""

from urllib.parse import urlencode

from benchmarks.cases import Case
from records.models import Record

PARISH_MS, NATION_MS = 100, 300
SPANS = (None, None, 1, 10, 40)  # in years; None is all of them


def years(record: Record) -> str:
    span = SPANS[record.pk % len(SPANS)]
    if not (span and record.year):
        return ""
    first = record.year - span // 2
    return urlencode({"year_min": first, "year_max": first + span - 1})


CASES = [
    Case("Flows: a parish by year", lambda r: f"/api/v1/flows/annual/?parish={r.parish_id}", PARISH_MS),
    Case(
        "Flows: a parish's routes",
        lambda r: f"/api/v1/flows/routes/?parish={r.parish_id}&{years(r)}",
        PARISH_MS,
    ),
    Case("Flows: a parish's whole study page", lambda r: f"/parishes/{r.parish_id}/?{years(r)}", PARISH_MS),
    Case("Flows: the nation by year", lambda r: f"/api/v1/flows/annual/?{years(r)}", NATION_MS),
    Case("Flows: the nation's map", lambda r: f"/study/finland/map.json?{years(r)}", NATION_MS),
    Case("Flows: the nation's whole study page", lambda r: f"/study/?{years(r)}", NATION_MS),
]
