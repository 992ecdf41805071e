"""What is timed. To add timings, append to CASES, or to the CASES of benchmarks/flows.py."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from benchmarks.collection.misreading import misread
from records.filters.provinces import PROVINCE_OF_REGION
from records.models import Record

Address = Callable[[Record], str]
LIMIT = 50
SEARCH_MS = 100


@dataclass(frozen=True)
class Case:
    """Each request is about a record drawn at random, so common names and large parishes come up most."""

    title: str
    address: Address
    target_ms: int = 150
    datasette: Address | None = None
    released: bool = True  # version 0.1.0 answers it too


def api(**filters: Any) -> str:
    return "/api/v1/records/?" + urlencode(filters | {"limit": LIMIT})


def datasette(**filters: Any) -> str:
    """Without the count and facets that it adds by default, which would only slow it."""
    return "/datasette/records.json?" + urlencode(
        filters | {"_size": LIMIT, "_nocount": 1, "_nofacet": 1, "_nosuggest": 1}
    )


def first_name(record: Record) -> str:
    return record.given_names.split()[0]


def name(record: Record) -> str:
    return f"{first_name(record)} {record.surname}"


def with_typo(record: Record) -> str:
    return f"{first_name(record)} {misread(record.surname, random.Random(record.pk))}"


def full_name(record: Record) -> str:
    return f"{first_name(record)} {record.patronymic} {record.surname}"


def decade(record: Record) -> dict[str, int]:
    year = record.year or 0
    return {"year_min": year - 5, "year_max": year + 4}


def search(title: str, q: Address, more: Callable[[Record], dict[str, Any]] = lambda _: {}) -> Case:
    return replace(listing(title, lambda r: {"q": q(r)} | more(r)), target_ms=SEARCH_MS)


def listing(title: str, filters: Callable[[Record], dict[str, Any]]) -> Case:
    theirs = {
        "q": "_search",
        "year_min": "year__gte",
        "year_max": "year__lte",
        "place": "place_id",
        "cursor": "_sort_desc",
    }

    def in_datasette(record: Record) -> str:
        return datasette(
            **{theirs.get(k, k): "id" if k == "cursor" else v for k, v in filters(record).items()}
        )

    return Case(title, lambda r: api(**filters(r)), datasette=in_datasette)


def _area(record: Record) -> str:
    assert record.parish
    province = PROVINCE_OF_REGION.get(record.parish.region)
    if province and record.pk % 2:
        return api(province=province, sex=record.sex)
    return api(near=record.parish_id, radius_km=30)


def _last(record: Record) -> dict[str, Any]:
    selections: list[dict[str, Any]] = [{}, {"parish": record.parish_id}, decade(record), {"q": name(record)}]
    return selections[record.pk % len(selections)] | {"cursor": "last"}


CASES = [
    search("Search: surname", lambda r: r.surname),
    search("Search: given name and surname", name),
    search("Search: the same with a typo", with_typo),
    search("Search: given name and patronymic", lambda r: f"{first_name(r)} {r.patronymic}"),
    search("Search: full name in a parish", full_name, lambda r: {"parish": r.parish_id}),
    search("Search: name in a decade", name, decade),
    search("Search: full name", full_name),
    Case(
        "Search: in fields",
        lambda r: api(given_names=first_name(r), surname=r.surname),
        SEARCH_MS,
        released=False,
    ),
    Case(
        "Search: a star inside",
        lambda r: api(q=f"{first_name(r)} {r.surname[:2]}*{r.surname[-4:]}"),
        SEARCH_MS,
        released=False,
    ),
    Case(
        "Search: persons",
        lambda r: api(q=name(r)).replace("records", "persons", 1),
        SEARCH_MS,
        released=False,
    ),
    Case("List: a parish by surname", lambda r: api(parish=r.parish_id, order="name"), released=False),
    listing(
        "List: parish, decade, direction",
        lambda r: {"parish": r.parish_id, "direction": r.direction} | decade(r),
    ),
    listing("List: place and decade", lambda r: {"place": r.place_id} | decade(r)),
    listing("List: one year", lambda r: {"year": r.year}),
    Case("List: province, or within 30 km", _area),
    listing("Last page of a list or search", _last),
    Case("Page: search results", lambda r: "/records/?" + urlencode({"q": name(r)})),
    Case("Page: a parish's list", lambda r: "/records/?" + urlencode({"parish": r.parish_id} | decade(r))),
    Case("Page: a record", lambda r: f"/records/{r.pk}/", datasette=lambda r: f"/datasette/records/{r.pk}"),
]
