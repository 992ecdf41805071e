"""Joins matched appearances into life courses.

Appearances are taken in the order in which they become public, and what is settled is never reopened:
one that opens later may join a course, but it parts none, joins no two, and changes no probability or id.
So the public's courses are those that there would be without the closed records.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from math import exp, log
from typing import NamedTuple

from records.linking.comparisons import KINDS
from records.linking.scoring import Match
from records.linking.timeline import Appearance, cannot_be_one, differ

LEAST_PROBABILITY = 0.9
NO_RIVAL = log(1000)  # a match that much weaker than another does not change its probability

Pair = tuple[int, int]
Course = list[Appearance]  # the first gives the course its id


class Courses(NamedTuple):
    courses: list[Course]
    probabilities: dict[Pair, float]  # of the matches that joined two appearances


def judged_pairs(verdicts: Iterable[tuple[Sequence[int], Sequence[int]]]) -> dict[Pair, bool]:
    """Whether two are one person, the lower id first, from reviewers' verdicts in the order of their making.

    A verdict says that its first list is one person, or if there is a second, that those are not that one.
    """
    judged = {}
    for persons, others in verdicts:
        for pair in product(persons, others) if others else combinations(persons, 2):
            judged[min(pair), max(pair)] = not others
    return judged


def resolve(
    people: Mapping[int, Appearance], matches: Iterable[Match], judged: Mapping[Pair, bool] | None = None
) -> Courses:
    joining = _Joining(people, judged or {})
    years: dict[int, tuple[list[Pair], list[Match]]] = defaultdict(lambda: ([], []))
    for (one, other), same in sorted(joining.judged.items()):
        if same and one in people and other in people:
            years[max(people[one].latest_year, people[other].latest_year)][0].append((one, other))
    for match in sorted(matches, key=lambda match: (-match.weight, match)):
        years[max(people[match.earlier].latest_year, people[match.later].latest_year)][1].append(match)
    for year, (confirmed, suggested) in sorted(years.items()):
        joining.open(year, confirmed, suggested)
    courses = [course for pk, course in joining.course_of.items() if course[0].id == pk]
    return Courses(courses, joining.probabilities)


class _Joining:
    """Greedy clustering under constraints: reviewers' pairs first, and then the heaviest match."""

    def __init__(self, people: Mapping[int, Appearance], judged: Mapping[Pair, bool]) -> None:
        self.judged = judged
        self.course_of = {pk: [one] for pk, one in people.items()}
        self.probabilities: dict[Pair, float] = {}
        self.touching: dict[int, list[Match]] = defaultdict(list)
        self.led_on: set[tuple[int, int]] = set()
        self.led_back: set[tuple[int, int]] = set()

    def open(self, year: int, confirmed: Sequence[Pair], suggested: Sequence[Match]) -> None:
        for pair in confirmed:
            one, other = (self.course_of[pk] for pk in pair)
            if one is not other and not _bridges(one, other, year) and not self._clash(one, other):
                self._join(one, other)
        for match in suggested:
            self.touching[match.earlier].append(match)
            self.touching[match.later].append(match)
        for match in suggested:
            if match.weight < log(LEAST_PROBABILITY / (1 - LEAST_PROBABILITY)):
                break
            if self._is_free(match):
                self._try(match, year)

    def _try(self, match: Match, year: int) -> None:
        one, other = self.course_of[match.earlier], self.course_of[match.later]
        if one is not other:
            if _bridges(one, other, year) or self._exclude(one, other):
                return
            odds = exp(match.weight)
            probability = odds / (
                1 + odds + self._rivals(match, one, other) + self._rivals(match, other, one)
            )
            if probability < LEAST_PROBABILITY:
                return
            self.probabilities[match.earlier, match.later] = round(probability, 3)
            self._join(one, other)
        self.led_on.add((match.earlier, KINDS[match.levels[0]]))
        self.led_back.add((match.later, KINDS[match.levels[0]]))

    def _rivals(self, match: Match, own: Course, partner: Course) -> float:
        """The summed odds of the other courses that `own` could join in place of `partner`."""
        odds: dict[int, float] = {}
        for member in own:
            for rival in self.touching[member.id]:
                end = rival.later if rival.earlier == member.id else rival.earlier
                course = self.course_of[end]
                if course is own or course is partner or rival.weight < match.weight - NO_RIVAL:
                    continue
                if (
                    self._is_free(rival)
                    and (_compete(rival, match) or self._exclude(course, partner))
                    and not self._exclude(course, own)
                ):
                    odds[course[0].id] = max(odds.get(course[0].id, 0), self._odds(rival, end, match))
        return sum(odds.values())

    def _odds(self, rival: Match, end: int, match: Match) -> float:
        """One step of belief propagation: a rival counts less, the better its far end's other choices are."""
        others = (
            other
            for other in self.touching[end]
            if other is not rival and _compete(other, rival) and not _compete(other, match)
        )
        return exp(rival.weight) / (1 + sum(exp(other.weight) for other in others if self._is_free(other)))

    def _is_free(self, match: Match) -> bool:
        kind = KINDS[match.levels[0]]
        return (match.earlier, kind) not in self.led_on and (match.later, kind) not in self.led_back

    def _exclude(self, one: Course, other: Course) -> bool:
        """A reviewer may overrule the sex, which is mostly inferred from a name. A match may not."""
        return self._clash(one, other) or any(differ(a.sex, b.sex) for a in one for b in other)

    def _clash(self, one: Course, other: Course) -> bool:
        return any(
            cannot_be_one(a, b) or self.judged.get((a.id, b.id) if a.id < b.id else (b.id, a.id)) is False
            for a in one
            for b in other
        )

    def _join(self, one: Course, other: Course) -> None:
        joined = sorted(one + other)
        for member in joined:
            self.course_of[member.id] = joined


def _compete(one: Match, other: Match) -> bool:
    same_end = one.earlier == other.earlier or one.later == other.later
    return same_end and KINDS[one.levels[0]] == KINDS[other.levels[0]]


def _bridges(one: Course, other: Course, year: int) -> bool:
    return one[0].latest_year < year and other[0].latest_year < year
