"""Which arrival in one parish's book is which departure in another's. This module needs no Django.

Two entries are a pair when each names the other's parish, the years fit, the names agree, nothing
else in them disagrees, and neither has a rival that fits nearly as well. Unsure is left unpaired.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import OSA

from records.domain.folding import fold_spelling
from records.search.forms import TITLE, groups_near, groups_of, surname_forms
from records.search.spelling import slips_allowed
from records.search.tokens import name_words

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
class Move:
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
        for folded in dict.fromkeys(map(fold_spelling, name_words(f"{self.name_text} {self.surname}"))):
            listed = groups_of(folded)
            if len(folded) < 3 or any(group.startswith(TITLE) for group in listed):
                continue
            groups = listed or groups_near(folded)
            keys = frozenset({*groups, *surname_forms(folded)})
            words.append(_Word(folded, keys, COMMON_WORD_WEIGHT if groups else 1.0))
        return words

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset().union(*(word.keys for word in self.words))


Pair = tuple[float, Move, Move]  # score, departure, arrival


def pairs_of(entries: list[Move], town_of: dict[str, str]) -> Iterator[Pair]:
    """Yields the possible pairs. A town and its rural parish are one place: clerks rarely say which."""
    routes: dict[tuple[str, ...], dict[str, list[Move]]] = defaultdict(lambda: {"in": [], "out": []})
    for entry in entries:
        ends = tuple(town_of.get(place, place) for place in (entry.parish_id, entry.place_id))
        routes[ends if entry.direction == "out" else ends[::-1]][entry.direction].append(entry)
    for route in (route for route in routes.values() if all(route.values())):
        # Between two towns there are hundreds of moves a year, too many to compare each with each.
        arrivals: dict[tuple[int, str], list[int]] = defaultdict(list)
        for position, arrival in enumerate(route["in"]):
            for key in arrival.keys:
                arrivals[arrival.year, key].append(position)
        for departure in route["out"]:
            years = range(departure.year, departure.year + YEARS_LATE + 1)
            for position in {
                n for year in years for key in departure.keys for n in arrivals.get((year, key), ())
            }:
                arrival = route["in"][position]
                if arrival.parish_id != departure.parish_id and (score := _score(departure, arrival)):
                    yield score, departure, arrival


def _score(departure: Move, arrival: Move) -> float:
    """How well two entries agree; 0 where they contradict each other or say too little."""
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


def clear_winners(pairs: list[Pair]) -> Iterator[Pair]:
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
            yield score, departure, arrival
