"""Links the place cells of one book to the gazetteer, all together, so that each informs the rest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process

from extraction.interpreting.decoding.slots import slots_of
from extraction.interpreting.decoding.speller import LONGEST, Writing
from extraction.interpreting.places.phrases import Phrase, parse_phrase
from extraction.interpreting.places.priors import geography_of
from extraction.interpreting.places.spellings import spellings_of
from extraction.interpreting.text import fold
from records.cells import Line
from records.gazetteer import Gazetteer
from records.reasons import Reason

LEAST_CONFIDENCE = 0.75  # a wrong link is worse than none
UNLISTED = 0.06  # the share of cells that name a village, or nothing
USUAL_CELLS = 6  # how many cells it takes to outweigh that share
HABIT = 20.0  # the book's own counts weigh as much as geography once it has this many
ROUNDS = 3
FIRST_ERROR_RATE, LEAST_ERROR_RATE, MOST_ERROR_RATE = 0.1, 0.04, 0.35
SHORTLIST_MARGIN = 14  # points of likeness, out of 100, below the best spelling
FRAMES_MARGIN = 26  # wider, since frames can favour a spelling that the plain reading does not
PRIOR_POINTS = 3.0  # points of likeness for each unit of log prior
TOWN_SHARE = 0.7  # of a bare name that a town and its rural parish share
OTHER_PROVINCE = 4.0
RUNNERS_UP, LEAST_RUNNER_UP = 3, 0.01
_BATCH = 512

Written = tuple[str, tuple[Line, ...]]  # a cell's text, with its lines where they have frames


@dataclass(frozen=True, slots=True)
class Link:
    place_id: str | None = None
    confidence: float | None = None  # for a town and its rural parish together, where undecided
    undecided: bool = False
    candidates: tuple[tuple[str, float], ...] = ()
    motion: int = 0  # FROM or TO, where the wording says
    inferred: Reason | None = None
    doubt: Reason | None = None


@dataclass(frozen=True, slots=True)
class _Pairs:
    """Parallel arrays, with a row for each spelling that a cell may be."""

    cell: np.ndarray
    spelling: np.ndarray
    odds: np.ndarray
    likeness: np.ndarray


class Linker:
    def __init__(self, gazetteer: Gazetteer, home: str | None, year: int | None) -> None:
        self.gazetteer = gazetteer
        self.spellings = spellings_of(gazetteer)
        self.geography = geography_of(gazetteer)
        self.home = self.spellings.ids.index(home) if home in gazetteer else None
        self.year = year
        # A town and its rural parish are one place until a link is settled.
        self.group = np.arange(len(gazetteer))
        for place, twin in self.spellings.twin.items():
            if self.geography.towns[twin]:
                self.group[place] = twin

    def link(self, cells: Sequence[Written], births: bool = False) -> list[Link]:
        """A link for each cell. `births`: these are birthplaces, so the home parish is the likeliest."""
        counts = Counter(cells)
        if not counts:
            return []
        phrases = [parse_phrase(text) for text, _ in counts]
        times = np.array(list(counts.values()), np.float32)
        # A ditto or a repeated misreading is no fresh evidence of what the clerk wrote.
        weights = 1 + np.log(times)
        mentions, error_rate = np.zeros(len(self.group)), FIRST_ERROR_RATE
        prior = self._prior(mentions, births)
        names = _names(list(counts), phrases)
        shortlist = self._shortlist(names, prior)
        for round_ in range(ROUNDS):
            if round_ == 1 and self.home is None:
                shortlist = self._shortlist(names, prior)
            if round_ < 2:
                pairs = self._score(names, phrases, shortlist, error_rate)
                own = np.zeros(len(pairs.cell))
            group = self.group[self.spellings.place[pairs.spelling]]
            others = np.maximum(mentions[group] - own * weights[pairs.cell], 0)
            likely = (
                (HABIT * prior[group] + others) / (HABIT + mentions.sum()) if round_ != 1 else prior[group]
            )
            shares = self._posterior(pairs, group, likely, len(phrases))
            mentions = np.bincount(group, shares * weights[pairs.cell], len(self.group))
            own = _summed(pairs.cell * len(self.group) + group, shares)
            errors = 1 - pairs.likeness / 100
            error_rate = float((shares @ errors + FIRST_ERROR_RATE) / (shares.sum() + 1))
            error_rate = min(max(1.2 * error_rate, LEAST_ERROR_RATE), MOST_ERROR_RATE)
            prior = self._prior(mentions, births)
        links = dict(zip(counts, self._settle(phrases, pairs, shares, times, births), strict=True))
        return [links[cell] for cell in cells]

    def parishes_among(self, cells: Sequence[Written]) -> tuple[float, float]:
        """How many of the cells name another parish, and how many the book's own, with no presumption."""
        counts = Counter(cells)
        phrases = [parse_phrase(text) for text, _ in counts]
        names, prior = _names(list(counts), phrases), self._prior(np.zeros(len(self.group)), births=False)
        pairs = self._score(names, phrases, self._shortlist(names, prior), FIRST_ERROR_RATE)
        place = self.spellings.place[pairs.spelling]
        weight = np.exp(np.minimum(pairs.odds, 60), dtype=np.float64) * prior[self.group[place]]
        times = np.array(list(counts.values()))
        shares = weight * (times / (np.bincount(pairs.cell, weight, len(phrases)) + 1))[pairs.cell]
        at_home = float(shares[place == self.home].sum())
        here = sum(
            count
            for phrase, count in zip(phrases, counts.values(), strict=True)
            if phrase.qualifier == "here"
        )
        return float(shares.sum()) - at_home, at_home + here

    def motion(self, text: str) -> int:
        """FROM or TO, where a preposition or the ending of a rightly spelled name says."""
        phrase = parse_phrase(text)
        rows = self.spellings.rows.get(phrase.names[0][0]) if phrase.names else None
        return phrase.motion or (int(self.spellings.motion[rows[0]]) if rows else 0)

    def is_home(self, text: str) -> bool:
        rows = self.spellings.rows.get(fold(text), ())
        return bool(rows) and all(self.spellings.place[row] == self.home for row in rows)

    def _prior(self, mentions: np.ndarray, births: bool) -> np.ndarray:
        if self.home is None:
            homes = self.geography.likely_homes(mentions)
        else:
            homes = np.zeros(len(self.group), np.float32)
            homes[self.home] = 1
        prior = self.geography.prior(homes, self.year)
        return np.bincount(self.group, (prior + homes) / 2 if births else prior, len(self.group))

    def _shortlist(self, names: "_Names", prior: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Pairs of a name and a spelling that are worth aligning, with their plain likeness."""
        spellings = self.spellings
        handicap = np.log(prior.max() / prior[self.group[spellings.place]]) + spellings.cost
        points = np.minimum(PRIOR_POINTS * handicap, 30).astype(np.uint8)
        exact, unsure = [], []
        for index, writing in enumerate(names.writings):
            if writing.chances is None and len(writing.plain) > 4 and writing.plain in spellings.rows:
                exact += [(index, row, 100) for row in spellings.rows[writing.plain]]
            else:
                unsure.append(index)
        found = [np.array(exact, int).reshape(-1, 3)]
        for start in range(0, len(unsure), _BATCH):
            batch = np.array(unsure[start : start + _BATCH])
            writings = [names.writings[index] for index in batch]
            plain = [writing.plain for writing in writings]
            likeness = process.cdist(plain, spellings.speller.words, scorer=fuzz.ratio, dtype=np.uint8)
            merit = likeness + (30 - points)
            margins = np.array([SHORTLIST_MARGIN if w.chances is None else FRAMES_MARGIN for w in writings])
            least = np.maximum(merit.max(axis=1) - margins, 50).astype(np.uint8)
            rows, columns = np.divmod(np.flatnonzero(merit >= least[:, None]), merit.shape[1])
            found.append(np.stack([batch[rows], columns, likeness[rows, columns]], axis=1))
        name, spelling, alike = np.concatenate(found).T
        return name, spelling, alike

    def _score(
        self, names: "_Names", phrases: list[Phrase], shortlist: tuple[np.ndarray, ...], error_rate: float
    ) -> _Pairs:
        name, spelling, likeness = shortlist
        odds = self.spellings.speller.odds(names.writings, name, spelling, error_rate)
        odds -= self.spellings.cost[spelling] + names.cost[name] + np.log(2) * self.spellings.bare[spelling]
        cell = names.cell[name]
        for index, phrase in enumerate(phrases):
            if phrase.province:
                for row in np.flatnonzero(cell == index):
                    place = self.gazetteer[self.spellings.ids[self.spellings.place[spelling[row]]]]
                    odds[row] -= 0 if place.region.startswith(phrase.province) else OTHER_PROVINCE
        return _Pairs(cell, spelling, odds, likeness)

    def _posterior(self, pairs: _Pairs, group: np.ndarray, prior: np.ndarray, cells: int) -> np.ndarray:
        weight = np.exp(np.minimum(pairs.odds, 60), dtype=np.float64) * prior
        listed = np.bincount(pairs.cell, weight, cells)
        unlisted = UNLISTED
        for _ in range(4):  # a column of villages must not be forced onto parishes
            odds = unlisted / (1 - unlisted)
            unlisted = ((odds / (listed + odds)).sum() + UNLISTED * USUAL_CELLS) / (cells + USUAL_CELLS)
        return weight / (listed + unlisted / (1 - unlisted))[pairs.cell]

    def _settle(
        self, phrases: list[Phrase], pairs: _Pairs, shares: np.ndarray, times: np.ndarray, births: bool
    ) -> list[Link]:
        # For each cell, the probability of each group and the spelling that gave most of it.
        found: list[dict[int, list]] = [{} for _ in phrases]
        kept = np.flatnonzero(shares > LEAST_RUNNER_UP / 10)
        kept = kept[np.argsort(-shares[kept], kind="stable")]
        spellings = pairs.spelling[kept]
        groups = self.group[self.spellings.place[spellings]]
        for cell, group, spelling, share in zip(
            pairs.cell[kept].tolist(), groups.tolist(), spellings.tolist(), shares[kept].tolist(), strict=True
        ):
            found[cell].setdefault(group, [0.0, spelling])[0] += share
        ranked = [sorted(of_cell.values(), reverse=True) for of_cell in found]
        spelled_out: Counter[int] = Counter()
        for phrase, choices, count in zip(phrases, ranked, times.tolist(), strict=True):
            if choices and (place := self._named(choices[0][1], phrase)) is not None:
                spelled_out[place] += count
        return [
            self._link(phrase, choices, spelled_out, births)
            for phrase, choices in zip(phrases, ranked, strict=True)
        ]

    def _named(self, spelling: int, phrase: Phrase) -> int | None:
        """The place, unless it may be either a town or its rural parish."""
        place = int(self.spellings.place[spelling])
        if place in self.spellings.twin and phrase.qualifier in ("town", "rural"):
            town = int(self.group[place])
            return town if phrase.qualifier == "town" else self.spellings.twin[town]
        return None if self.spellings.bare[spelling] else place

    def _choose(
        self, spelling: int, phrase: Phrase, spelled_out: Counter[int], births: bool
    ) -> tuple[int, float]:
        """A place, and its share of what it has with its twin."""
        if (place := self._named(spelling, phrase)) is not None:
            return place, 1.0
        town = int(self.group[self.spellings.place[spelling]])
        rural = self.spellings.twin[town]
        if self.home in (town, rural) and not births:
            return self.spellings.twin[self.home], 1.0
        # A clerk who spells out one of the two means the other by the bare name.
        odds = TOWN_SHARE / (1 - TOWN_SHARE) * ((spelled_out[rural] + 1) / (spelled_out[town] + 1)) ** 0.5
        if self.home == rural or (self.year is not None and self.geography.since[town] > self.year):
            odds /= 20
        share = min(max(odds / (1 + odds), 0.05), 0.95)
        return (town, share) if share >= 0.5 else (rural, 1 - share)

    def _link(self, phrase: Phrase, choices: list[list], spelled_out: Counter[int], births: bool) -> Link:
        ids = self.spellings.ids
        if not phrase.names:
            return self._unnamed(phrase)
        if (place := self.spellings.of_operator.get(phrase.names[0][0])) is not None:
            return Link(ids[place], 1.0, motion=phrase.motion)
        if not choices:
            return Link(doubt=Reason.UNKNOWN_PLACE)
        candidates = []
        for probability, spelling in choices[: RUNNERS_UP + 1]:
            place, share = self._choose(spelling, phrase, spelled_out, births)
            candidates.append((ids[place], probability * share))
            if share < 1:
                candidates.append((ids[self.spellings.twin[place]], probability * (1 - share)))
        confidence, spelling = choices[0]
        linked = confidence >= LEAST_CONFIDENCE
        listed = sorted(candidates[linked:], key=lambda candidate: -candidate[1])[:RUNNERS_UP]
        runners_up = tuple(
            (place_id, round(share, 3)) for place_id, share in listed if share >= LEAST_RUNNER_UP
        )
        if not linked:
            known = sum(probability for probability, _ in choices) >= LEAST_CONFIDENCE
            return Link(candidates=runners_up, doubt=Reason.AMBIGUOUS if known else Reason.UNKNOWN_PLACE)
        return Link(
            place_id=candidates[0][0],
            confidence=round(min(confidence, 0.999), 3),
            undecided=candidates[0][1] < confidence,
            candidates=runners_up,
            motion=phrase.motion or int(self.spellings.motion[spelling]),
        )

    def _unnamed(self, phrase: Phrase) -> Link:
        """ "Here", "the town" or "the rural parish", which only the book's own parish can explain."""
        ids, home = self.spellings.ids, self.home
        if home is None or not phrase.qualifier:
            return Link(doubt=Reason.UNKNOWN_PLACE if phrase.qualifier else Reason.UNREADABLE)
        if phrase.qualifier == "here":
            return Link(ids[home], 0.99, inferred=Reason.WORDING)
        if home in self.spellings.twin:
            town = int(self.group[home])
            place = town if phrase.qualifier == "town" else self.spellings.twin[town]
            return Link(ids[place], 0.95, inferred=Reason.WORDING)
        draw = (
            self.geography.towns
            * (self.geography.since <= (self.year or 9999))
            / (1 + self.geography.km[home]) ** 3
        )
        nearest, share = int(draw.argmax()), round(float(draw.max() / draw.sum()), 3)
        if phrase.qualifier == "town" and nearest != home and share >= LEAST_CONFIDENCE:
            return Link(ids[nearest], share, motion=phrase.motion, inferred=Reason.NEAREST_TOWN)
        return Link(doubt=Reason.AMBIGUOUS)


@dataclass(frozen=True, slots=True)
class _Names:
    """Each way of taking a name out of each cell."""

    writings: list[Writing]
    cell: np.ndarray
    cost: np.ndarray


def _names(cells: list[Written], phrases: list[Phrase]) -> _Names:
    writings, owners, costs = [], [], []
    for index, ((_, lines), phrase) in enumerate(zip(cells, phrases, strict=True)):
        for position, (name, cost) in enumerate(phrase.names):
            framed = lines and position == 0
            writings.append(Writing.of_slots(slots_of(lines)) if framed else Writing(name[:LONGEST]))
            owners.append(index)
            costs.append(cost)
    return _Names(writings, np.array(owners, int), np.array(costs, np.float32))


def _summed(keys: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    """For each row, the sum over all the rows with its key."""
    _, index = np.unique(keys, return_inverse=True)
    return np.bincount(index, amounts)[index]
