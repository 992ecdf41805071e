"""Within a parish: names that are like the query as a whole, though a word is misread past recognition."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.db.models.functions import Lower

from records.models import Record
from records.search.likeness import Wanted, shortlist
from records.search.lookups import any_of, looked_up
from records.search.terms import Match, Term

MOST_PARISHES = 3
MOST_GUESSES = 100
LEAST_LIKENESS = 0.6
# Above this many records, one common given name is too little to go on: there are thousands of each.
LARGE_PARISH = 25_000


def guess(visible: QuerySet[Record], terms: Sequence[Term], parishes: Sequence[str], scope: str) -> list[int]:
    """Record ids. They depend on no other filter, so that the parts of a selection add up to the whole."""
    if sum(not term.is_initial for term in terms) < 2 or not 0 < len(parishes) <= MOST_PARISHES:
        return []
    telling = [term for term in terms if not term.is_title and not term.is_initial]
    clues = [term.query(Match.SIMILAR) for term in telling]
    if Record.objects.filter(parish__in=parishes).values("parish")[:LARGE_PARISH].count() == LARGE_PARISH:
        common = [term.query(Match.CLOSE) for term in telling if term.groups][:4]
        pairs = [f"({one} & {any_of(common[n + 1 :])})" for n, one in enumerate(common[:-1])]
        clues = pairs + [term.query(Match.SIMILAR) for term in telling if not term.groups]
    if not clues:
        return []
    candidates = visible.filter(looked_up([scope, any_of(sorted(clues, key=len))]))
    rows = sorted(candidates.values_list("id", Lower("name_text"), "name_plain", Lower("surname")))
    best = [rows[i] for i in shortlist([t.written for t in terms], [row[1] for row in rows], MOST_GUESSES)]
    wanted = Wanted([term.folded for term in terms])
    return [pk for pk, *texts in best if wanted.likeness(*texts) >= LEAST_LIKENESS and wanted.may_be(*texts)]
