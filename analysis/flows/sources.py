"""Where a selection's counts come from: the summaries where they can answer, else the records."""

from collections.abc import Collection
from typing import Any

from django.db.models import Count, QuerySet, Sum

from analysis.summaries.counts import AreaCounts, Counts, RowCounts, Window, parish_rows
from records.filters.provinces import FINLAND
from records.filters.selection import Selection
from records.models import Record

YEAR_FILTERS = {"year", "year_min", "year_max"}


def summaries(selection: Selection, also: Collection[str]) -> Counts | None:
    """`also` names the filters that the caller applies itself."""
    values = selection.values
    others = values.keys() - YEAR_FILTERS - set(also)
    if others == {"parish"}:
        return RowCounts(parish_rows(values["parish"]), window(selection))
    return AreaCounts(values.get("province", FINLAND), window(selection)) if others <= {"province"} else None


def window(selection: Selection) -> Window:
    values = selection.values
    firsts, lasts = ([values[n] for n in ("year", end) if n in values] for end in ("year_min", "year_max"))
    return Window.of(selection.visitor, max(firsts, default=None), min(lasts, default=None))


def grouped(records: QuerySet[Record], *fields: str) -> QuerySet[Record, Any]:
    """The fields, and then the measures."""
    sums = {f"all_{name}": Sum(name, default=0) for name in ("persons", "males", "females")}
    return records.order_by().values_list(*fields).annotate(all_records=Count("*"), **sums)
