"""An operator's word on a spelling, which settles it wherever the interpreter left it unlinked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from extraction.interpreting.entry import Entry
from records.models import PlaceName
from records.models.places import OPERATOR


def link_spellings(entries: Sequence[Entry]) -> list[Entry]:
    meanings = defaultdict(set)
    for name, place in PlaceName.objects.filter(source=OPERATOR, in_use=True).values_list("name", "parish"):
        meanings[name.lower()].add(place)
    places = {name: found.pop() for name, found in meanings.items() if len(found) == 1}
    return [
        _linked(entry, place)
        if not entry.place_id and (place := places.get(entry.place_text.lower()))
        else entry
        for entry in entries
    ]


def _linked(entry: Entry, place: str) -> Entry:
    return replace(
        entry,
        place_id=place,
        place_confidence=1.0,
        place_undecided=False,
        place_candidates=(),
        doubtful={field: why for field, why in entry.doubtful.items() if not field.startswith("place")},
    )
