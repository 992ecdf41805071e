"""The words that clerks used: given names, titles, months and stock phrases."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar

from rapidfuzz.distance import Levenshtein

from extraction.pipeline.interpretation.words.text import CACHED_TEXTS, words
from records.domain.folding import fold_letters

T = TypeVar("T")
MALE, FEMALE = "male", "female"
SHORTEST_MISSPELLED = 5  # a shorter word is within one letter of too many others


def read_data(file_name: str) -> str:
    return (Path(__file__).parent.parent / "data" / file_name).read_text(encoding="utf-8")


WORDS = tomllib.loads(read_data("words.toml"))


class Vocabulary(Generic[T]):
    """Folded words with a meaning each, found despite one wrong, lost or extra letter."""

    def __init__(self, meanings: Iterable[tuple[str, T]]) -> None:
        self.exact: dict[str, T] = {}
        for word, meaning in meanings:
            self.exact.setdefault(fold_letters(word), meaning)
        # One wrong letter leaves one half of a word whole.
        self._starting: dict[str, list[str]] = {}
        self._ending: dict[str, list[str]] = {}
        for word in self.exact:
            if len(word) >= SHORTEST_MISSPELLED:
                half = len(word) // 2
                self._starting.setdefault(word[:half], []).append(word)
                self._ending.setdefault(word[-half:], []).append(word)

    def near(self, folded: str) -> T | None:
        if (found := self.exact.get(folded)) or len(folded) < SHORTEST_MISSPELLED:
            return found
        for half in ((len(folded) + 1) // 2, (len(folded) - 1) // 2):
            for listed in (self._starting.get(folded[:half]), self._ending.get(folded[-half:])):
                for word in listed or ():
                    if Levenshtein.distance(word, folded, score_cutoff=1) == 1:
                        return self.exact[word]
        return None


def _listed(lists: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(word, name) for name, listed in lists.items() for word in listed.split()]


def wording(*names: str) -> Vocabulary[str]:
    return Vocabulary(_listed({name: WORDS["wording"][name] for name in names}))


class Kind(StrEnum):
    GIVEN = "given"
    TITLE = "title"
    RELATION = "relation"
    PATRONYMIC = "patronymic"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Word:
    kind: Kind
    sex: str = ""
    relation: str = ""  # wife, son, daughter, child, kinsman or kinswoman
    exact: bool = True


UNLISTED = Word(Kind.OTHER)
GIVEN = Vocabulary(_listed(WORDS["given"]))
TITLES = Vocabulary(_listed(WORDS["titles"]))
RELATIONS = Vocabulary(_listed(WORDS["relations"]))
MONTHS = Vocabulary((word, int(month)) for word, month in _listed(WORDS["months"]))
COMPANY = wording("company")
MARITAL = wording("marital")
DITTOS = wording("dittos")
TOTALS = wording("totals")

CHILDREN = ("son", "daughter", "child")
_SEX_OF = {
    **dict.fromkeys((MALE, "son", "kinsman"), MALE),
    **dict.fromkeys((FEMALE, "wife", "daughter", "kinswoman"), FEMALE),
}
# Folded. The father's name or trade is in the genitive: Juhon|poika, Johans|dr, Torpparin|tytär.
_OFFSPRING = re.compile(
    r"(?P<parent>.{2,}?)(?:(?P<son>n?poika|npka|npk|np|s?son|sonen|s?sn|ss)"
    r"|(?P<daughter>n?tytar|n?tytto|n?tytr|ntyt|n?tr|nt|s?dotter|s?dottern|s?dottren|s?dott|s?dtr|s?dr|sdt|sd))"
)
_COMPOUND_TITLE = re.compile(
    r".{3,}(?:(?P<male>mies|renki|seppa|dreng|drengen|drang|drangen|karl|karlen|mannen|gesall|smeden|bonden)"
    r"|(?P<female>piika|vaimo|rouva|nainen|pigan|piga|enka|enkan|anka|ankan|hustru|hustrun|erska|jatar)"
    r"|leski|oppilas|opettaja|mestari|vartija|mastare|mastaren|makare|makaren|hallare|hallaren|arbetare)"
)
_SHORT_ENDING = 3  # letters: other words end so too
_FATHERS_STEM = 3  # letters of a given name that survive the genitive: Matti, Matin
_FATHERS = frozenset(name[: _FATHERS_STEM + 1] for name in GIVEN.exact) | frozenset(
    name[:_FATHERS_STEM] + ending for name in GIVEN.exact for ending in ("", "i", "o", "a", "s")
)


@lru_cache(CACHED_TEXTS)
def classify(word: str) -> Word:
    """What one word of a name cell is, as far as the word alone can say."""
    folded = fold_letters(word)
    if relation := RELATIONS.exact.get(folded):
        return Word(Kind.RELATION, _SEX_OF.get(relation, ""), relation)
    if sex := GIVEN.exact.get(folded):
        return Word(Kind.GIVEN, sex)
    if sex := TITLES.exact.get(folded):
        return Word(Kind.TITLE, _SEX_OF.get(sex, ""))
    if offspring := _OFFSPRING.fullmatch(folded):
        parent, sex = offspring["parent"], MALE if offspring["son"] else FEMALE
        if parent not in GIVEN.exact and (TITLES.near(parent) or TITLES.near(parent + "n")):
            return Word(Kind.TITLE, sex)
        if parent[: _FATHERS_STEM + 1] in _FATHERS or len(folded) - len(parent) > _SHORT_ENDING:
            return Word(Kind.PATRONYMIC, sex)
    if sex := GIVEN.near(folded):
        return Word(Kind.GIVEN, sex, exact=False)
    if relation := RELATIONS.near(folded):
        return Word(Kind.RELATION, _SEX_OF.get(relation, ""), relation, exact=False)
    if sex := TITLES.near(folded):
        return Word(Kind.TITLE, _SEX_OF.get(sex, ""), exact=False)
    if compound := _COMPOUND_TITLE.fullmatch(folded):
        return Word(Kind.TITLE, compound.lastgroup or "", exact=False)
    return UNLISTED


@lru_cache(CACHED_TEXTS)
def month_named(text: str) -> int | None:
    """The month of `Marrask. 1`, `den 5 Maj` or `tammikuun 3 p.`."""
    for word in words(text):
        if month := month_of(fold_letters(word)):
            return month
    return None


@lru_cache(CACHED_TEXTS)
def month_of(folded: str) -> int | None:
    stem = folded.partition("kuu")[0]
    return (
        MONTHS.exact.get(folded)
        or MONTHS.exact.get(stem)
        or MONTHS.near(stem)
        or (MONTHS.near(folded) if stem != folded else None)
    )
