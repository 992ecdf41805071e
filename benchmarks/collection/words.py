"""Synthetic names, some very common and most rare, and their misreadings."""

import random
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pyarrow as pa

from benchmarks.collection.misreading import misread
from records.domain.folding import fold_spelling
from records.search import tokens
from records.search.forms import listed_names
from records.search.index import PLACES
from records.search.writing import Part

MISREAD_SHARE = 0.3  # of words, which at 1.3 slips each makes about 6% of characters
# A word used n times is misread in about n ** this many different ways.
MISREADING_GROWTH = 0.85
SURNAMES = 60_000
VILLAGES = 8_000


def zipf(size: int, flatness: float) -> np.ndarray:
    weights = 1 / (np.arange(size) + flatness)
    return weights / weights.sum()


class Pool:
    """True words with their frequencies, followed by their misreadings; each with its search tokens.

    Tokens are made once for each distinct word, by the code that indexes real records.
    """

    def __init__(
        self,
        words: Sequence[str],
        shares: np.ndarray,
        uses: float,
        tokenise: Callable[[str], Iterable[str]] = tokens.name_tokens,
        part: Part = Part.OTHER,
    ) -> None:
        rng = random.Random(len(words))
        self.shares = shares / shares.sum()
        self.cumulative = np.cumsum(self.shares)
        self.ways = np.ceil((self.shares * uses * MISREAD_SHARE) ** MISREADING_GROWTH).astype(int)
        self.first_way = len(words) + np.cumsum(self.ways) - self.ways
        written = [
            *words,
            *(misread(w, rng) for w, ways in zip(words, self.ways, strict=True) for _ in range(ways)),
        ]
        found = {word: tokenise(word) for word in set(written)}
        self.vocabulary = set(map(fold_spelling, found))
        self.text = pa.array([word.capitalize() for word in written] + [""])
        self.tokens, self.placed = (
            pa.array([vectors[word] for word in written] + [""])
            for place in ("", PLACES[part])
            for vectors in [{word: tokens.vector(own, place) for word, own in found.items()}]
        )
        self.nothing = len(written)

    def draw(self, rng: np.random.Generator, size: int) -> np.ndarray:
        return np.searchsorted(self.cumulative, rng.random(size)).clip(max=len(self.shares) - 1)

    def as_read(self, rng: np.random.Generator, true: np.ndarray, present: float = 1.0) -> np.ndarray:
        way = self.first_way[true] + (rng.random(len(true)) * self.ways[true]).astype(int)
        read = np.where(rng.random(len(true)) < MISREAD_SHARE, way, true)
        return np.where(rng.random(len(true)) < present, read, self.nothing)


def given_names(kind: str) -> tuple[list[str], np.ndarray]:
    commonest = (
        "juho",
        "matti",
        "antti",
        "heikki",
        "kaarle",
        "maria",
        "anna",
        "katariina",
        "eeva",
        "johanna",
    )
    groups = sorted(listed_names()[kind], key=lambda forms: forms[0] not in commonest)
    return _spread(groups, zipf(len(groups), 2))


def patronymics(finnish: str, swedish: str) -> tuple[list[str], np.ndarray]:
    fathers, shares = given_names("men")
    return [
        f"{f}n{finnish}" if f[-1] in "aeiouyäö" else f"{f.removesuffix('s')}s{swedish}" for f in fathers
    ], shares


def titles() -> tuple[list[str], np.ndarray]:
    groups = listed_names()["titles"]
    return _spread(groups, zipf(len(groups), 1))


def invented(size: int, endings: Sequence[str]) -> list[str]:
    rng = random.Random(size)
    words: dict[str, None] = {}
    while len(words) < size:
        start = rng.choice("hhjkkklmnpprssttv") + rng.choice(
            [*"aeiouyä", "aa", "ai", "uo", "ie", "au", "oi", "uu"]
        )
        middle = rng.choice(
            [*"hjklmnprstv", "kk", "tt", "ll", "rh", "rt", "sk", "nt", "lm", "pp", "hk", "rv", "lk"]
        )
        words[start + middle + rng.choice("aaoiue") + rng.choice(endings)] = None
    return list(words)


def surnames() -> tuple[list[str], np.ndarray]:
    """The commonest is borne by about one in 200."""
    endings = ["nen"] * 6 + [
        "la",
        "la",
        "lainen",
        "mäki",
        "niemi",
        "berg",
        "ström",
        "lin",
        "",
        "koski",
        "aho",
    ]
    return invented(SURNAMES, endings), zipf(SURNAMES, 25)


def villages() -> tuple[list[str], np.ndarray]:
    return invented(VILLAGES, ["kylä", "järvi", "lahti", "salo", "mäki", "by", "la"]), zipf(VILLAGES, 100)


def _spread(groups: Sequence[Sequence[str]], shares: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Within a group, the first forms are the usual ones."""
    forms = [form for group in groups for form in group]
    within = [share * zipf(len(group), 1) for group, share in zip(groups, shares, strict=True)]
    return forms, np.concatenate(within)
