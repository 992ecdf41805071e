"""What each word of a query may match, from the strictest reading to the widest."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from rapidfuzz.distance import OSA

from records.domain.folding import fold_spelling
from records.search import tokens
from records.search.forms import TITLE, groups_near, groups_of, joined_patronymic, surname_forms
from records.search.index import misreadings
from records.search.lookups import any_of
from records.search.spelling import written_words
from records.search.tokens import quote

SHORTEST_PREFIX = 3  # a shorter one begins too many words to be looked up on its own


class Match(IntEnum):
    """How a record matches a query: as well as its worst word does. Results come in this order."""

    EXACT = 0
    FORM = 1
    PREFIX = 2
    CLOSE = 3  # one letter is misread
    SIMILAR = 4

    @property
    def label(self) -> str:
        return "similar" if self is Match.CLOSE else self.name.lower()


@dataclass(frozen=True)
class Term:
    written: str
    is_prefix: bool
    _tokens: dict[Match, list[str]] = field(default_factory=dict, compare=False)

    @cached_property
    def folded(self) -> str:
        return fold_spelling(self.written)

    @cached_property
    def groups(self) -> frozenset[str]:
        return groups_of(self.folded)

    @property
    def is_title(self) -> bool:
        return bool(self.groups) and all(group.startswith(TITLE) for group in self.groups)

    @property
    def is_initial(self) -> bool:
        return self.is_prefix and len(self.written) < SHORTEST_PREFIX

    @cached_property
    def _misreadings(self) -> list[str]:
        return [] if self.groups else [word for word in misreadings(self.folded) if not groups_of(word)]

    def tokens_at(self, match: Match) -> list[str]:
        """The commonest first."""
        if match not in self._tokens:
            self._tokens[match] = self._find_tokens(match)
        return self._tokens[match]

    def _find_tokens(self, match: Match) -> list[str]:
        if match is Match.EXACT:
            return [tokens.WRITTEN + self.written]
        if self.groups:
            marks = (tokens.LISTED, tokens.MISREAD) if match >= Match.CLOSE else (tokens.LISTED,)
            return [mark + group for mark in marks for group in sorted(self.groups)]
        forms = sorted(surname_forms(self.folded))
        if match < Match.CLOSE:
            return forms
        close = match is Match.CLOSE
        meant = sorted(groups_near(self.folded, 1 if close else None))
        slips = [word for word in self._misreadings if not close or OSA.distance(word, self.folded) == 1]
        return [*(tokens.LISTED + group for group in meant), *forms, *slips]

    def query(self, match: Match) -> str:
        prefix = [quote(self.folded) + ":*"] if self.is_prefix and match >= Match.PREFIX else []
        return any_of([*map(quote, self.tokens_at(match)), *prefix])

    def matches(self, word: str, match: Match) -> bool:
        if self.is_prefix and match >= Match.PREFIX and fold_spelling(word).startswith(self.folded):
            return True
        if match is Match.EXACT:
            return word == self.written
        if self.groups:
            return not self.groups.isdisjoint(
                groups_of(fold_spelling(word)) or groups_near(fold_spelling(word))
            )
        own = {fold_spelling(word), *(tokens.LISTED + group for group in groups_of(fold_spelling(word)))}
        return not own.isdisjoint(self.tokens_at(match))


def parse(text: str) -> list[Term]:
    """Any word may be the start of a longer one, except a listed name among others that has no star."""
    words: list[str] = []
    for word in written_words(text):
        if words and (joined := joined_patronymic(words[-1], word)):
            words[-1] = joined
        else:
            words.append(word)
    starred = {word for part in text.split("*")[:-1] for word in written_words(part)[-1:]}
    words = [word for word in dict.fromkeys(words) if fold_spelling(word)]
    has_long_word = any(len(word) >= SHORTEST_PREFIX for word in words)

    def is_prefix(word: str) -> bool:
        can_be = has_long_word if len(word) < SHORTEST_PREFIX else len(fold_spelling(word)) >= SHORTEST_PREFIX
        return can_be and (word in starred or len(words) == 1 or not groups_of(fold_spelling(word)))

    return [Term(word, is_prefix(word)) for word in words]


def occupation_queries(text: str, exact: bool) -> list[str]:
    return [
        _in_field(tokens.OCCUPATION, word, sorted(tokens.occupation_tokens(word)), exact)
        for word in written_words(text)
    ]


def village_queries(text: str, exact: bool) -> list[str]:
    return [
        _in_field(tokens.VILLAGE, word, (tokens.VILLAGE + m for m in misreadings(fold_spelling(word))), exact)
        for word in written_words(text)
    ]


def _in_field(mark: str, word: str, others: Iterable[str], exact: bool) -> str:
    token = quote(mark + fold_spelling(word))
    if exact:
        return token
    return any_of(
        [token + (":*" if len(fold_spelling(word)) >= SHORTEST_PREFIX else ""), *map(quote, others)]
    )
