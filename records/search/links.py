"""Suggests which arrival in one parish's book is which departure in another's.

Two entries are linked when each names the other's parish, the years fit, the names agree, nothing
else in them disagrees, and neither has a rival that fits nearly as well. Unsure is left unlinked.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.db import connection, transaction
from django.db.models import Q, QuerySet
from rapidfuzz.distance import OSA

from records.models import Book, Link, Parish, Record
from records.search.forms import TITLE, groups_near, groups_of, surname_forms
from records.search.spelling import fold, slips_allowed
from records.search.tokens import name_words
from records.signals import records_changed
from records.visibility import Visitor, visible_records

LINKING_LOCK = 0x6C696E6B
YEARS_LATE = 1  # a certificate is often handed in the next year
LEAST_SCORE = 0.6
LEAD_OVER_RIVAL = 0.1
COMMON_WORD_WEIGHT = 0.5  # of a given name or patronymic, against a surname
ENOUGH_EVIDENCE = 1.5  # a given name and a surname; or two common words and a birth year
FULL_EVIDENCE = 3.5
BIRTH_YEAR_WEIGHT, BIRTH_DAY_WEIGHT, SAME_YEAR_WEIGHT = 0.5, 1.0, 0.25


@dataclass(frozen=True)
class _Word:
    folded: str
    keys: frozenset[str]
    weight: float

    def agrees(self, other: "_Word") -> bool:
        if not self.keys.isdisjoint(other.keys):
            return True
        if groups_of(self.folded) and groups_of(other.folded):
            return False  # Anna and Anni are told apart by the list, not by their letters
        # One slip fewer than a search allows: Korhonen is not Kosonen.
        slips = max(1, min(slips_allowed(self.folded), slips_allowed(other.folded)) - 1)
        return OSA.distance(self.folded, other.folded) <= slips


@dataclass(frozen=True)
class _Entry:
    id: int
    book_id: int
    parish_id: str
    place_id: str
    place_undecided: bool
    direction: str
    year: int
    month: int | None
    name_text: str
    surname: str
    sex: str
    birth_year: int | None
    birth_month: int | None
    birth_day: int | None

    @cached_property
    def words(self) -> list[_Word]:
        words = []
        for folded in dict.fromkeys(map(fold, name_words(f"{self.name_text} {self.surname}"))):
            listed = groups_of(folded)
            if len(folded) < 3 or any(group.startswith(TITLE) for group in listed):
                continue
            groups = listed or groups_near(folded)
            keys = frozenset({*groups, *surname_forms(folded)})
            words.append(_Word(folded, keys, COMMON_WORD_WEIGHT if groups else 1.0))
        return words


def counterpart(record: Record, visitor: Visitor = None) -> Record | None:
    """The suggested entry in the other parish's book, if the visitor may see it."""
    link = Link.objects.filter(Q(departure=record.pk) | Q(arrival=record.pk)).first()
    if link is None:
        return None
    other = link.arrival_id if link.departure_id == record.pk else link.departure_id
    return visible_records(visitor).select_related("parish", "place", "book").filter(pk=other).first()


@transaction.atomic
def relink(book: Book) -> None:
    """Link anew after a book's records changed or were removed.

    Sends `records_changed` for each other book whose arrivals gained or lost a link.
    """
    with connection.cursor() as cursor:  # else two books published at once would miss each other
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [LINKING_LOCK])
    pairs = _pairs_around(book)
    # This book's entries may be new rivals to the links that their partners already have.
    involved = {e.id for _, *ends in pairs if book.pk in (ends[0].book_id, ends[1].book_id) for e in ends}
    found = [link for link in _clear_winners(pairs) if involved & {link.departure_id, link.arrival_id}]
    ends = [*involved, *(pk for link in found for pk in (link.departure_id, link.arrival_id))]
    stale = Link.objects.filter(
        Q(departure_book=book) | Q(arrival_book=book) | Q(departure__in=ends) | Q(arrival__in=ends)
    )
    changed = set(stale.values_list("arrival", "arrival_book"))
    changed ^= {(link.arrival_id, link.arrival_book_id) for link in found}
    stale.delete()
    Link.objects.bulk_create(found)
    for other in Book.objects.filter(pk__in={book_id for _, book_id in changed} - {book.pk}).order_by("pk"):
        records_changed.send(sender=Link, book=other)


