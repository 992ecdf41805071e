"""Links the place cells of one book to the gazetteer, all together, so that each informs the rest."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Final, TypeVar

import numpy as np
from rapidfuzz import fuzz, process

from extraction.pipeline.interpretation.decoding.confusion_matrix import USUAL, ConfusionMatrix
from extraction.pipeline.interpretation.places.choosing import Choice, Chooser, Link
from extraction.pipeline.interpretation.places.matching import Matcher, Matches, Written, has_frames
from extraction.pipeline.interpretation.places.phrases import parse_phrase
from extraction.pipeline.interpretation.places.priors import geography_of
from extraction.pipeline.interpretation.places.spellings import spellings_of
from extraction.pipeline.interpretation.words.lexicon import SHORTEST_MISSPELLED, Kind, classify
from extraction.pipeline.interpretation.words.text import words
from records.domain.folding import fold_letters
from records.domain.gazetteer import Gazetteer
from records.domain.reasons import Reason

K = TypeVar("K")

UNLISTED = 0.06  # the share of cells that name a village, or nothing
USUAL_CELLS = 30  # how many cells it takes to outweigh that share
HABIT = 20.0  # the book's own counts weigh as much as geography once it has this many
HABIT_ROUNDS = 2
SURE_VOTES = 3  # a power: doubtful cells would otherwise talk each other into one wrong place
# A cell that reads this much like another has up to so many votes on it.
LOOK_ALIKE, LOOK_ALIKE_VOTES = 70, 6.0
CAUTION = 0.9  # a power
HOME_SAMPLE, NAME_SAMPLE = 300, 200  # cells
MOST_POOLED = 3000
TEXT_ERROR_RATE, FRAMES_ERROR_RATE = 0.1, 0.28  # assumed while a column's role is not known
MOST_ERROR_RATE = 0.4
CLEAN_TEXT, MISSPELLED_NAMES = 0.004, 0.8  # the error rate with no name misspelled, and what all would add
USUALLY_MISSPELLED, USUAL_NAMES = 0.15, 0.5  # the share assumed, and how many names it counts for
LOOKS_LIKE_PARISH = 10.0  # the odds that a village gets by chance
NEIGHBOUR_KM = 40
LEAST_SHARE = 0.001
UNLISTED_ROUNDS = 3


def late_year(years: Iterable[int | None]) -> int | None:
    """The year by which three quarters of a book was written, to judge which parishes existed."""
    known = sorted(filter(None, years))
    return known[len(known) * 3 // 4] if known else None


def error_rate_of(name_texts: Iterable[str]) -> float:
    """The most of a transcription's letters that may be wrong, by how its given names are spelled."""
    sample = " ".join(islice(name_texts, NAME_SAMPLE))
    found = [classify(word) for word in words(sample) if len(word) >= SHORTEST_MISSPELLED]
    exact = [word.exact for word in found if word.kind == Kind.GIVEN]
    misspelled = (exact.count(False) + USUALLY_MISSPELLED * USUAL_NAMES) / (len(exact) + USUAL_NAMES)
    return min(CLEAN_TEXT + MISSPELLED_NAMES * misspelled, MOST_ERROR_RATE)


