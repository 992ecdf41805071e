"""The words that say how many move, and a marital status in its standard form."""

import tomllib
from functools import lru_cache
from importlib import resources

from extraction.pipeline.interpretation.words.lexicon import CHILDREN, Vocabulary, classify
from extraction.pipeline.interpretation.words.text import CACHED_TEXTS, words
from records.domain.folding import fold_letters
from records.domain.people import Marital, Relation

_LISTS = tomllib.loads((resources.files(__package__) / "data" / "words.toml").read_text(encoding="utf-8"))
JOINERS, SEVERAL, ONE_OR_MORE, FOSTERED = (
    frozenset(map(fold_letters, _LISTS["company"][name].split()))
    for name in ("joiners", "several", "one_or_more", "fostered")
)
NUMERALS = {
    fold_letters(word): int(count) for count, listed in _LISTS["numerals"].items() for word in listed.split()
}
_MARITAL = Vocabulary(
    (word, Marital(status)) for status, listed in _LISTS["marital"].items() for word in listed.split()
)


@lru_cache(CACHED_TEXTS)
def marital_status(text: str) -> Marital | None:
    """Of `Naimatoin`, `a. ä. gift` or `Inh. enka`. A widow is also "ledig", so that word counts last."""
    found = [status for word in words(text) if (status := _MARITAL.near(fold_letters(word)))]
    return max(found, key=list(Marital).index, default=None)


@lru_cache(CACHED_TEXTS)
def relation_named(text: str) -> Relation | None:
    """Of `edellisen vaimo` or `lapsi`, in a column of titles."""
    named = {classify(word).relation for word in words(text)}
    return Relation.WIFE if "wife" in named else None if named.isdisjoint(CHILDREN) else Relation.CHILD
