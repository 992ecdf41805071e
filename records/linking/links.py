"""Keeps the life courses, and the links between departures and arrivals, current.

A match rests on its two appearances alone, and a course on the matches and verdicts that reach it. So only
those are worked out again, and the result is the same in whatever order the books came.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet

from records.linking import tables
from records.linking.courses import Course, Courses, Pair, judged_pairs, resolve
from records.linking.scoring import Match, matches
from records.linking.timeline import by_id, same_moves
from records.models import Book, FormerAppearance, Link, Record, Verdict
from records.models.prepared import Slot, prepared
from records.store.locks import lock_records
from records.store.visibility import Audience, Visitor, audience_of, visible_records


class _Reach(NamedTuple):
    """All that is connected to some persons."""

    ids: set[int]
    stored: dict[Match, float | None]
    judged: dict[Pair, bool]


def counterpart(record: Record, visitor: Visitor = None) -> Record | None:
    """The suggested entry in the other parish's book, if the visitor may see it."""
    others = [other for ends in _link_of(record=record.pk) for other in ends if other != record.pk]
    return next(iter(_record(audience_of(visitor), pk=others[0])), None) if others else None


@prepared
def _link_of(*, record: Slot) -> QuerySet[Link, tuple[int, int]]:
    return Link.objects.filter(Q(departure=record) | Q(arrival=record)).values_list("departure", "arrival")


@prepared
def _record(audience: Audience, *, pk: Slot) -> QuerySet[Record]:
    return visible_records(audience).select_related("parish", "place", "book").filter(pk=pk)


def verdicts_on(ids: Collection[int]) -> QuerySet[Verdict]:
    """The oldest first, and the undone too."""
    return Verdict.objects.filter(Q(persons__overlap=list(ids)) | Q(others__overlap=list(ids))).order_by("pk")


@transaction.atomic
def relink(book: Book, *, anew: bool = False) -> None:
    """Call it after a book's records changed or were removed. `anew` also scores those that did not."""
    lock_records()  # else two books published at once would miss each other
    new, old = _changed(book, anew)
    if not len(new) and not len(old):
        return
    # A page may have come from another book, which is relinked later.
    old = np.concatenate([old, tables.appearances(np.setdiff1d(new["id"], old["id"]).tolist())])
    new_ids, old_ids = new["id"].tolist(), old["id"].tolist()
    _keep_addresses(set(old_ids).difference(new_ids))
    partners = tables.delete_matches(old_ids)
    pool = _pool(new, old)
    tables.replace_appearances(book.pk, old_ids, new)
    found = list(matches(pool, np.isin(pool["id"], new["id"])))
    del pool, new  # settling needs their memory
    settle({*old_ids, *new_ids, *chain(*partners)}, found, old["record"][old["named_first"]].tolist())


def _changed(book: Book, anew: bool) -> list[np.ndarray]:
    """The book's appearances that differ from the stored ones: as they are, and as they were."""
    now, before = both = [tables.current_appearances(book.pk), tables.stored_appearances(book.pk)]
    if anew or not len(before):
        return both
    same = set(tables.packed(now)).intersection(tables.packed(before))
    # A member's matches rest on the whole household.
    changed = [rows["household"][[row not in same for row in tables.packed(rows)]] for rows in both]
    return [rows[np.isin(rows["household"], np.concatenate(changed))] for rows in both]


def _pool(new: np.ndarray, old: np.ndarray) -> np.ndarray:
    """The new appearances and the stored ones within their reach, but for the old: each once, by id."""
    stored = tables.within_reach(new)
    both = np.concatenate([new, stored[~np.isin(stored["id"], old["id"])]])
    return both[np.unique(both["id"], return_index=True)[1]]


def settle(ids: Iterable[int], new: Sequence[Match] = (), unlinked: Iterable[int] = ()) -> None:
    """Works out the courses that these persons and `new` matches bear on, and stores them and the matches."""
    reach = _reach({*ids, *(pk for match in new for pk in match[:2])})
    courses, probabilities = _resolve(reach, new)
    tables.add_matches(new, probabilities)
    now = {match[:2]: probabilities.get(match[:2]) for match in reach.stored}
    tables.set_probabilities({m[:2]: now[m[:2]] for m, was in reach.stored.items() if now[m[:2]] != was})
    joined = {one.id: course[0].id for course in courses for one in course}
    tables.set_life_courses({pk: joined.get(pk, pk) for pk in reach.ids})
    records = [*unlinked, *(one.record for course in courses for one in course if one.named_first)]
    links = [link for course in courses if course[1:] for link in _links(course, probabilities, reach.judged)]
    tables.replace_links(records, links)


def _reach(ids: set[int]) -> _Reach:
    standing = Verdict.objects.filter(undone=None).exists()
    stored: dict[Match, float | None] = {}
    verdicts: dict[int, tuple[list[int], list[int]]] = {}
    reached: set[int] = set()
    while ids:
        reached |= ids
        found = tables.matches_of(ids)
        judged = (
            {v.pk: (v.persons, v.others) for v in verdicts_on(ids).filter(undone=None)} if standing else {}
        )
        stored |= found
        verdicts |= judged
        ids = {*(pk for match in found for pk in match[:2]), *chain(*chain(*judged.values()))} - reached
    return _Reach(reached, stored, judged_pairs(verdicts[pk] for pk in sorted(verdicts)))


def _resolve(reach: _Reach, new: Sequence[Match] = ()) -> Courses:
    return resolve(by_id(tables.appearances(reach.ids)), [*reach.stored, *new], reach.judged)


def _links(
    course: Course, probabilities: Mapping[Pair, float], judged: Mapping[Pair, bool]
) -> Iterator[tuple[int, int, int, float]]:
    """Two records are linked through the persons whom they name first."""
    for departure, arrival in same_moves(course):
        if departure.named_first and arrival.named_first:
            ends, year = (departure.id, arrival.id), max(departure, arrival).latest_year
            score = 1.0 if judged.get((min(ends), max(ends))) else probabilities.get(ends)
            if score is None:  # they are joined through others, and as surely as the weakest of those
                ids = [one.id for one in course if one.latest_year <= year]
                score = min(probabilities.get((a, b), 1.0) for a in ids for b in ids)
            yield departure.record, arrival.record, year, score


def _keep_addresses(gone: set[int]) -> None:
    """Leads the ids of those who are about to leave a course to the first who stays."""
    if not gone:
        return
    formers = [
        FormerAppearance(one.id, one.latest_year, staying[0].id)
        for course in _resolve(_reach(gone)).courses
        if (staying := [one for one in course if one.id not in gone])
        for one in course
        if one.id in gone
    ]
    FormerAppearance.objects.filter(pk__in=gone).delete()
    FormerAppearance.objects.bulk_create(formers, batch_size=1000)
