"""What each word of a query may match, from the strictest reading to the widest."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property

from django.db.models import Q, QuerySet

from records.domain.folding import fold_spelling
from records.models import Word
from records.search import tokens, vocabulary
from records.search.forms import groups_near, groups_of, joined_patronymic, word_forms
from records.search.lookups import any_of, checked, with_token_like
from records.search.spelling import STAR, query_words
from records.search.tokens import quote
from records.search.writing import Part

SHORTEST_PREFIX = 3  # a shorter one begins too many words to be looked up on its own
MOST_FITTING = 600  # a pattern that fits more words is common enough to be found by reading rows
MOST_NUMBERS = 6  # of one field; any more are ignored
ANY_LETTERS = f"[^{tokens.MARKS}' ]*"


class Match(IntEnum):
    """How a record matches a query: as well as its worst word does. Results come in this order."""

    EXACT = 0
    FORM = 1
    PREFIX = 2
    CLOSE = 3  # one letter is misread, or the word is a runner-up
    SIMILAR = 4
    PARTIAL = 5  # a word is missing, another, or past recognition

    @property
    def label(self) -> str:
        return min(self, Match.CLOSE).name.lower().replace("close", "similar")


class Term:
    """A word of a query. One that has a `part` must be that part of one person's name."""

    def __init__(self, written: str, is_prefix: bool, part: Part | None, words: QuerySet[Word]) -> None:
        self.written, self.is_prefix, self.part, self.vocabulary = written, is_prefix, part, words
        self.is_number = written.isdecimal()
        self.is_initial = is_prefix and len(written) < SHORTEST_PREFIX
        self.folded = written if self.is_number else fold_spelling(written)
        self.groups = groups_of(self.folded)
        self._tokens: dict[Match, list[str]] = {}

    def lookup(self, match: Match) -> str | None:
        """The query for the index; None for a word that begins or fits too many others."""
        return None if self.is_initial and match >= Match.PREFIX else self._query(match)

    def rare_lookups(self) -> list[str]:
        """For similar words, without the common names that an unlisted word may be a misreading of."""
        if self.groups:
            return list(filter(None, [self.lookup(Match.SIMILAR)]))
        return [
            quote(token) for token in self.tokens_at(Match.SIMILAR) if not token.startswith(tokens.LISTED)
        ]

    def test(self, match: Match, of_person: bool = False) -> Q:
        """The condition on a row that is read anyway."""
        return checked([self._query(match, self.part or "" if of_person else "")])

    def matches(self, word: str, match: Match) -> bool:
        folded = fold_spelling(word)
        if self.is_prefix and match >= Match.PREFIX and folded.startswith(self.folded):
            return True
        if match is Match.EXACT:
            return word == self.written
        return not tokens.name_tokens(word).isdisjoint(self.tokens_at(match))

    def tokens_at(self, match: Match) -> list[str]:
        """The tokens that match this well, the commonest first."""
        match = min(match, Match.SIMILAR)
        if match not in self._tokens:
            self._tokens[match] = self._find_tokens(match)
        return self._tokens[match]

    def _find_tokens(self, match: Match) -> list[str]:
        if match is Match.EXACT or self.is_number:
            return [tokens.WRITTEN + self.written]
        if self.groups:
            kinds = (tokens.LISTED, tokens.MISREAD) if match >= Match.CLOSE else (tokens.LISTED,)
            return [kind + group for kind in kinds for group in sorted(self.groups)]
        forms = sorted(word_forms(self.folded))
        if match < Match.CLOSE:
            return forms
        close = match is Match.CLOSE
        meant = sorted(groups_near(self.folded, 1 if close else None))
        # A runner-up that is itself misread is two steps away.
        slips = [
            word
            for word, wrong in self.misreadings
            if not (close and (wrong > 1 or word.startswith(tokens.RUNNER_UP)))
        ]
        return [*(tokens.LISTED + g for g in meant), *forms, *(tokens.RUNNER_UP + f for f in forms), *slips]

    @cached_property
    def misreadings(self) -> list[tuple[str, int]]:
        return [
            found for found in vocabulary.misreadings(self.vocabulary, self.folded) if not groups_of(found[0])
        ]

    def _query(self, match: Match, weight: str = "") -> str:
        prefix = [f"{quote(self.folded)}:*{weight}"] if self.is_prefix and match >= Match.PREFIX else []
        marked = f":{weight}" if weight else ""
        return any_of([*(quote(token) + marked for token in self.tokens_at(match)), *prefix])


