"""Gives records and persons their search tokens, and keeps the vocabulary."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

from django.db import connection

from records.domain.folding import CACHED_WORDS, fold_spelling
from records.models import Person, Record
from records.models.arrays import array_of
from records.search import tokens
from records.search.forms import groups_of
from records.search.spelling import name_order, shape, written_numbers, written_words
from records.search.tokens import Kind
from records.search.writing import Part, Word, writing_of

# Each word, folded, with the lowest `latest_year` of the records that hold it.
Vocabulary = dict[str, int | None]

# A weight needs a position, and a word that is two parts of a name needs two.
PLACES = {part: f":{position}{part} " for position, part in enumerate(Part, 1)}
_END = " "  # of a lexeme, in which there is none


def index_records(records: Sequence[Record], persons: Sequence[Person]) -> Vocabulary:
    """Sets `words` and `name_order` on rows that are about to be saved. Gives their vocabulary."""
    people = defaultdict(list)
    for person in persons:
        people[person.record_id].append(person)
    by_year: dict[int | None, set[tuple[str, Kind]]] = defaultdict(set)
    for record in records:
        named = people.get(record.pk, [])
        writing = writing_of(record, named or [record])
        shared = [(text, Kind.AROUND) for text in writing.around]
        shared += [reading for word in writing.shared for reading in _readings(word)]
        of_record = [of_all := "".join([_lexemes(*reading) for reading in shared])]
        (held := by_year[record.latest_year]).update(shared)
        for person, words in zip_longest(named, writing.people):
            marked = [of_all.replace(_END, PLACES[Part.OTHER])]
            for word in words:
                for reading in _readings(word):
                    held.add(reading)
                    of_record.append(lexemes := _lexemes(*reading))
                    marked.append(lexemes.replace(_END, PLACES[word.part]))
            if person:
                person.words = "".join(marked)
                person.name_order = name_order(person.surname, person.given_names)
        home = f"{record.village} {record.farm} {record.house_number}"
        of_record += _parish_lexeme(record.parish_id), _title_lexemes(record.title), _home_lexemes(home)
        record.words = " ".join(of_record)
        record.name_order = name_order(record.surname, record.given_names)
    # The oldest come last, so that each word keeps the year in which it first is public.
    years = sorted(by_year, key=lambda year: (year is None, year), reverse=True)
    return {word: year for year in years for reading in by_year[year] if (word := _listed(*reading))}


def add_words(vocabulary: Vocabulary) -> None:
    words = sorted(vocabulary)  # one order for all, so that two books published at once cannot deadlock
    shapes, years = (shape(tokens.bare_word(word)) for word in words), map(vocabulary.get, words)
    with connection.cursor() as cursor:
        cursor.execute(
            """INSERT INTO records_word AS word (shape, text, latest_year)
               SELECT * FROM unnest(%s::text[], %s::text[], %s::smallint[])
               ON CONFLICT (shape, text) DO UPDATE SET latest_year = excluded.latest_year
               WHERE excluded.latest_year < coalesce(word.latest_year, 32767)""",
            [array_of(shapes), array_of(words), array_of(years)],
        )


def _readings(word: Word) -> list[tuple[str, Kind]]:
    readings = [(word.text, Kind.NAME)]
    if word.plain:
        readings.append((word.plain, Kind.NAME))
    if word.runners_up:
        readings += [(text, Kind.RUNNER_UP) for text, _ in word.runners_up]
    return readings


@lru_cache(CACHED_WORDS)
def _lexemes(text: str, kind: Kind) -> str:
    return "".join([tokens.quote(token) + _END for token in tokens.word_tokens(text, kind) if token])


@lru_cache(maxsize=1000)
def _parish_lexeme(parish_id: str | None) -> str:
    return tokens.quote(tokens.PARISH + parish_id) if parish_id else ""


@lru_cache(CACHED_WORDS)
def _title_lexemes(title: str) -> str:
    words = written_words(title)[: tokens.MOST_WORDS]
    return tokens.vector(set().union(*map(tokens.occupation_tokens, words)))


@lru_cache(CACHED_WORDS)
def _home_lexemes(home: str) -> str:
    words = [*written_words(home), *written_numbers(home)][: tokens.MOST_WORDS]
    return tokens.vector(set().union(*map(tokens.village_tokens, words)))


def _listed(text: str, kind: Kind) -> str:
    """A word as the vocabulary lists it; empty if it need not."""
    folded = fold_spelling(text)
    if kind is Kind.RUNNER_UP:
        return "" if groups_of(folded) else tokens.RUNNER_UP + folded
    return "" if text.isdecimal() else folded
