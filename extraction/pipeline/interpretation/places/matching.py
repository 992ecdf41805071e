"""Scores place cells against every spelling in the gazetteer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process

from extraction.pipeline.interpretation.decoding.confusion_matrix import USUAL, ConfusionMatrix
from extraction.pipeline.interpretation.decoding.confusion_network import confusion_network
from extraction.pipeline.interpretation.decoding.speller import LONGEST, STOPS, Writing
from extraction.pipeline.interpretation.places.phrases import parse_phrase
from extraction.pipeline.interpretation.places.spellings import CONTRACTED, spellings_of
from records.domain.cells import Line
from records.domain.gazetteer import Gazetteer

TEXT_MARGIN = 14  # points of likeness, out of 100, below the best spelling
# Spellings: frames can favour one that the plain reading is far from. Fewer do to tell a column's role.
FRAMES_SHORTLIST, FRAMES_GLANCE = 600, 200
PRIOR_POINTS, MOST_POINTS = 4.0, 30  # points of likeness for each unit of log prior
LEAST_MERIT = 68
SURELY_ITSELF = 5  # letters: an exact spelling this long is no misreading of another
SURELY_READ = 0.8  # if its letters have this probability
FAR_FETCHED = 7.0  # unless its log prior is this far below the likeliest place's
LEAST_ERROR_RATE = 0.004
# A word with no slip in it is likelier a village's name than the letter model allows: by these log odds,
# which fade with the chance of a slip in so many times its letters.
WELL_FORMED, WELL_FORMED_FADES = 5.0, 5
TYPED_ERROR_RATE = 0.04  # nothing is misread, but clerks spelled as they liked
TYPED_EXACTLY = 15.0  # log odds
TYPED_LIKENESS = 80  # out of 100, at the least
_SAME_SOUND = str.maketrans("bdgfjy", "ptkvii")
ERRORS_UNSEEN = 1.6  # the nearest spelling is nearer than the true one
LEAST_UNOWNED = 0.5  # of all errors are letters that the reader was sure of
OTHER_PROVINCE = 4.0
UNMARKED = 2.0  # the cost of a contraction without its colon
USUAL_ERRORS = 0.1  # of the letters: it counts as one more cell
MOST_LOG_ODDS = 60
_MATCH = ("name", "spelling", "likeness")
_BATCH = 512

Written = tuple[str, tuple[Line, ...]]  # a cell's text, with its lines where they have frames or were typed


def has_frames(cell: Written) -> bool:
    return any(line.frames for line in cell[1])


@dataclass(frozen=True, slots=True)
class Matches:
    """Parallel arrays, with a row for each spelling that a cell may be."""

    cell: np.ndarray
    spelling: np.ndarray
    place: np.ndarray
    odds: np.ndarray  # against a word that is in no gazetteer


def _may_spell(typed: Writing, word: str, likeness: int) -> bool:
    """Whether a clerk could have written this for the word. Laukola is a village, and no Kaukola."""
    same_start = typed.plain[:1].translate(_SAME_SOUND) == word[:1].translate(_SAME_SOUND)
    return same_start and (likeness >= TYPED_LIKENESS or word.startswith(typed.plain))


class Matcher:
    def __init__(
        self, gazetteer: Gazetteer, cells: Sequence[Written], confusions: ConfusionMatrix = USUAL
    ) -> None:
        self.confusions = confusions
        self.gazetteer, self.spellings = gazetteer, spellings_of(gazetteer)
        self.phrases = [parse_phrase(text) for text, _ in cells]
        # Each way of taking a name out of each cell.
        self.writings: list[Writing] = []
        owners, costs = [], []
        typed = []  # a confirmed reading that is no known spelling is still linked by its frames
        for index, ((text, lines), phrase) in enumerate(zip(cells, self.phrases, strict=True)):
            framed = has_frames((text, lines))
            known = not framed or any(name in self.spellings.rows for name, cost in phrase.names if not cost)
            typed.append(bool(lines) and all(line.typed for line in lines) and known)
            for position, (name, cost) in enumerate(phrase.names):
                if position == 0 and framed and not typed[index]:
                    self.writings.append(Writing.of_network(confusion_network(lines)))
                else:
                    self.writings.append(Writing(name[:LONGEST], None, text.endswith(STOPS)))
                owners.append(index)
                costs.append(cost)
        self.owner, self.cost = np.array(owners, int), np.array(costs, np.float32)
        self.typed = np.array(typed, bool)[self.owner]  # of each writing

    def match(
        self, prior: np.ndarray, error_rate: float, estimate: bool = False, neighbours: Sequence[int] = ()
    ) -> Matches:
        """Scores each cell against the spellings that `prior`, of each place, makes worth aligning.

        With `estimate` the error rate is judged from the cells, and the one given is the most that it can be.
        The names of `neighbours` may be spelled freely, since every reader of the book knew them.
        """
        spellings = self.spellings
        name, spelling, likeness = self._shortlist(prior, FRAMES_SHORTLIST if estimate else FRAMES_GLANCE)
        cell, place = self.owner[name], spellings.place[spelling]
        if estimate:
            best = np.zeros(len(self.phrases))
            np.maximum.at(best, cell, likeness)
            errors = np.append(1 - best[best > 0] / 100, USUAL_ERRORS).mean()
            error_rate = self._beyond_frames(min(max(ERRORS_UNSEEN * errors, LEAST_ERROR_RATE), error_rate))
        odds = spellings.speller.odds(self.writings, name, spelling, error_rate, self.confusions)
        odds -= ((likeness < 100) & ~np.isin(place, neighbours)) * self._well_formed(error_rate)[name]
        if (typed := self.typed[name]).any():
            odds[typed] = spellings.speller.odds(
                self.writings, name[typed], spelling[typed], TYPED_ERROR_RATE, USUAL
            )
            # A typed name that the gazetteer has is that place, however short, far or unusual in this book.
            exact = (
                typed & (likeness == 100) & (self.cost[name] == 0) & (spellings.cost[spelling] < CONTRACTED)
            )
            odds[exact] += TYPED_EXACTLY
            for row in np.flatnonzero(typed):
                if not _may_spell(
                    self.writings[name[row]], spellings.speller.words[spelling[row]], likeness[row]
                ):
                    odds[row] = -np.inf
        odds -= spellings.cost[spelling] + self.cost[name] + np.log(2) * spellings.bare[spelling]
        shortened = np.array([phrase.shortened for phrase in self.phrases], bool)
        odds -= UNMARKED * ((spellings.cost[spelling] == CONTRACTED) & ~shortened[cell])
        for index, phrase in enumerate(self.phrases):
            for row in np.flatnonzero(cell == index) if phrase.province else ():
                if not self.gazetteer[spellings.ids[place[row]]].region.startswith(phrase.province):
                    odds[row] -= OTHER_PROVINCE
        return Matches(cell, spelling, place, np.exp(np.minimum(odds, MOST_LOG_ODDS), dtype=np.float64))

    def _beyond_frames(self, error_rate: float) -> float:
        """The errors that frames own up to are scored by them, and must not be counted twice."""
        framed = [writing.chances for writing in self.writings if writing.chances is not None]
        if not sum(map(len, framed)):
            return error_rate
        owned = 1 - float(np.concatenate(framed).max(axis=1).mean())
        return max(error_rate - owned, error_rate * LEAST_UNOWNED)

    def _well_formed(self, error_rate: float) -> np.ndarray:
        """For each writing, the log odds that "none of these" gains over a mere look-alike."""
        letters = np.array([len(writing) for writing in self.writings])
        whole = np.array([not writing.stopped for writing in self.writings], bool)
        return whole * np.logaddexp(0, WELL_FORMED + WELL_FORMED_FADES * letters * np.log1p(-error_rate))

    def _shortlist(self, prior: np.ndarray, longest: int) -> np.ndarray:
        """Three rows: names, spellings, and their plain likeness."""
        spellings = self.spellings
        handicap = np.log(prior.max() / prior[spellings.place]) + spellings.cost
        points = MOST_POINTS - np.minimum(PRIOR_POINTS * handicap, MOST_POINTS).astype(np.uint8)
        exact, unsure = [], []
        for index, writing in enumerate(self.writings):
            if (self.typed[index] and writing.plain in spellings.rows) or (
                writing.sureness >= SURELY_READ
                and len(writing.plain) >= SURELY_ITSELF
                and any(handicap[row] < FAR_FETCHED for row in spellings.rows.get(writing.plain, ()))
            ):
                exact += [(index, row, 100) for row in spellings.rows[writing.plain]]
            else:
                unsure.append(index)
        found = [np.array(exact, int).reshape(-1, len(_MATCH))]
        for start in range(0, len(unsure), _BATCH):
            batch = np.array(unsure[start : start + _BATCH])
            writings = [self.writings[index] for index in batch]
            plain = [writing.plain for writing in writings]
            likeness = process.cdist(plain, spellings.speller.words, scorer=fuzz.ratio, dtype=np.uint8)
            merit = likeness + points
            least = np.maximum(merit.max(axis=1) - TEXT_MARGIN, LEAST_MERIT).astype(np.uint8)
            if framed := [row for row, writing in enumerate(writings) if writing.chances is not None]:
                last = -min(longest, merit.shape[1])
                least[framed] = np.maximum(np.partition(merit[framed], last, axis=1)[:, last], 1)
            rows, columns = np.divmod(np.flatnonzero(merit >= least[:, None]), merit.shape[1])
            found.append(np.stack([batch[rows], columns, likeness[rows, columns]], axis=1))
        return np.concatenate(found).T