class Pattern(Term):
    """A word with stars in it, each for any letters. It fits or it does not, however wide the search."""

    def __init__(self, written: str, exact: bool, part: Part | None, words: QuerySet[Word]) -> None:
        super().__init__(written, False, part, words)
        self.exact = exact
        self.pieces = [fold_spelling(piece) for piece in written.split(STAR)]
        # Folding drops a doubled letter, so the letters on both sides of a star may be one.
        self.in_folded = self.pieces[0] + "".join(
            ANY_LETTERS + re.escape(piece[:1]) + "?" * bool(piece and before.endswith(piece[0])) + piece[1:]
            for before, piece in zip(self.pieces, self.pieces[1:], strict=False)
        )
        self.expression = written.replace(STAR, ANY_LETTERS) if exact else self.in_folded

    def lookup(self, match: Match) -> str | None:
        return self._fitting

    def test(self, match: Match, of_person: bool = False) -> Q:
        return with_token_like(
            tokens.WRITTEN * self.exact + self.expression, self.part if of_person else None
        )

    def matches(self, word: str, match: Match) -> bool:
        return bool(re.fullmatch(self.expression, word if self.exact else fold_spelling(word)))

    @cached_property
    def _fitting(self) -> str | None:
        start, end = self.pieces[0], self.pieces[-1]
        words = vocabulary.fitting(self.vocabulary, start, self.in_folded, end, MOST_FITTING + 1)
        if len(words) <= MOST_FITTING:
            return any_of([quote(word) for word in words or [STAR]])
        return f"{quote(start)}:*" if len(start) > 1 else None


def parse(texts: dict[Part | None, str], exact: bool, visible: QuerySet[Word]) -> list[Term]:
    """The terms of a query. Each may begin a longer word, but not a starless listed name among others."""
    asked = list(dict.fromkeys((word, part) for part, text in texts.items() for word in _words(text)))
    has_long_word = any(
        len(word.strip(STAR)) >= SHORTEST_PREFIX and not word.isdecimal() for word, _ in asked
    )

    def term(word: str, part: Part | None) -> Term:
        stem = word.removesuffix(STAR)
        folded, starred = fold_spelling(stem), stem != word
        can_be = has_long_word if len(stem) < SHORTEST_PREFIX else len(folded) >= SHORTEST_PREFIX
        if STAR in stem or (starred and (exact or not can_be)):
            return Pattern(word, exact, part, visible)
        alone = len(asked) == 1 and not part
        is_prefix = can_be and not word.isdecimal() and (starred or alone or not groups_of(folded))
        return Term(stem, is_prefix, part, visible)

    return [term(word, part) for word, part in asked]


def _words(text: str) -> list[str]:
    words: list[str] = []
    for word in query_words(text):
        if words and (joined := joined_patronymic(words[-1], word)):
            words[-1] = joined
        elif fold_spelling(word).strip(STAR):
            words.append(word)
    numbers = [word for word in words if word.isdecimal()]
    return [word for word in words if not word.isdecimal() or word in numbers[:MOST_NUMBERS]]


def field_queries(occupation: str, village: str, exact: bool, visible: QuerySet[Word]) -> list[str]:
    """A query for each word that is asked for in the occupation or the village."""
    queries = [
        _in_field(tokens.OCCUPATION, word, sorted(tokens.occupation_tokens(word)), exact)
        for word in query_words(occupation.replace(STAR, " "))
        if not word.isdecimal()
    ]
    for word in query_words(village):
        if word.isdecimal():
            queries.append(quote(tokens.VILLAGE + word))
        elif STAR in word.rstrip(STAR):
            pattern = Pattern(word, False, None, visible)
            start, end = pattern.pieces[0], pattern.pieces[-1]
            found = vocabulary.fitting(visible, start, pattern.in_folded, end, MOST_FITTING)
            queries.append(any_of([quote(tokens.VILLAGE + each) for each in found or [STAR]]))
        elif word := word.rstrip(STAR):
            folded = fold_spelling(word)
            others = [*sorted(word_forms(folded)), *dict(vocabulary.misreadings(visible, folded))]
            queries.append(_in_field(tokens.VILLAGE, word, (tokens.VILLAGE + o for o in others), exact))
    return queries


def _in_field(prefix: str, word: str, others: Iterable[str], exact: bool) -> str:
    folded = fold_spelling(word)
    token, star = quote(prefix + folded), ":*" if len(folded) >= SHORTEST_PREFIX else ""
    return token if exact else any_of([token + star, *map(quote, others)])
