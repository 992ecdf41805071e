"""Entries that may be the person, though a word is missing, another, or misread past recognition."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import exp, log
from time import monotonic

import numpy as np
from django.contrib.postgres.aggregates import StringAgg
from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Replace
from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from records.models import Record
from records.search.entries import Ranked, rank
from records.search.lookups import any_of, block_by_block, looked_up, query_by_query
from records.search.ranking import Ranking, Verdict, part_of
from records.search.rarity import rarity
from records.search.terms import Match, Term
from records.search.writing import Part

FEW_RECORDS = 20_000  # Of fewer, every name is compared; of more, those that the index suggests.
MOST_CLUES = 4
MOST_BY_CLUE = 600  # a clue that gives more says too little
MOST_GUESSES = 80
MOST_AMONG_MANY = 25  # where most of the names that a clue leads to are namesakes'
SIZE_KEPT = 300  # seconds for which the whole country is known to have many records
# To tell from a name's rarity whether it is worth looking up, at least so many records are assumed.
IN_A_PARISH, IN_THE_COUNTRY = 20_000, 300_000
LEAST_ODDS = -7.0  # the logarithm of the odds that a guess is the person
SHARE_OF_BEST = 0.4  # of the best entry's score, which a guess must reach
RARE = 4.0  # the score from which one word is enough, where the others are missing
BETWEEN = "\x1f"  # names in one string

_many_until: dict[str, float] = {}


@dataclass(frozen=True)
class Scope:
    """What guesses are made among. It takes no other filter into account, so a selection's parts add up."""

    records: QuerySet[Record]
    lookups: Sequence[str] = ()  # of its parishes, for the index
    narrowed: Q | None = None  # None for the whole country


def guess(scope: Scope, terms: Sequence[Term], ranking: Ranking) -> list[Ranked]:
    telling = [term for term in terms if not term.is_initial and part_of(term.folded) is not Part.OTHER]
    if len(terms) < 2 or not telling:
        return []
    records = scope.records.filter(scope.narrowed or Q())
    size = _size(records, remember=scope.narrowed is None)
    names = _names(records) if size < FEW_RECORDS else {}
    credit: Counter[int] = Counter()
    assumed = size if size < FEW_RECORDS else IN_A_PARISH if scope.narrowed else IN_THE_COUNTRY
    for worth, found in _by_clues(records, scope.lookups, telling, assumed):
        names |= found
        credit.update(dict.fromkeys(found, round(worth)))
    most = MOST_GUESSES if size < FEW_RECORDS else min(MOST_GUESSES, MOST_AMONG_MANY)
    ranked = list(rank(ranking, _shortlist(terms, names, credit, most)))
    least = max([log(size or 1) + LEAST_ODDS, *(SHARE_OF_BEST * each.fit.score for each in ranked)])
    counted = [term in telling or term.is_initial for term in terms]
    return [each for each in ranked if each.fit.score >= least and _is_plausible(each, terms, counted)]


def _size(records: QuerySet[Record], remember: bool) -> int:
    """Counts up to `FEW_RECORDS`, which takes as long as the rest of a search does."""
    first = records.values("id")[:FEW_RECORDS]
    key = str(first.query) if remember else ""  # it holds the visitor's embargo
    if _many_until.get(key, 0) > monotonic():
        return FEW_RECORDS
    if (size := first.count()) == FEW_RECORDS and remember:
        _many_until[key] = monotonic() + SIZE_KEPT
    return size


def _by_clues(
    records: QuerySet[Record], scope: Sequence[str], terms: Sequence[Term], size: int
) -> Iterator[tuple[float, dict[int, str]]]:
    """The names that the rarest words lead to, with those words' rarity. Common words are taken in pairs."""
    rarest = sorted(terms, key=lambda term: -rarity(term.folded))
    clues = [*combinations(rarest, 1), *(combinations(rarest, 2) if len(rarest) > 2 else ())]
    served: set[Term] = set()
    tried = 0
    for clue in clues:
        worth = sum(rarity(term.folded) for term in clue)
        if tried < MOST_CLUES and served.isdisjoint(clue) and size * exp(-worth) <= MOST_BY_CLUE:
            tried += 1
            found = _named(records.filter(looked_up(scope)), clue, widely=size < IN_THE_COUNTRY)
            if len(found) <= MOST_BY_CLUE:
                served.update(clue if len(clue) == 1 else ())
                yield worth, dict(found)


def _named(records: QuerySet[Record], clue: Sequence[Term], widely: bool) -> list[tuple[int, str]]:
    """The ids and names that the clue leads to, up to one more than `MOST_BY_CLUE`."""
    names, most = records.values_list("id", "name_text"), MOST_BY_CLUE + 1
    wide = looked_up(filter(None, (term.lookup(Match.SIMILAR) for term in clue)))
    if widely:
        return list(names.filter(wide)[:most])
    if len(clue) > 1:
        return list(names.filter(looked_up(any_of(term.rare_lookups()) for term in clue))[:most])
    if clue[0].groups:
        return block_by_block(names.filter(wide), most)
    return query_by_query(names, clue[0].rare_lookups(), most)


def _names(records: QuerySet[Record]) -> dict[int, str]:
    """As two strings, which cost a fraction of what as many rows do."""
    found = records.aggregate(
        ids=StringAgg(Cast("id", TextField()), " ", default=""),
        names=StringAgg(Replace("name_text", Value(BETWEEN), Value(" ")), BETWEEN, default=""),
    )
    return dict(zip(map(int, found["ids"].split()), found["names"].split(BETWEEN), strict=False))


def _shortlist(terms: Sequence[Term], names: dict[int, str], credit: Counter[int], most: int) -> list[int]:
    """The records that are worth the cost of ranking: by their clues, and the letters that they share."""
    if len(names) <= most:
        return list(names)
    words = [term.written for term in terms]
    orders = [" ".join(words), " ".join([*words[1:], words[0]])]  # people also put the surname first
    texts = list(map(str.lower, names.values()))
    shared = process.cdist(orders, texts, scorer=LCSseq.similarity).max(axis=0)
    ids, lengths = np.fromiter(names, np.int64), np.fromiter(map(len, texts), float)
    likeness = shared - lengths / 10
    for index in np.flatnonzero(np.isin(ids, list(credit))):
        likeness[index] += credit[ids[index]] / 2
    return ids[np.lexsort((ids, -likeness))[:most]].tolist()


def _is_plausible(found: Ranked, terms: Sequence[Term], counted: Sequence[bool]) -> bool:
    """Two words must agree to outweigh one that does not. One alone must be rare, or the rest unread."""
    verdicts = Counter(verdict for verdict, counts in zip(found.fit.verdicts, counted, strict=True) if counts)
    agreeing = verdicts[Verdict.SIMILAR]
    if agreeing >= 2:
        return agreeing > verdicts[Verdict.DIFFERENT]
    numbers = (
        v is Verdict.SIMILAR for v, term in zip(found.fit.verdicts, terms, strict=True) if term.is_number
    )
    if not agreeing or verdicts[Verdict.DIFFERENT] or not all(numbers):
        return False
    return found.fit.score >= RARE or bool(verdicts[Verdict.UNREAD])
