"""Gives records their search tokens, and keeps the vocabulary."""

from collections.abc import Iterable, Sequence

from django.db import connection
from rapidfuzz import process
from rapidfuzz.distance import OSA

from records.domain.folding import fold_spelling
from records.models import Record
from records.search import tokens
from records.search.spelling import shape, shapes_near, slips_allowed, written_words

# Each one slows the index scan. Those left out are the furthest from the word.
MOST_MISREADINGS = 120


def index_records(records: Sequence[Record]) -> set[str]:
    """Set `words` on records that are about to be saved. Gives what the vocabulary must hold for them."""
    vocabulary: set[str] = set()
    for record in records:
        texts = (record.name_text, record.name_plain, record.given_names, record.patronymic, record.surname)
        names = {word for text in texts for word in tokens.name_words(text)}
        villages = written_words(record.village)[: tokens.MOST_WORDS]
        found = {tokens.PARISH + record.parish_id} if record.parish_id else set()
        found.update(*map(tokens.name_tokens, names))
        found.update(*map(tokens.occupation_tokens, written_words(record.title)[: tokens.MOST_WORDS]))
        found.update(*map(tokens.village_tokens, villages))
        record.words = tokens.vector(found)
        vocabulary.update(map(fold_spelling, [*names, *villages]))
    return vocabulary


def add_words(folded: Iterable[str]) -> None:
    words = sorted(folded)  # one order for all, so that two books published at once cannot deadlock
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO records_word (shape, text) SELECT * FROM unnest(%s::text[], %s::text[]) "
            "ON CONFLICT DO NOTHING",
            [[shape(word) for word in words], words],
        )


def misreadings(folded: str) -> list[str]:
    """Words of the collection that may stand for this one, nearest first."""
    slips = slips_allowed(folded)
    if not slips:
        return []
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT string_agg(text, ' ') FROM records_word WHERE shape = ANY(string_to_array(%s, ' '))",
            [" ".join(shapes_near(folded))],
        )
        words = (cursor.fetchone()[0] or "").split()
    near = process.extract(folded, words, scorer=OSA.distance, score_cutoff=slips, limit=None)
    ranked = sorted((wrong, shape(word) != shape(folded), word) for word, wrong, _ in near if wrong)
    return [word for *_, word in ranked[:MOST_MISREADINGS]]
