"""Makes people of the entries' names: their relation to the head, the family's surname, and the doubts."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.entries.dittos import Meant
from extraction.pipeline.interpretation.entries.drafts import Draft, Findings
from extraction.pipeline.interpretation.people.births import Birth, births_of
from extraction.pipeline.interpretation.people.counts import Count
from extraction.pipeline.interpretation.people.households import Member
from extraction.pipeline.interpretation.people.names import Name
from extraction.pipeline.interpretation.people.person import Person
from extraction.pipeline.interpretation.people.wording import FOSTERED, relation_named
from extraction.pipeline.interpretation.sharing import SharedMappings
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE
from extraction.pipeline.interpretation.words.text import UNREAD, words
from records.domain.folding import fold_letters
from records.domain.people import Relation
from records.domain.reasons import Reason
from records.domain.roles import Role

NAME_FIELDS = ("given_names", "patronymic", "surname")
SURE = 0.9  # a name field that is less likely to be right is doubtful
GENERATION = 16  # years by which a parent is older, at least
OLDEST_CHILD = 15  # years, of one who is taken for a child by age alone


class People(NamedTuple):
    own: tuple[Person, ...]  # of one entry
    household: list[Person]  # of all the entries of its household


def find_people(
    drafts: Sequence[Draft],
    members: Findings[Member],
    meant: Findings[Meant],
    counts: Findings[Count],
    years: Findings[int | None],
    facts: BookFacts,
) -> dict[Draft, People]:
    found: dict[Draft, People] = {}
    share = SharedMappings[str, str]()
    for draft in drafts:
        (name, head), repeated, *_ = members[draft]
        count, year = counts[draft], years[draft].value
        household = found[head].household if head else []
        above = len(household)
        names = _believed(name, count.value.persons)
        typed = Role.BIRTH_DATE in draft.typed
        births = births_of(names, draft.texts.get(Role.BIRTH_DATE, ""), typed, year, facts.last_year)
        names[0], inferred = _with_columns(names[0], meant[draft].value, count.value, repeated)
        for own, birth in zip(names, births, strict=True):
            household.append(_person(own, birth, household, inferred, year, share))
            inferred = {}
        found[draft] = People(tuple(household[above:]), household)
    return found


def _believed(name: Name, counted: int) -> list[Name]:
    """Beside a count of one, a further name is somebody's only where a word says whose relative it is."""
    if counted > 1 or all(other.relation for other in name.others):
        return [name, *name.others]
    # Any of the words that were set aside may be the first person's.
    unsure = name._replace(chances=tuple(chance / 2 for chance in name.chances))
    return [unsure, *(other for other in name.others if other.relation)]


def _with_columns(
    name: Name, meant: Meant, count: Count, repeated: Mapping[str, Reason]
) -> tuple[Name, dict[str, str]]:
    """The first name of an entry, with what only the other columns tell of it; and what is inferred."""
    inferred = {field: reason.value for field, reason in repeated.items()}
    if not name.title and (title := meant.text(Role.TITLE)):
        name = name._replace(title=title, relation=name.relation or relation_named(title))
    if not name.sex and count.persons == 1 and any(count.sexes):
        name, inferred["sex"] = name._replace(sex=MALE if count.sexes[0] else FEMALE), Reason.COLUMNS.value
    return name, inferred


def _person(
    name: Name,
    birth: Birth,
    household: Sequence[Person],
    inferred: dict[str, str],
    year: int | None,
    share: SharedMappings[str, str],
) -> Person:
    surname, relation = name.surname, Relation.HEAD
    chances = dict(zip(NAME_FIELDS, name.chances, strict=True))
    if household:
        head = household[0]
        relation = name.relation or _likely_relation(name, birth, household, year)
        if not name.relation:
            inferred["relation"] = Reason.HOUSEHOLD.value
        of_family = relation != Relation.OTHER and FOSTERED.isdisjoint(map(fold_letters, words(name.title)))
        if not surname and head.surname and name.given and of_family:
            surname, inferred["surname"] = head.surname, Reason.HOUSEHOLD.value
            chances["surname"] *= head.probabilities["surname"]
    if name.sex and "sex" not in inferred:
        inferred["sex"] = Reason.NAME.value
    doubtful = {"birth_year": birth.doubt.value} if birth.doubt else {}
    for field, text in zip(NAME_FIELDS, (name.given, name.patronymic, surname), strict=True):
        if UNREAD in text:
            doubtful[field] = Reason.UNREADABLE.value
        elif chances[field] < SURE:
            doubtful[field] = Reason.AMBIGUOUS.value
    return Person(
        relation=relation.value,
        title=name.title,
        given_names=name.given,
        patronymic=name.patronymic,
        surname=surname,
        sex=name.sex,
        birth_year=birth.year,
        birth_month=birth.month,
        birth_day=birth.day,
        inferred=share(inferred),
        doubtful=share(doubtful),
        probabilities=chances,
    )


def _likely_relation(name: Name, birth: Birth, household: Sequence[Person], year: int | None) -> Relation:
    """Where no word tells it. Clerks wrote the wife second, and a child without a surname."""
    head = household[0]
    younger = birth.year - head.birth_year if birth.year and head.birth_year else None
    minor = bool(year and birth.year and year - birth.year <= OLDEST_CHILD)
    may_be_wife = len(household) == 1 and head.sex == MALE and name.sex == FEMALE and not minor
    own_name = bool(name.surname) and fold_letters(name.surname) != fold_letters(head.surname)
    if may_be_wife and (own_name or (name.patronymic if younger is None else younger < GENERATION)):
        return Relation.WIFE
    if younger is not None and younger < GENERATION:
        return Relation.OTHER
    if name.given and not own_name and (younger is not None or not name.surname):
        return Relation.CHILD
    return Relation.OTHER