class Linker:
    """The gazetteer as seen from one parish in one year."""

    def __init__(self, gazetteer: Gazetteer, home: str | None, year: int | None) -> None:
        self.gazetteer: Final = gazetteer
        self.spellings: Final = spellings_of(gazetteer)
        self.geography: Final = geography_of(gazetteer)
        self.home: Final = self.spellings.ids.index(home) if home and home in gazetteer else None
        self.year: Final = year

    def link(
        self,
        cells: Mapping[K, Written],
        confusions: ConfusionMatrix = USUAL,
        most_errors: float | None = None,
        births: bool = False,
        years: Mapping[K, int | None] | None = None,
    ) -> dict[K, Link]:
        """A link for each cell that has text, which was written in its own of `years`, if that is known.

        With `births` the cells are birthplaces, so home is the likeliest.
        """
        counts, most_errors = (
            Counter(cell for cell in cells.values() if cell[0]),
            most_errors or MOST_ERROR_RATE,
        )
        if not counts:
            return {}
        matcher, times = (
            Matcher(self.gazetteer, list(counts), confusions),
            np.array(list(counts.values())),
        )
        weights = 1 + np.log(times)  # a ditto is no fresh evidence of what the clerk wrote
        prior = self._prior(None, births)
        near = (
            [] if self.home is None else np.flatnonzero(self.geography.km[self.home] < NEIGHBOUR_KM).tolist()
        )
        matches = matcher.match(prior, most_errors, estimate=True, neighbours=near)
        if self.home is None:
            prior = self._prior(self._likely_homes(matches), births)
            matches = matcher.match(prior, most_errors, estimate=True)
        shares = _posterior(matches, prior[matches.place])
        alike = _look_alikes(list(counts))
        for _ in range(HABIT_ROUNDS):
            shares = _posterior(matches, self._with_habits(matches, shares, weights, prior, alike))
        chooser = Chooser(self.spellings, self.geography, self.home, self.year, births)
        links = chooser.links(matcher.phrases, self._choices(matches, shares, len(counts)), times.tolist())
        of_cell = dict(zip(counts, links, strict=True))
        return {
            key: self._in_time(of_cell[cell], cell, (years or {}).get(key) or self.year)
            for key, cell in cells.items()
            if cell[0]
        }

    def _in_time(self, link: Link, cell: Written, year: int | None) -> Link:
        """The link, unless its place came into being decades after the year. People's word stands."""
        if not (link.place_id and year) or link.confidence == 1 or any(line.typed for line in cell[1]):
            return link
        place = self._positions[link.place_id]
        if year >= self.geography.named_from[place] or place in self.spellings.twin:
            return link
        return Link(motion=link.motion, doubt=Reason.UNKNOWN_PLACE)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {place_id: position for position, place_id in enumerate(self.spellings.ids)}

    def parishes_among(self, cells: Sequence[Written]) -> tuple[float, float]:
        """How many of the cells name another parish, and how many the book's own, at even odds."""
        counts = Counter(cells)
        matcher, times = Matcher(self.gazetteer, list(counts)), np.array(list(counts.values()))
        matches, shares = self._at_even_odds(matcher, list(counts))
        shares *= times[matches.cell]
        at_home = float(shares[matches.place == self.home].sum())
        here = times[[phrase.qualifier == "here" for phrase in matcher.phrases]].sum()
        return float(shares.sum()) - at_home, at_home + float(here)

    def parish_chances(self, cells: Sequence[Written]) -> list[float]:
        """The probability that each cell names some parish, at even odds."""
        matches, shares = self._at_even_odds(Matcher(self.gazetteer, list(cells)), cells)
        return [float(chance) for chance in np.bincount(matches.cell, shares, len(cells))]

    def _at_even_odds(self, matcher: Matcher, cells: Sequence[Written]) -> tuple[Matches, np.ndarray]:
        prior = self._prior(None, births=False)
        framed = any(map(has_frames, cells))
        matches = matcher.match(prior, FRAMES_ERROR_RATE if framed else TEXT_ERROR_RATE)
        weight = matches.odds * prior[matches.place] / LOOKS_LIKE_PARISH
        return matches, weight / (np.bincount(matches.cell, weight, len(cells)) + 1)[matches.cell]

    def likeness(self, text: str, least: float = 0) -> float:
        """How like the text is to the nearest spelling of any place, out of 100. Under `least` it is 0."""
        spellings = self.spellings.speller.words
        nearest = process.extractOne(fold_letters(text), spellings, scorer=fuzz.ratio, score_cutoff=least)
        return nearest[1] if nearest else 0.0

    def motion(self, text: str) -> int:
        """FROM or TO, where a preposition or the ending of a rightly spelled name says."""
        phrase = parse_phrase(text)
        rows = self.spellings.rows.get(phrase.names[0][0]) if phrase.names else None
        return phrase.motion or (int(self.spellings.motion[rows[0]]) if rows else 0)

    def is_home(self, text: str) -> bool:
        if rows := self.spellings.rows.get(fold_letters(text)):
            return all(self.spellings.place[row] == self.home for row in rows)
        return bool(
            process.extractOne(
                fold_letters(text), self._home_spellings, scorer=fuzz.ratio, score_cutoff=LOOK_ALIKE
            )
        )

    @cached_property
    def _home_spellings(self) -> list[str]:
        plain = (self.spellings.place == self.home) & (self.spellings.cost == 0)
        return [self.spellings.speller.words[row] for row in np.flatnonzero(plain)]

    def _prior(self, homes: np.ndarray | None, births: bool) -> np.ndarray:
        """The prior of each place; a town and its rural parish each have the sum of the two."""
        group = self.spellings.group
        if self.home is not None:
            homes = (np.arange(len(group)) == self.home).astype(np.float32)
        elif homes is None:
            homes = self.geography.size / self.geography.size.sum()
        prior = self.geography.prior(homes, self.year)
        return np.bincount(group, (prior + homes) / 2 if births else prior, len(group))[group]

    def _likely_homes(self, matches: Matches) -> np.ndarray:
        group, sample = self.spellings.group, matches.cell < HOME_SAMPLE
        odds = np.zeros((HOME_SAMPLE, len(group)))
        np.add.at(odds, (matches.cell[sample], group[matches.place[sample]]), matches.odds[sample])
        return self.geography.likely_homes(odds[odds.any(axis=1)][:, group], UNLISTED)

    def _with_habits(
        self,
        matches: Matches,
        shares: np.ndarray,
        weights: np.ndarray,
        prior: np.ndarray,
        alike: np.ndarray | None,
    ) -> np.ndarray:
        """For each match, the prior of its place given every other cell of the book."""
        named, group = np.unique(self.spellings.group[matches.place], return_inverse=True)
        places = max(len(named), 1)
        pairs, pair = np.unique(matches.cell * places + group, return_inverse=True)
        cells, groups = np.divmod(pairs, places)
        sure = np.bincount(pair, shares) ** SURE_VOTES
        votes = sure * weights[cells]
        others = np.bincount(groups, votes)[groups] - votes
        totals = HABIT + votes.sum() - np.bincount(cells, votes, len(weights))
        if alike is not None:  # only a cell that is sure of itself speaks for its look-alikes
            found = np.zeros((len(weights), places))
            found[cells, groups] = sure
            lent = alike @ found
            others, totals = others + lent[cells, groups], totals + lent.sum(axis=1)
        return (HABIT * prior[matches.place] + np.maximum(others[pair], 0)) / totals[matches.cell]

    def _choices(self, matches: Matches, shares: np.ndarray, cells: int) -> list[list[Choice]]:
        """For each cell, likeliest first, each place with the spelling that gave most of its probability."""
        kept = np.flatnonzero(shares > LEAST_SHARE)
        kept = kept[np.argsort(-shares[kept], kind="stable")]
        found: list[dict[int, Choice]] = [{} for _ in range(cells)]
        columns = matches.cell, self.spellings.group[matches.place], matches.spelling, shares
        for cell, group, spelling, share in zip(*(column[kept].tolist() for column in columns), strict=True):
            before = found[cell].get(group, Choice(0.0, spelling))
            found[cell][group] = Choice(before.probability + share, before.spelling)
        return [_cautious(sorted(of_cell.values(), reverse=True)) for of_cell in found]