def _linkable() -> QuerySet[Record]:
    return Record.objects.filter(
        duplicate=False,
        direction__in=("in", "out"),
        year__isnull=False,
        parish__isnull=False,
        place__isnull=False,
    )


def _entries(records: QuerySet[Record]) -> list[_Entry]:
    return [_Entry(*row) for row in records.values_list(*_Entry.__dataclass_fields__)]


def _pairs_around(book: Book) -> list[tuple[float, _Entry, _Entry]]:
    mine = _entries(_linkable().filter(book=book))
    if not mine:
        return []
    town_of = dict(Parish.objects.filter(rural_parish_of__isnull=False).values_list("id", "rural_parish_of"))

    def with_twins(ids: set[str]) -> set[str]:
        towns = {town_of.get(place, place) for place in ids}
        return towns | {rural for rural, town in town_of.items() if town in towns}

    here, there = with_twins({e.parish_id for e in mine}), with_twins({e.place_id for e in mine})
    margin = 3 * YEARS_LATE  # to a partner, to its other partners, and to their rivals
    years = (min(e.year for e in mine) - margin, max(e.year for e in mine) + margin)
    between = Q(parish__in=here, place__in=there) | Q(parish__in=there, place__in=here)
    entries = _entries(_linkable().filter(between, year__range=years))
    return list(_pairs(entries, town_of))


def _pairs(entries: list[_Entry], town_of: dict[str, str]) -> Iterator[tuple[float, _Entry, _Entry]]:
    """A town and its rural parish count as one place, since clerks rarely say which."""
    arrivals: dict[tuple[str, str, int], list[_Entry]] = defaultdict(list)
    for entry in entries:
        if entry.direction == "in":
            arrivals[
                town_of.get(entry.place_id, entry.place_id),
                town_of.get(entry.parish_id, entry.parish_id),
                entry.year,
            ].append(entry)
    for departure in (entry for entry in entries if entry.direction == "out"):
        route = (
            town_of.get(departure.parish_id, departure.parish_id),
            town_of.get(departure.place_id, departure.place_id),
        )
        for year in range(departure.year, departure.year + YEARS_LATE + 1):
            for arrival in arrivals.get((*route, year), ()):
                if arrival.parish_id != departure.parish_id and (score := _score(departure, arrival)):
                    yield score, departure, arrival


def _score(departure: _Entry, arrival: _Entry) -> float:
    """0 where the two contradict each other or say too little."""
    for name in ("sex", "birth_year", "birth_month", "birth_day"):
        one, other = getattr(departure, name), getattr(arrival, name)
        if one and other and one != other:
            return 0
    if departure.year == arrival.year and (arrival.month or 12) < (departure.month or 1) - 1:
        return 0
    fewer, more = sorted((departure.words, arrival.words), key=len)
    agreeing = [word for word in fewer if any(map(word.agrees, more))]
    left_over = [word for word in more if not any(map(word.agrees, fewer))]
    if not agreeing or (len(agreeing) < len(fewer) and left_over):
        return 0  # each has a word that the other lacks: two people, or a misreading too bad to trust
    evidence = sum(word.weight for word in agreeing)
    evidence += BIRTH_YEAR_WEIGHT * bool(departure.birth_year and arrival.birth_year)
    evidence += BIRTH_DAY_WEIGHT * bool(departure.birth_day and arrival.birth_day)
    if evidence < ENOUGH_EVIDENCE:
        return 0
    evidence += SAME_YEAR_WEIGHT * (departure.year == arrival.year)
    return LEAST_SCORE + (1 - LEAST_SCORE) * min(
        1, (evidence - ENOUGH_EVIDENCE) / (FULL_EVIDENCE - ENOUGH_EVIDENCE)
    )


def _clear_winners(pairs: list[tuple[float, _Entry, _Entry]]) -> Iterator[Link]:
    scores: dict[int, list[float]] = defaultdict(list)
    for score, departure, arrival in pairs:
        scores[departure.id].append(score)
        scores[arrival.id].append(score)
    for score, departure, arrival in pairs:
        close = [
            other
            for pk in (departure.id, arrival.id)
            for other in scores[pk]
            if other > score - LEAD_OVER_RIVAL + 1e-9
        ]
        if len(close) == 2:  # only this pair, seen from both ends
            yield Link(
                departure_id=departure.id,
                arrival_id=arrival.id,
                departure_book_id=departure.book_id,
                arrival_book_id=arrival.book_id,
                score=round(score, 2),
            )
