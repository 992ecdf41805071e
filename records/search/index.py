"""Gives records and persons their search tokens, and keeps the vocabulary."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from django.db import connection

from records.domain.folding import fold_spelling
from records.models import Person, Record
from records.search import tokens
from records.search.forms import groups_of
from records.search.spelling import name_order, shape, written_numbers, written_words
from records.search.tokens import Kind
from records.search.writing import Part, Word, writing_of

# Each word, folded, with the lowest `latest_year` of the records that hold it.
Vocabulary = dict[str, int | None]

# A weight needs a position, and a word that is two parts of a name needs two.
PLACES = {part: f":{position}{part}" for position, part in enumerate(Part, 1)}


def index_records(records: Sequence[Record], persons: Sequence[Person]) -> Vocabulary:
    """Sets `words` and `name_order` on rows that are about to be saved. Gives their vocabulary."""
    people = defaultdict(list)
    for person in persons:
        people[person.record_id].append(person)
    by_year: dict[int | None, set[tuple[str, Kind]]] = defaultdict(set)
    for record in records:
        named = people.get(record.pk, [])
        writing = writing_of(record, [*named, record])  # the last in case nobody is stored
        shared = {*_readings(writing.shared), *((text, Kind.AROUND) for text in writing.around)}
        everything = shared.union(*map(_readings, writing.people))
        for person, own in zip(named, writing.people, strict=False):
            marked = [_lexemes(*reading, PLACES[word.part]) for word in own for reading in _readings([word])]
            person.words = " ".join(
                [*marked, *(_lexemes(*reading, PLACES[Part.OTHER]) for reading in shared)]
            )
            person.name_order = name_order(person.surname, person.given_names)
        record.words = " ".join([*(_lexemes(*reading) for reading in everything), _field_lexemes(record)])
        record.name_order = name_order(record.surname, record.given_names)
        by_year[record.latest_year] |= everything
    # The oldest come last, so that each word keeps the year in which it first is public.
    years = sorted(by_year, key=lambda year: (year is None, year), reverse=True)
    return {word: year for year in years for reading in by_year[year] if (word := _listed(*reading))}


def add_words(vocabulary: Vocabulary) -> None:
    words = sorted(vocabulary)  # one order for all, so that two books published at once cannot deadlock
    with connection.cursor() as cursor:
        cursor.execute(
            """INSERT INTO records_word AS word (shape, text, latest_year)
               SELECT * FROM unnest(%s::text[], %s::text[], %s::smallint[])
               ON CONFLICT (shape, text) DO UPDATE SET latest_year = excluded.latest_year
               WHERE excluded.latest_year < coalesce(word.latest_year, 32767)""",
            [[shape(tokens.bare_word(word)) for word in words], words, [vocabulary[word] for word in words]],
        )


def _readings(words: Sequence[Word]) -> Iterator[tuple[str, Kind]]:
    for word in words:
        yield word.text, Kind.NAME
        if word.plain:
            yield word.plain, Kind.NAME
        yield from ((text, Kind.RUNNER_UP) for text, _ in word.runners_up)


@lru_cache(maxsize=100_000)
def _lexemes(text: str, kind: Kind, place: str = "") -> str:
    return tokens.vector(tokens.word_tokens(text, kind), place)


def _field_lexemes(record: Record) -> str:
    home = f"{record.village} {record.farm} {record.house_number}"
    found = {tokens.PARISH + record.parish_id} if record.parish_id else set()
    found.update(*map(tokens.occupation_tokens, written_words(record.title)[: tokens.MOST_WORDS]))
    found.update(
        *map(tokens.village_tokens, [*written_words(home), *written_numbers(home)][: tokens.MOST_WORDS])
    )
    return tokens.vector(found)


def _listed(text: str, kind: Kind) -> str:
    """A word as the vocabulary lists it; empty if it need not."""
    folded = fold_spelling(text)
    if kind is Kind.RUNNER_UP:
        return "" if groups_of(folded) else tokens.RUNNER_UP + folded
    return "" if text.isdecimal() else folded
