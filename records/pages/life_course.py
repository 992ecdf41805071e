"""A life course's page: one person's moves, in all the books."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from records.linking import tables
from records.linking.courses import Pair, judged_pairs
from records.linking.links import verdicts_on
from records.linking.scoring import Match
from records.linking.timeline import Appearance, Move, by_id, cannot_be_one, differ, moves_of
from records.models import FormerAppearance, Parish, Person, Record, RetiredPerson
from records.models.arrays import among, array_of
from records.models.prepared import Slot, prepared
from records.pages import crops
from records.pages.household import Household, household_of, persons_of
from records.pages.link_reasons import Reasons, reasons_for
from records.pages.other_book import OtherBook, other_book
from records.pages.scans import scan_notice
from records.pages.wording import person_name
from records.store import visibility
from records.store.visibility import Audience, Visitor, audience_of

MOST_CANDIDATES = 8


@dataclass(frozen=True, slots=True)
class Entry:
    person: Person
    cuts: list[dict[str, int]]
    scan_notice: str
    household: Household
    confirmed: bool
    reasons: list[tuple[Person, Reasons]]  # its links to the entries above it


@dataclass(frozen=True, slots=True)
class Step:
    """A move."""

    entries: list[Entry]
    origin: Parish | None
    destination: Parish | None
    after_gap: bool  # it does not start where the move before it ended
    other_book: OtherBook | None

    @property
    def record(self) -> Record:
        return self.entries[0].person.record


def shown_persons(visitor: Visitor) -> QuerySet[Person]:
    persons = visibility.visible_persons(visitor).defer("words", "record__words")
    return persons.select_related("record__book", "record__parish", "record__place")


def course_sizes(record: Record, visitor: Visitor) -> list[tuple[Person, int]]:
    """A record's persons, and how many other entries each one's course has."""
    persons = [] if record.duplicate else persons_of([record])
    sizes = dict(_sizes(audience_of(visitor), courses=array_of(one.life_course for one in persons)))
    return [(person, sizes.get(person.life_course, 1) - 1) for person in persons]


@prepared
def _sizes(audience: Audience, *, courses: Slot) -> QuerySet[Person, tuple[int, int]]:
    persons = visibility.visible_persons(audience).filter(among("life_course", courses))
    return persons.values_list("life_course").annotate(Count("pk"))


@require_safe
def life_course(request: HttpRequest, pk: int) -> HttpResponse:
    shown = shown_persons(request.user)
    persons = {one.pk: one for one in shown.filter(life_course=pk).select_related("record__opening__book")}
    if pk not in persons:
        return redirect(_whereabouts(request.user, pk))
    rows = tables.appearances(persons)
    people, matches = by_id(rows), tables.matches_of(persons)
    if not people:
        raise Http404
    judged = judged_pairs(verdicts_on(persons).filter(undone=None).values_list("persons", "others"))
    moves = moves_of(list(people.values()))
    order = [one.id for move in moves for one in move.entries]
    confirmed = {pk for pair in combinations(sorted(order), 2) if judged.get(pair) for pk in pair}
    rarity = dict(zip(rows["id"].tolist(), rows["surname"]["rarity"].tolist(), strict=True))

    def entry(pk: int) -> Entry:
        record, above = persons[pk].record, order[: order.index(pk)]
        reasons = [
            (persons[other], reasons_for(match, probability, min(rarity[pk], rarity[other])))
            for other in above
            for match, probability in matches.items()
            if probability and {pk, other} == set(match[:2])
        ]
        notice = scan_notice(request, record.opening)
        cuts = [] if notice else crops.cuts_of(record)
        household = household_of(record, request.user)
        return Entry(persons[pk], cuts, notice, household, pk in confirmed, reasons)

    steps = [
        _step(move, before, [entry(one.id) for one in move.entries], request.user)
        for before, move in zip([None, *moves], moves, strict=False)
    ]
    in_order = [persons[pk] for pk in order]
    name = _usual_name(in_order)
    context = {
        "course": pk,
        "persons": in_order,
        "name": name,
        "born": max(in_order, key=lambda one: (bool(one.birth_year), bool(one.birth_day))),
        "steps": steps,
        "confirmed": all(judged.get(pair) for pair in combinations(sorted(order), 2)),
        "candidates": _candidates(shown, people, list(matches), judged),
        "searches": _searches(in_order),
        "made_up": any(one.record.book.made_up for one in in_order),
    }
    return render(request, "records/life_course.html", context)


def _whereabouts(visitor: Visitor, pk: int) -> str:
    """Where an id leads that is not a course's own now. It may be one again, so no redirect is permanent."""
    formers = FormerAppearance.objects.filter(visibility.past_embargo(visitor))
    at: int | None = pk
    while at:
        if person := visibility.visible_persons(visitor).filter(pk=at).first():
            return reverse("life-course", args=[person.life_course], fragment=f"person-{at}")
        at = formers.filter(pk=at).values_list("successor", flat=True).first()
    holders = (
        model.objects.filter(pk=pk).values_list("record_id", flat=True) for model in (Person, RetiredPerson)
    )
    for holder in holders:
        if record := visibility.visible_records(visitor, duplicates=True).filter(pk__in=holder).first():
            return reverse("record", args=[record.pk])
    raise Http404


def _step(move: Move, before: Move | None, entries: list[Entry], visitor: Visitor) -> Step:
    first, last = entries[0].person.record, entries[-1].person.record
    after_gap = bool(before and differ(before.destination, move.origin))
    if last is not first:
        return Step(entries, first.parish, last.parish, after_gap, None)
    if not move.entries[0].direction:
        return Step(entries, None, None, after_gap, None)
    ends = (first.parish, first.place) if first.direction == "out" else (first.place, first.parish)
    return Step(entries, *ends, after_gap, other_book(first, visitor))


def _usual_name(persons: Sequence[Person]) -> str:
    """The name that most entries give, and of those the fullest that is not in doubt."""
    times = Counter(person.name for person in persons)
    best = max(
        persons, key=lambda one: (bool(one.name), times[one.name], not one.doubtful, len(one.name.split()))
    )
    return person_name(best)


def _candidates(
    shown: QuerySet[Person],
    people: Mapping[int, Appearance],
    matches: Sequence[Match],
    judged: Mapping[Pair, bool],
) -> list[Person]:
    """One from each other course that is too weak a match, or has too close a rival; the likeliest first."""
    ends = (pk for match in sorted(matches, key=lambda match: (-match.weight, match)) for pk in match[:2])
    outside = [pk for pk in dict.fromkeys(ends) if pk not in people]
    persons, appearances = shown.in_bulk(outside), by_id(tables.appearances(outside))
    found: dict[int, Person] = {}
    for pk in filter(persons.__contains__, outside):
        parted = any(judged.get((min(pk, own), max(pk, own))) is False for own in people)
        if not parted and not any(cannot_be_one(appearances[pk], own) for own in people.values()):
            found.setdefault(persons[pk].life_course, persons[pk])
    return list(found.values())[:MOST_CANDIDATES]


def _searches(persons: Sequence[Person]) -> list[tuple[str, str]]:
    """One for each name that the person went by."""
    parts = ((one.given_names.partition(" ")[0], one.surname or one.patronymic) for one in persons)
    names = dict.fromkeys(" ".join(name) for name in parts if all(name))
    return [
        (_("%(name)s in all the books") % {"name": name}, reverse("search", query={"q": name}))
        for name in names
    ]