def _cautious(choices: list[Choice]) -> list[Choice]:
    """The choices made less sure: the errors within a word are not independent, as the scores assume."""
    unlisted = max(1 - sum(choice.probability for choice in choices), 0)
    total = sum(choice.probability**CAUTION for choice in choices) + unlisted**CAUTION
    return [Choice(choice.probability**CAUTION / total, choice.spelling) for choice in choices]


def _posterior(matches: Matches, prior: np.ndarray) -> np.ndarray:
    weight = matches.odds * prior
    listed = np.bincount(matches.cell, weight)
    odds = UNLISTED / (1 - UNLISTED)
    for _ in range(UNLISTED_ROUNDS):  # a column of villages must not be forced onto parishes
        unlisted = ((odds / (listed + odds)).sum() + UNLISTED * USUAL_CELLS) / (len(listed) + USUAL_CELLS)
        odds = unlisted / (1 - unlisted)
    return weight / (listed + odds)[matches.cell]


def _look_alikes(cells: list[Written]) -> np.ndarray | None:
    """Cells x cells: the votes of each on those that read like it, as one hand's word is misread alike."""
    if len(cells) > MOST_POOLED or not any(map(has_frames, cells)):
        return None
    plain = [fold_letters(text) for text, _ in cells]
    likeness = process.cdist(plain, plain, scorer=fuzz.ratio, score_cutoff=LOOK_ALIKE, dtype=np.float32)
    np.fill_diagonal(likeness, 0)
    return LOOK_ALIKE_VOTES * np.maximum(likeness - LOOK_ALIKE, 0) / (100 - LOOK_ALIKE)
