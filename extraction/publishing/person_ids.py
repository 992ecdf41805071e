"""Giving a book's new persons the ids that the same people had, once their records have theirs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from extraction.publishing.ids import fresh_ids
from records.domain.name_likeness import name_words, shared_words
from records.domain.people import Relation
from records.models import Book, Person, RetiredPerson

REREAD = 50  # likeness, out of 100, of two readings of the name that stands in one place


class Known(NamedTuple):
    """What is kept of a person to know them by."""

    id: int
    record_id: int
    household: int
    position: int
    relation: str
    given_names: str
    sex: str
    birth_year: int | None


def assign_person_ids(book: Book, new: Sequence[Person]) -> list[RetiredPerson]:
    """Sets each new person's id, and returns every id of the book that is then out of use."""
    live, retired = (
        [Known(*row) for row in model.objects.filter(book=book).order_by("pk").values_list(*Known._fields)]
        for model in (Person, RetiredPerson)
    )
    free = {known.id: known for known in (*live, *retired)}
    # Of a record that comes back, the first person comes back too, however the name is read.
    with_people = {known.record_id for known in live}
    in_place = [*live, *(k for k in retired if k.record_id not in with_people and not k.position)]

    def hand_on(candidates: Sequence[Known], within: str, same: Callable[[Known, Person], bool]) -> None:
        groups = defaultdict(list)
        for order, known in enumerate(candidates):
            if known.id in free:
                groups[getattr(known, within)].append((order, known))
        pairs = sorted(
            (_differences(known, person), order, index, known.id)
            for index, person in enumerate(new)
            if person.pk is None
            for order, known in groups.get(getattr(person, within), ())
            if same(known, person)
        )
        for *_, index, pk in pairs:
            if new[index].pk is None and free.pop(pk, False):
                new[index].pk = pk

    hand_on([*live, *retired], "record_id", _same_name)
    hand_on([*live, *retired], "household", _regrouped)
    hand_on(in_place, "record_id", _reread)

    unmatched = [person for person in new if person.pk is None]
    for person, pk in zip(unmatched, fresh_ids(Person, len(unmatched)), strict=True):
        person.pk = pk
    for person in new:
        person.life_course = person.pk
    return [RetiredPerson(book_id=book.pk, **known._asdict()) for known in free.values()]


def _same_name(known: Known, person: Person) -> bool:
    if _is_another(known, person) or not (known.given_names and person.given_names):
        return False
    if known.given_names == person.given_names:
        return True
    shorter, longer = sorted((name_words(known.given_names), name_words(person.given_names)), key=len)
    return shared_words(shorter, longer) == len(shorter)


def _regrouped(known: Known, person: Person) -> bool:
    """Whether somebody has passed from a row of their own into the family's entry, or the other way."""
    same = (known.given_names, known.birth_year) == (person.given_names, person.birth_year)
    return same and bool(known.given_names) and not _is_another(known, person)


def _reread(known: Known, person: Person) -> bool:
    """Whether a name that has changed is the same writing, read otherwise."""
    if not known.position or not person.position:
        return known.position == person.position
    if known.relation != person.relation or _is_another(known, person):
        return False
    return known.relation == Relation.WIFE or (
        known.position == person.position
        and (
            fuzz.ratio(known.given_names, person.given_names) >= REREAD
            or (known.birth_year is not None and known.birth_year == person.birth_year)
        )
    )


def _is_another(known: Known, person: Person) -> bool:
    """A mother and her daughter often have one name."""
    kin = {known.relation, person.relation} == {Relation.WIFE, Relation.CHILD}
    return kin or {known.sex, person.sex} == {"male", "female"}


def _differences(known: Known, person: Person) -> tuple[bool, ...]:
    """For choosing among namesakes, the most telling first."""
    return (
        known.given_names != person.given_names,
        known.birth_year != person.birth_year,
        known.relation != person.relation,
        known.position != person.position,
    )
