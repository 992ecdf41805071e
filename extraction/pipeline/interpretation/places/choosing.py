"""From a cell's likely places to its link: town or rural parish, sure or doubtful."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from extraction.pipeline.interpretation.places.phrases import Phrase
from extraction.pipeline.interpretation.places.priors import Geography
from extraction.pipeline.interpretation.places.spellings import Spellings
from records.domain.reasons import Reason

LEAST_CONFIDENCE = 0.75  # a wrong link is worse than none
MOST_CONFIDENCE = 0.999
TOWN_SHARE = 0.7  # of a bare name that a town and its rural parish share
NO_TOWN_YET = 0.05  # of those odds, before the town kept books
RUNNERS_UP, LEAST_RUNNER_UP = 3, 0.01
LEAST_TWIN = 0.05  # of a bare name, for the less likely of the two
TOWNS_FALLOFF = 3  # the power of its distance
DECIMALS = 3


class Choice(NamedTuple):
    probability: float
    spelling: int


@dataclass(frozen=True, slots=True)
class Link:
    place_id: str | None = None
    confidence: float | None = None  # for a town and its rural parish together, where undecided
    undecided: bool = False
    candidates: tuple[tuple[str, float], ...] = ()
    motion: int = 0  # FROM or TO, where the wording says
    inferred: Reason | None = None
    doubt: Reason | None = None


@dataclass(slots=True)
class Chooser:
    spellings: Spellings
    geography: Geography
    home: int | None
    year: int | None
    births: bool
    spelled_out: Counter[int] = field(default_factory=Counter)

    def links(self, phrases: list[Phrase], choices: list[list[Choice]], times: list[int]) -> list[Link]:
        for phrase, of_cell, count in zip(phrases, choices, times, strict=True):
            if of_cell and (place := self._named(of_cell[0].spelling, phrase)) is not None:
                self.spelled_out[place] += count
        return list(map(self._link, phrases, choices))

    def _named(self, spelling: int, phrase: Phrase) -> int | None:
        """The place, unless it may be either a town or its rural parish."""
        place = int(self.spellings.place[spelling])
        if place in self.spellings.twin and phrase.qualifier in ("town", "rural"):
            return self._qualified(place, phrase.qualifier)
        return None if self.spellings.bare[spelling] else place

    def _qualified(self, either: int, qualifier: str) -> int:
        town = int(self.spellings.group[either])
        return town if qualifier == "town" else self.spellings.twin[town]

    def _choose(self, spelling: int, phrase: Phrase) -> tuple[int, float]:
        """A place, and its share of what it has with its twin."""
        if (place := self._named(spelling, phrase)) is not None:
            return place, 1.0
        town = int(self.spellings.group[self.spellings.place[spelling]])
        rural = self.spellings.twin[town]
        if self.home in (town, rural) and not self.births:
            return rural if self.home == town else town, 1.0
        # A clerk who spells out one of the two means the other by the bare name.
        habit = (self.spelled_out[rural] + 1) / (self.spelled_out[town] + 1)
        odds = TOWN_SHARE / (1 - TOWN_SHARE) * math.sqrt(habit)
        if self.home == rural or (self.year is not None and self.geography.since[town] > self.year):
            odds *= NO_TOWN_YET
        share = min(max(odds / (1 + odds), LEAST_TWIN), 1 - LEAST_TWIN)
        return (town, share) if share >= 1 - share else (rural, 1 - share)

    def _link(self, phrase: Phrase, choices: list[Choice]) -> Link:
        ids = self.spellings.ids
        if (place := self.spellings.of_operator.get(phrase.whole)) is not None:
            return Link(ids[place], 1.0, motion=phrase.motion)
        if not phrase.names:
            return self._unnamed(phrase)
        if not choices:
            return Link(doubt=Reason.UNKNOWN_PLACE)
        candidates = []
        for probability, spelling in choices[: RUNNERS_UP + 1]:
            place, share = self._choose(spelling, phrase)
            candidates.append((ids[place], probability * share))
            if share < 1:
                candidates.append((ids[self.spellings.twin[place]], probability * (1 - share)))
        confidence, spelling = choices[0]
        linked = confidence >= LEAST_CONFIDENCE
        listed = sorted(candidates[linked:], key=lambda candidate: -candidate[1])[:RUNNERS_UP]
        runners_up = tuple(
            (place_id, round(share, DECIMALS)) for place_id, share in listed if share >= LEAST_RUNNER_UP
        )
        if not linked:
            known = sum(choice.probability for choice in choices) >= LEAST_CONFIDENCE
            return Link(candidates=runners_up, doubt=Reason.AMBIGUOUS if known else Reason.UNKNOWN_PLACE)
        return Link(
            place_id=candidates[0][0],
            confidence=round(min(confidence, MOST_CONFIDENCE), DECIMALS),
            undecided=candidates[0][1] < confidence,
            candidates=runners_up,
            motion=phrase.motion or int(self.spellings.motion[spelling]),
        )

    def _unnamed(self, phrase: Phrase) -> Link:
        """The link for "here", "the town" or "the rural parish", which the book's own parish explains."""
        ids, home, geography = self.spellings.ids, self.home, self.geography
        if home is None or not phrase.qualifier:
            return Link(doubt=Reason.UNKNOWN_PLACE if phrase.qualifier else Reason.UNREADABLE)
        if phrase.qualifier == "here" or home in self.spellings.twin:
            place = home if phrase.qualifier == "here" else self._qualified(home, phrase.qualifier)
            return Link(ids[place], MOST_CONFIDENCE, inferred=Reason.WORDING)
        draw = (
            geography.towns
            * (geography.since <= (self.year or 9999))
            / (1 + geography.km[home]) ** TOWNS_FALLOFF
        )
        nearest, share = int(draw.argmax()), round(float(draw.max() / draw.sum()), DECIMALS)
        if phrase.qualifier == "town" and nearest != home and share >= LEAST_CONFIDENCE:
            return Link(ids[nearest], min(share, MOST_CONFIDENCE), inferred=Reason.NEAREST_TOWN)
        return Link(doubt=Reason.AMBIGUOUS)
