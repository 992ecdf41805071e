"""Synthetic people who move between neighbouring parishes. The chances are rough guesses at the period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache
from itertools import accumulate, count
from math import exp
from random import Random
from typing import NamedTuple, TypeVar

from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE
from extraction.training.interpreter.word_lists import SURNAME, word_lists
from records.domain import gazetteer
from records.domain.folding import fold_spelling
from records.domain.people import Relation
from records.search.forms import listed_names
from records.search.rarity import rarity

MOVES_AGAIN, GOES_BACK, YEARS_BETWEEN = 0.45, 0.4, 4.0
FAMILY, MARRIES_BETWEEN, TAKES_HIS_SURNAME, TAKES_A_FARMS_NAME = 0.2, 0.25, 0.5, 0.04
LOCAL_SURNAMES, LOCAL = 120, 0.7  # a parish's own stock, and the share of its people who bear one of those
FASHION, USUAL_SECOND = 0.7, 0.7  # how far a region's given names differ; pairs such as Anna Kaisa
GROWN_UP = 16
VILLAGES, SAME_VILLAGE, BORN_HERE = 20, 0.5, 0.65
NEAR_KM, TOWN_PULL = 15, 4
EARLIER_YEARS = 8  # before the books begin, so that their first year has people who have moved before

Forms = Sequence[str]  # of one given name, the usual Finnish and Swedish ones first
T = TypeVar("T")


@dataclass
class Life:
    id: int
    sex: str
    given: list[Forms]
    father: Forms
    surname: str
    born: date
    birth_place: str
    married: bool = False
    villages: dict[str, int] = field(default_factory=dict)


Family = list[tuple[Life, Relation]]  # the head, the wife and the children


class Mover(NamedTuple):
    """Somebody as they are at one move."""

    life: Life
    relation: Relation
    surname: str
    married: bool
    villages: tuple[int, int]  # at the origin and the destination


class Journey(NamedTuple):
    day: date
    origin: str
    destination: str
    movers: list[Mover]


def neighbours(centre: str, number: int) -> list[str]:
    places = gazetteer.load()
    ids = [place.id for place in places if place.has_books and not place.rural_parish_of]
    return sorted(ids, key=lambda other: places.distance_km(centre, other) or 0)[:number]


@cache
def _given_names(sex: str) -> tuple[list[list[str]], list[float]]:
    names = listed_names()["men" if sex == MALE else "women"]
    return names, [exp(-rarity(fold_spelling(forms[0]))) for forms in names]


class Region:
    def __init__(self, parishes: Sequence[str], rng: Random, town_pull: float = TOWN_PULL) -> None:
        self.parishes, self.rng, self.ids = parishes, rng, count(1)
        places, surnames = gazetteer.load(), word_lists()[SURNAME]
        self.surnames = list(surnames), list(accumulate(surnames.values()))
        towns = {parish for parish in parishes if places[parish].kind == "town"}
        self.sizes = [rng.lognormvariate(0, 0.5) * (town_pull if p in towns else 1) for p in parishes]
        self.pull = {
            a: list(
                accumulate(
                    size * (a != b) / (NEAR_KM + (places.distance_km(a, b) or 0)) ** 2.5
                    for b, size in zip(parishes, self.sizes, strict=True)
                )
            )
            for a in parishes
        }
        # Neighbours share much of their stock, in which a few names are very common.
        shared = [self._draw(*self.surnames) for _ in range(4 * LOCAL_SURNAMES)]
        self.stock = {parish: rng.sample(shared, LOCAL_SURNAMES) for parish in parishes}
        self.stock_weights = list(accumulate(1 / (rank + 4) for rank in range(LOCAL_SURNAMES)))
        self.second_names = rng.uniform(0.2, 0.55)
        self.fashion = {}
        self.usual_seconds: dict[str, list[Forms]] = {}
        for sex in (MALE, FEMALE):
            names, shares = _given_names(sex)
            self.fashion[sex] = (
                names,
                list(accumulate(one * rng.lognormvariate(0, FASHION) for one in shares)),
            )
            self.usual_seconds |= {
                forms[0]: rng.choices(names, [s**0.5 for s in shares], k=3) for forms in names
            }

    def journeys(self, years: range, households_a_year: int) -> Iterator[Journey]:
        """Each household's first move, and all that follow it."""
        for year in range(years.start - EARLIER_YEARS, years.stop):
            for home in self.rng.choices(self.parishes, self.sizes, k=households_a_year):
                age = GROWN_UP + round(self.rng.gammavariate(2, 5))
                head = self._adult(self.rng.choice((MALE, FEMALE)), home, year - age)
                family = [(head, Relation.HEAD)]
                if head.sex == MALE and self._chance(2 * FAMILY):
                    family = self._marry(head, home)
                    family += self._children(family, home, max(head.born.year + 22, year - GROWN_UP), year)
                yield from self._wander(family, home, self._day_of(year), years)

    def _wander(self, family: Family, home: str, day: date, years: range) -> Iterator[Journey]:
        rng, before = self.rng, None
        while day.year < years.stop:
            there = (
                before if before and self._chance(GOES_BACK) else self._draw(self.parishes, self.pull[home])
            )
            villages = self._village(family[0][0], home), self._village(family[0][0], there)
            movers = [Mover(one, relation, one.surname, one.married, villages) for one, relation in family]
            yield Journey(day, home, there, movers)
            if not self._chance(MOVES_AGAIN):
                for child, _ in family[2:]:
                    if self._chance(MOVES_AGAIN):
                        year = max(day.year + 1, child.born.year + GROWN_UP + rng.randrange(10))
                        yield from self._wander([(child, Relation.HEAD)], there, self._day_of(year), years)
                return
            later = day + timedelta(60 + round(365 * rng.expovariate(1 / YEARS_BETWEEN)))
            if len(family) == 1 and self._chance(MARRIES_BETWEEN):
                family = self._marry(family[0][0], there)
            if len(family) > 1:
                stay = [one for one in family[2:] if later.year - one[0].born.year < 18 and self._chance(0.9)]
                family = family[:2] + stay + self._children(family, there, day.year + 1, later.year)
            if self._chance(TAKES_A_FARMS_NAME):
                surname = self._surname(there)
                for one, _ in family:
                    one.surname = surname
            before, home, day = home, there, later

    def _marry(self, one: Life, home: str) -> Family:
        spouse = self._adult(
            FEMALE if one.sex == MALE else MALE, home, one.born.year + self.rng.randint(-5, 3)
        )
        husband, wife = (one, spouse) if one.sex == MALE else (spouse, one)
        husband.married = wife.married = True
        if self._chance(TAKES_HIS_SURNAME):
            wife.surname = husband.surname
        return [(husband, Relation.HEAD), (wife, Relation.WIFE)]

    def _children(self, family: Family, home: str, first: int, last: int) -> Family:
        father = family[0][0]
        years = [year for year in range(first, min(last, father.born.year + 45)) if self._chance(0.25)]
        sexes = self.rng.choices((MALE, FEMALE), k=len(years))
        born = zip(sexes, years, strict=True)
        return [(self._life(*each, father.given[0], father.surname, home), Relation.CHILD) for each in born]

    def _adult(self, sex: str, home: str, year: int) -> Life:
        born_in = home if self._chance(BORN_HERE) else self._draw(self.parishes, self.pull[home])
        return self._life(sex, year, self._draw(*self.fashion[MALE]), self._surname(born_in), born_in)

    def _life(self, sex: str, year: int, father: Forms, surname: str, born_in: str) -> Life:
        count = 1 + self._chance(self.second_names)
        given: list[Forms] = [self._draw(*self.fashion[sex]) for _ in range(count)]
        if len(given) > 1 and self._chance(USUAL_SECOND):
            given[1] = self.rng.choices(self.usual_seconds[given[0][0]], (6, 3, 1))[0]
        born = self._day_of(year)
        return Life(next(self.ids), sex, given[: 1 + (given[0] != given[-1])], father, surname, born, born_in)

    def _surname(self, parish: str) -> str:
        local = self._chance(LOCAL)
        return self._draw(self.stock[parish], self.stock_weights) if local else self._draw(*self.surnames)

    def _village(self, one: Life, parish: str) -> int:
        if parish not in one.villages or not self._chance(SAME_VILLAGE):
            one.villages[parish] = self.rng.randrange(VILLAGES)
        return one.villages[parish]

    def _day_of(self, year: int) -> date:
        return date(year, 1, 1) + timedelta(self.rng.randrange(365))

    def _draw(self, among: Sequence[T], cumulative: Sequence[float]) -> T:
        return self.rng.choices(among, cum_weights=cumulative)[0]

    def _chance(self, chance: float) -> bool:
        return self.rng.random() < chance
