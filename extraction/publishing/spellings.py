"""Spellings that the interpreter left unlinked: counting them, and taking an operator's word on them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from extraction.models import UnlinkedSpelling
from extraction.pipeline.interpretation.entry import Entry
from records.models import Book, PlaceName
from records.models.places import OPERATOR

WORTH_SUGGESTING = 0.25  # a probability


def link_spellings(entries: Sequence[Entry]) -> list[Entry]:
    meanings = defaultdict(set)
    for name, meant in PlaceName.objects.filter(source=OPERATOR, in_use=True).values_list("name", "parish"):
        meanings[name.lower()].add(meant)
    places = {name: found.pop() for name, found in meanings.items() if len(found) == 1}
    return [
        _linked(entry, place)
        if not entry.place_id and (place := places.get(entry.place_text.lower()))
        else entry
        for entry in entries
    ]


def count_unlinked(book: Book, entries: Sequence[Entry]) -> None:
    longest = UnlinkedSpelling._meta.get_field("text").max_length or 0
    unlinked = [entry for entry in entries if not entry.place_id and 0 < len(entry.place_text) <= longest]
    likeliest = {
        entry.place_text: place
        for entry in unlinked
        for place, probability in entry.place_candidates[:1]
        if probability >= WORTH_SUGGESTING
    }
    UnlinkedSpelling.objects.filter(book=book).delete()
    UnlinkedSpelling.objects.bulk_create(
        (
            UnlinkedSpelling(book=book, text=text, records=records, likeliest_id=likeliest.get(text))
            for text, records in Counter(entry.place_text for entry in unlinked).items()
            if any(map(str.isalpha, text))
        ),
        batch_size=2000,
    )


def _linked(entry: Entry, place: str) -> Entry:
    return replace(
        entry,
        place_id=place,
        place_confidence=1.0,
        place_undecided=False,
        place_candidates=(),
        doubtful={field: why for field, why in entry.doubtful.items() if not field.startswith("place")},
    )
