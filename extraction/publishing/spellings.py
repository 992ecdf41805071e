"""Counting the spellings that the interpreter left unlinked, for an operator to link."""

from collections import Counter
from collections.abc import Sequence

from extraction.models import UnlinkedSpelling
from extraction.pipeline.interpretation.entry import Entry
from records.models import Book

WORTH_SUGGESTING = 0.25  # a probability


def count_unlinked(book: Book, entries: Sequence[Entry]) -> None:
    longest = UnlinkedSpelling._meta.get_field("text").max_length or 0
    moves = (entry for entry in entries if not entry.unused_certificate)  # those have no place to link
    unlinked = [entry for entry in moves if not entry.place_id and 0 < len(entry.place_text) <= longest]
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
