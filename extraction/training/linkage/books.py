"""The books that clerks would keep of synthetic moves, as a machine might read them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import count
from random import Random
from typing import NamedTuple

import numpy as np

from extraction.pipeline.interpretation.people.names import Name, name_of
from extraction.pipeline.interpretation.people.tagging import shipped_tagger
from extraction.pipeline.interpretation.people.tags import Style
from extraction.pipeline.interpretation.words.lexicon import MALE
from extraction.training.interpreter.examples import corrupt, misread
from extraction.training.linkage.lives import Forms, Journey, Mover, Region, neighbours
from records.domain.people import Marital, Relation
from records.linking.appearances import Named, appearances_of

YEARS_A_BOOK = 8
AROUND = 2  # parishes in all, for each whose books are kept
DAYS_LATE, VERY_LATE = 25, 0.1  # until an arrival is entered, and the share that takes up to a year
PLACE_LOST, DIRECTION_LOST, DATE_WRONG, MARITAL_WRONG = 0.02, 0.01, 0.02, 0.03
YEAR_LOST = 0.03  # of the dates of birth
OTHER_ORDER, KIN_WRONG = 0.3, 0.08  # of the children; of the relations to the head
ERROR_RATES = (0.0, 0.0, 0.03, 0.08, 0.13, 0.19)
TITLES = {  # Finnish and Swedish
    (Relation.HEAD, True): ("Renki Loinen Torppari Itsellinen", "Dräng Inhyses Torpare Drg."),
    (Relation.HEAD, False): ("Piika Talontytär Loinen", "Pigan Pig. Bondedotter"),
    (Relation.WIFE, False): ("Vaimo", "Hustru"),
    (Relation.CHILD, True): ("Poika", "Son"),
    (Relation.CHILD, False): ("Tytär", "Dotter"),
}


class Plan(NamedTuple):
    """A region to make up."""

    centre: str
    parishes: int
    years: range
    households_a_year: int  # that move for the first time, in an average parish
    books_missing: float = 0.0
    error_rates: Sequence[float] = ERROR_RATES  # of the letters of names: each book has one of these
    births: Sequence[str] = ("", "", "year", "date", "date")  # and one of these
    town_pull: float = 4
    entries_lost: float = 0.15  # on pages that are missing, or never made


class Books(NamedTuple):
    books: list[list[Named]]
    life_of: dict[int, int]  # by person
    journey_of: dict[int, int]

    def rows(self) -> np.ndarray:
        return np.concatenate([appearances_of(book, {}) for book in self.books])


class _Line(NamedTuple):
    named: Named
    mover: Mover
    journey: int


def make_books(plan: Plan, seed: int) -> Books:
    rng, parishes = Random(seed), neighbours(plan.centre, AROUND * plan.parishes)
    journeys = Region(parishes, rng, plan.town_pull).journeys(
        plan.years, plan.households_a_year * len(parishes)
    )
    entered = defaultdict(list)
    for number, journey in enumerate(journeys):
        late = rng.uniform(0, 365) if rng.random() < VERY_LATE else rng.expovariate(1 / DAYS_LATE)
        ends = (
            (journey.origin, "out", journey.day),
            (journey.destination, "in", journey.day + timedelta(late)),
        )
        for parish, direction, day in ends:
            if (
                day.year in plan.years
                and parish in parishes[: plan.parishes]
                and rng.random() >= plan.entries_lost
            ):
                entered[parish, (day.year - plan.years.start) // YEARS_A_BOOK].append(
                    (day, direction, number, journey)
                )
    made, ids = Books([], {}, {}), count(1)
    for (parish, _), entries in sorted(entered.items()):
        if rng.random() >= plan.books_missing:
            clerk = _Clerk(parish, plan, rng, ids)
            lines = [line for entry in sorted(entries, key=lambda e: e[:3]) for line in clerk.enter(*entry)]
            made.books.append(_read([line.named for line in lines]))
            made.life_of.update((line.named.id, line.mover.life.id) for line in lines)
            made.journey_of.update((line.named.id, line.journey) for line in lines)
    return made


class _Clerk:
    """Keeps one book, with habits of his own. Each member of a family gets a row, or only its head does."""

    def __init__(self, parish: str, plan: Plan, rng: Random, ids: Iterator[int]) -> None:
        self.parish, self.rng, self.ids = parish, rng, ids
        self.error_rate, self.births = rng.choice(plan.error_rates), rng.choice(plan.births)
        self.garble = rng.choice((corrupt, misread))
        self.swedish, self.months, self.names_all = map(self._chance, (0.35, 0.8, 0.7))
        self.birth_places, self.villages, self.marital = map(self._chance, (0.4, 0.6, 0.5))
        shares: tuple[float, float] = rng.choice(((0.05, 1), (0.05, 1), (0.4, 0.95), (0.9, 0.6)))
        self.patronymics, self.surnames = shares
        self.years_in_doubt = rng.choice((1, 1, 3, 6))  # the embargo then counts an entry as a later one

    def enter(self, day: date, direction: str, number: int, journey: Journey) -> Iterator[_Line]:
        movers = journey.movers if self.names_all else journey.movers[:1]
        if self._chance(OTHER_ORDER):
            movers = movers[:2] + self.rng.sample(movers[2:], len(movers[2:]))
        ids = [next(self.ids) for _ in movers]
        place = journey.destination if direction == "out" else journey.origin
        entry = Named(
            *(0, 0, ids[0]),
            latest_year=day.year + -day.year % self.years_in_doubt,
            year=day.year,
            month=day.month if self.months else None,
            day=day.day if self.months else None,
            direction="" if self._chance(DIRECTION_LOST) else direction,
            parish_id=self.parish,
            place_id=None if self._chance(PLACE_LOST) else place,
            persons=1 if self.names_all else len(journey.movers),
        )
        for pk, mover in zip(ids, movers, strict=True):
            born = mover.life.born + timedelta(self.rng.randint(-400, 400) * self._chance(DATE_WRONG))
            village = _village(mover.villages[direction == "in"])
            marital = Marital.MARRIED if mover.married != self._chance(MARITAL_WRONG) else Marital.UNMARRIED
            named = entry._replace(
                id=pk,
                record=pk,
                relation=(
                    self.rng.choice(list(Relation)) if self._chance(KIN_WRONG) else mover.relation
                ).value,
                name_text=self.garble(self._name(mover, movers[0]), self.error_rate, self.rng),
                birth_year=born.year if self.births and not self._chance(YEAR_LOST) else None,
                birth_month=born.month if self.births == "date" else None,
                birth_day=born.day if self.births == "date" else None,
                birth_place_id=self._birth_place(mover, journey) if self.birth_places else None,
                village=self.garble(village, self.error_rate, self.rng) if self.villages else "",
                marital_standard=marital.value if self.marital else "",
            )
            yield _Line(named, mover, number)

    def _name(self, mover: Mover, head: Mover) -> str:
        life, male = mover.life, mover.life.sex == MALE
        words = [self.rng.choice(TITLES[mover.relation, male][self.swedish].split())] * self._chance(0.8)
        given = life.given if self._chance(0.75) else life.given[-1:] if self._chance(0.2) else life.given[:1]
        words += [self._form(forms) for forms in given]
        if mover is head or mover.surname != head.surname:
            has_surname = self._chance(self.surnames)
            words += [self._patronymic(life.father, male)] * (
                self._chance(self.patronymics) or not has_surname
            )
            words += [self._spelt(mover.surname)] * has_surname
        return " ".join(word.capitalize() for word in words)

    def _form(self, forms: Forms) -> str:
        return self.rng.choice(forms) if self._chance(0.3) else forms[self.swedish and len(forms) > 1]

    def _patronymic(self, father: Forms, male: bool) -> str:
        if self.swedish:
            return father[len(father) > 1].removesuffix("s") + ("sson" if male else "sdotter")
        genitive = father[0].replace("kk", "k").replace("tt", "t") + (
            "n" if father[0][-1] in "aeiouyäö" else "in"
        )
        return genitive + self.rng.choice(("poika", "p.") if male else ("tytär", "tr"))

    def _spelt(self, surname: str) -> str:
        if self._chance(0.05):  # by ear
            return corrupt(surname, 0.12, self.rng)
        return surname.lower().replace("v", "w") if self._chance(0.4) else surname

    def _birth_place(self, mover: Mover, journey: Journey) -> str:
        return journey.origin if self._chance(0.08) else mover.life.birth_place

    def _chance(self, chance: float) -> bool:
        return self.rng.random() < chance


def _village(number: int) -> str:
    return ("Koivu", "Kuusi", "Haapa", "Leppä", "Paju")[number % 5] + ("lahti", "mäki", "järvi", "salo")[
        number // 5
    ]


def _read(book: Sequence[Named]) -> list[Named]:
    """Parts the names as the interpreter would, and gives a family its head's surname."""
    tagged = shipped_tagger().tag([one.name_text for one in book], Style.UNKNOWN)
    names: dict[int, Name] = {one.id: name_of(words) for one, words in zip(book, tagged, strict=True)}
    return [
        one._replace(
            given_names=name.given,
            patronymic=name.patronymic,
            surname=name.surname or names[one.household].surname,
            sex=name.sex,
        )
        for one, name in zip(book, names.values(), strict=True)
    ]
