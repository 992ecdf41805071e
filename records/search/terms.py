"""What each word of a query may match, from the strictest reading to the widest."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from records.search import tokens
from records.search.forms import TITLE, groups_near, groups_of, joined_patronymic, surname_forms
from records.search.index import misreadings
from records.search.spelling import fold, written_words
from records.search.tokens import quote

SHORTEST_PREFIX = 3  # a shorter one begins too many words to be looked up on its own


class Match(IntEnum):
    """How a record matches a query: as well as its worst word does. Results come in this order."""

    EXACT = 0
    FORM = 1
    PREFIX = 2
    SIMILAR = 3


@dataclass(frozen=True)
class Term:
    written: str
    is_prefix: bool

    @cached_property
    def folded(self) -> str:
        return fold(self.written)

    @cached_property
    def groups(self) -> frozenset[str]:
        return groups_of(self.folded)

    @property
    def is_title(self) -> bool:
        return bool(self.groups) and all(group.startswith(TITLE) for group in self.groups)

    @property
    def is_initial(self) -> bool:
        return self.is_prefix and len(self.folded) < SHORTEST_PREFIX

    @cached_property
    def _forms(self) -> set[str]:
        return {tokens.LISTED + group for group in self.groups} or surname_forms(self.folded)

    @cached_property
    def _similar(self) -> set[str]:
        if self.groups:
            return {tokens.MISREAD + group for group in self.groups}
        return {*misreadings(self.folded), *(tokens.LISTED + group for group in groups_near(self.folded))}

    def tokens_at(self, match: Match) -> set[str]:
        if match is Match.EXACT:
            return {tokens.WRITTEN + self.written}
        return self._forms | self._similar if match is Match.SIMILAR else self._forms

    def query(self, match: Match) -> str:
        prefix = [quote(self.folded) + ":*"] if self.is_prefix and match >= Match.PREFIX else []
        return any_of([*map(quote, sorted(self.tokens_at(match))), *prefix])

    def matches(self, word: str, match: Match) -> bool:
        if self.is_prefix and match >= Match.PREFIX and fold(word).startswith(self.folded):
            return True
        return not self.tokens_at(match).isdisjoint(tokens.name_tokens(word))


def parse(text: str) -> list[Term]:
    """Any word may be the start of a longer one, except a listed name among others that has no star."""
    words: list[str] = []
    for word in written_words(text):
        if words and (joined := joined_patronymic(words[-1], word)):
            words[-1] = joined
        else:
            words.append(word)
    starred = {word for part in text.split("*")[:-1] for word in written_words(part)[-1:]}
    words = [word for word in dict.fromkeys(words) if fold(word)]
    has_long_word = any(len(fold(word)) >= SHORTEST_PREFIX for word in words)
    return [
        Term(word, has_long_word and (word in starred or len(words) == 1 or not groups_of(fold(word))))
        for word in words
    ]


def occupation_query(text: str, exact: bool) -> list[str]:
    return [
        _word_or_prefix(tokens.OCCUPATION, word, [] if exact else tokens.occupation_tokens(word), exact)
        for word in written_words(text)
    ]


def village_query(text: str, exact: bool) -> list[str]:
    return [
        _word_or_prefix(
            tokens.VILLAGE,
            word,
            [] if exact else [tokens.VILLAGE + m for m in misreadings(fold(word))],
            exact,
        )
        for word in written_words(text)
    ]


def _word_or_prefix(field: str, word: str, others: Iterable[str], exact: bool) -> str:
    star = "" if exact or len(fold(word)) < SHORTEST_PREFIX else ":*"
    return any_of([quote(field + fold(word)) + star, *map(quote, sorted(others))])


def any_of(queries: Iterable[str]) -> str:
    return "(" + " | ".join(queries) + ")"


def all_of(queries: Iterable[str]) -> str:
    return "(" + " & ".join(queries) + ")"
