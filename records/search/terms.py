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
        """The tokens that match this well, the commonest first."""
        if match not in self._tokens:
            self._tokens[match] = self._find_tokens(match)
        return self._tokens[match]

    def _find_tokens(self, match: Match) -> list[str]:
        if match is Match.EXACT:
            return [tokens.WRITTEN + self.written]
        if self.groups:
            kinds = (tokens.LISTED, tokens.MISREAD) if match >= Match.CLOSE else (tokens.LISTED,)
            return [kind + group for kind in kinds for group in sorted(self.groups)]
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
        folded = fold_spelling(word)
        if self.is_prefix and match >= Match.PREFIX and folded.startswith(self.folded):
            return True
        if match is Match.EXACT:
            return word == self.written
        if self.groups:
            return not self.groups.isdisjoint(groups_of(folded) or groups_near(folded))
        own = {folded, *(tokens.LISTED + group for group in groups_of(folded))}
        return not own.isdisjoint(self.tokens_at(match))


def parse(text: str) -> list[Term]:
    """The terms of a query. Each may begin a longer word, but not a starless listed name among others."""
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


def field_queries(occupation: str, village: str, exact: bool) -> list[str]:
    """A query for each word that is asked for in the occupation or the village."""
    return [
        _in_field(tokens.OCCUPATION, word, sorted(tokens.occupation_tokens(word)), exact)
        for word in written_words(occupation)
    ] + [
        _in_field(tokens.VILLAGE, word, (tokens.VILLAGE + m for m in misreadings(fold_spelling(word))), exact)
        for word in written_words(village)
    ]


def _in_field(prefix: str, word: str, others: Iterable[str], exact: bool) -> str:
    folded = fold_spelling(word)
    token, star = quote(prefix + folded), ":*" if len(folded) >= SHORTEST_PREFIX else ""
    return token if exact else any_of([token + star, *map(quote, others)])
