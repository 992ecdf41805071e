"""Within a parish: names that are like the query as a whole, though a word is misread past recognition."""

from collections.abc import Sequence

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import QuerySet

from records.models import Record
from records.search.lookups import any_of, looked_up
from records.search.similarity import Wanted, shortlist
from records.search.terms import Match, Term

MOST_PARISHES = 3
MOST_GUESSES = 100
LEAST_SIMILARITY = 0.6
LARGE_PARISH = 25_000  # records. Of fewer, every name is compared; of more, those that the index suggests.


def guess(visible: QuerySet[Record], terms: Sequence[Term], parishes: Sequence[str], scope: str) -> list[int]:
    """The ids of similar names. They ignore other filters, so that a selection's parts add up."""
    if sum(not term.is_initial for term in terms) < 2 or not 0 < len(parishes) <= MOST_PARISHES:
        return []
    if Record.objects.filter(parish__in=parishes).values("parish")[:LARGE_PARISH].count() < LARGE_PARISH:
        candidates = visible.filter(parish__in=parishes)
    elif clues := _clues(terms):
        candidates = visible.filter(looked_up([scope, any_of(sorted(clues, key=len))]))
    else:
        return []
    # As two arrays, which cost a fraction of what as many rows do.
    found = candidates.aggregate(ids=ArrayAgg("id", default=[]), names=ArrayAgg("name_text", default=[]))
    rows = sorted(zip(found["ids"], found["names"], strict=True))
    best = shortlist([term.written for term in terms], [name.lower() for _, name in rows], MOST_GUESSES)
    texts = Record.objects.filter(id__in=[rows[position][0] for position in best]).order_by("id")
    wanted = Wanted([term.folded for term in terms])
    return [
        pk
        for pk, *text in texts.values_list("id", "name_text", "name_plain", "surname")
        if wanted.similarity(*text) >= LEAST_SIMILARITY and wanted.may_be(*text)
    ]


def _clues(terms: Sequence[Term]) -> list[str]:
    """Queries that narrow the candidates: a surname, or any two given names or patronymics."""
    telling = [term for term in terms if not term.is_title and not term.is_initial]
    common = [term.query(Match.CLOSE) for term in telling if term.groups][:4]
    pairs = [f"({one} & {any_of(common[n + 1 :])})" for n, one in enumerate(common[:-1])]
    return pairs + [term.query(Match.SIMILAR) for term in telling if not term.groups]
