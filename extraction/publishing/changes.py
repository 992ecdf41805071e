"""What a run changed, as the operator is told it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from records.models import Record

COMPARED = {
    "number": "number",
    "year": "year",
    "month": "month",
    "day": "day",
    "direction": "direction",
    "name_text": "name",
    "males": "males",
    "females": "females",
    "place_text": "place as written",
    "place_id": "linked place",
    "birth_year": "year of birth",
    "village": "village or farm",
}
MAX_EXAMPLES = 100  # of each kind


def describe_changes(old: Sequence[Record], new: Sequence[Record]) -> dict[str, Any]:
    before = {record.pk: record for record in old}
    kept = {record.pk for record in new}
    added = [record for record in new if record.pk not in before]
    removed = [record for record in old if record.pk not in kept]
    changed = [
        (record, differences)
        for record in new
        if record.pk in before and (differences := _differences(before[record.pk], record))
    ]
    return {
        "before": _totals(old),
        "after": _totals(new),
        "added": len(added),
        "removed": len(removed),
        "changed": len(changed),
        "fields": Counter(field for _, differences in changed for field, *_ in differences).most_common(),
        "examples": {
            "added": [_example(record) for record in added[:MAX_EXAMPLES]] if old else [],
            "removed": [_example(record) for record in removed[:MAX_EXAMPLES]],
            "changed": [
                _example(record) | {"differences": found} for record, found in changed[:MAX_EXAMPLES]
            ],
        },
    }


def _differences(before: Record, after: Record) -> list[tuple[str, Any, Any]]:
    pairs = ((label, getattr(before, field), getattr(after, field)) for field, label in COMPARED.items())
    return [(label, was, now) for label, was, now in pairs if was != now]


def _example(record: Record) -> dict[str, Any]:
    return {"id": record.pk, "name": record.name_text}


def _totals(records: Sequence[Record]) -> dict[str, int]:
    return {
        "records": len(records),
        "persons": sum(record.persons for record in records),
        "with_year": sum(record.year is not None for record in records),
        "with_direction": sum(bool(record.direction) for record in records),
        "with_place": sum(record.place_id is not None for record in records),
    }
