"""The words asked for, as conditions on records and on persons."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from django.db.models import Case, Expression, Func, Q, QuerySet, TextField, Value, When

from records.models import Word
from records.models.arrays import among
from records.search import terms
from records.search.entries import Ranked
from records.search.guesses import Scope, guess
from records.search.lookups import checked, looked_up, with_person
from records.search.ranking import Ranking, Verdict, part_of
from records.search.spelling import query_words, written_numbers, written_words
from records.search.terms import Match, Pattern, Term
from records.search.writing import PARTS, Part

NAME_FILTERS = ("q", *PARTS)
WORD_FILTERS = {*NAME_FILTERS, "occupation", "village"}


class Query:
    """`asked` holds the `WORD_FILTERS`, and `words` is the vocabulary of the scope's visitor."""

    def __init__(self, asked: Mapping[str, str], exact: bool, scope: Scope, words: QuerySet[Word]) -> None:
        self.scope = scope
        texts = {PARTS.get(name): asked[name] for name in NAME_FILTERS if name in asked}
        self.terms = terms.parse(texts, exact, words)
        self.widest = Match.EXACT if exact or not self.terms else Match.PARTIAL
        occupation, village = asked.get("occupation", ""), asked.get("village", "")
        self.other_fields = terms.field_queries(occupation, village, exact, words)
        self.hopeless = (
            any(not terms.parse({part: text}, exact, words) for part, text in texts.items())
            or (bool(self.terms) and all(term.is_number for term in self.terms))
            or bool(occupation and not written_words(occupation))
            or bool(village and not (written_words(village) or written_numbers(village)))
        )
        self.ranking = Ranking([term for term in self.terms if not isinstance(term, Pattern)])

    def up_to(self, match: Match) -> Q:
        """The condition for records that match this well or better, by way of the index."""
        needed = self._needed(match)
        unchecked = [t for t in needed if not t.part and not isinstance(t, Pattern) and t.lookup(match)]
        condition = looked_up([*self.scope.lookups, *self.lookups(match)])
        condition &= self._on_records(match, [term for term in needed if term not in unchecked])
        if match is Match.PARTIAL and self.guesses:
            others = [checked(self.other_fields)] if self.other_fields else []
            condition |= Q(*others, among("id", [each.record for each in self.guesses]))
        return condition

    def lookups(self, match: Match) -> list[str]:
        return [*filter(None, (term.lookup(match) for term in self._needed(match))), *self.other_fields]

    def test(self, match: Match) -> Q:
        """As `up_to`, for rows that are read anyway, and without the guesses."""
        others = checked(self.other_fields) if self.other_fields else Q()
        return self._on_records(match, self._needed(match)) & others

    def on_persons(self) -> Q:
        """The condition for the persons, of the matching records, who bear the name themselves."""
        condition = self._on_persons(self.widest, self._needed(self.widest))
        if self.widest is Match.PARTIAL and self.guesses:
            condition |= Q(id__in=[each.person for each in self.guesses if each.person])
        return condition

    def explanation(self, of_persons: bool, worst: Match = Match.PARTIAL) -> dict[str, Expression]:
        """The columns that say how a row matches, for rows that match no worse than `worst`."""
        worst = min(worst, self.widest)
        levels = [m for m in (Match.EXACT, Match.FORM, Match.PREFIX, Match.SIMILAR) if m <= worst]
        levels += [Match.SIMILAR] * (worst is Match.CLOSE)

        def test(match: Match, among: Sequence[Term]) -> Q:
            return self._on_persons(match, among) if of_persons else self._on_records(match, among)

        def of_word(index: int, term: Term) -> Case:
            cases = [When(test(m, [term]), Value(f"{term.written}:{m.label}")) for m in levels]
            for verdict in Verdict if worst is Match.PARTIAL else ():
                fitting = (each for each in self.guesses if each.fit.verdicts[index] is verdict)
                if ids := [each.person if of_persons else each.record for each in fitting]:
                    cases.append(When(among("id", filter(None, ids)), Value(f"{term.written}:{verdict}")))
            return Case(*cases, default=Value(f"{term.written}:{Verdict.MISSING}"))

        words = (of_word(index, term) for index, term in enumerate(self.terms))
        clean = (When(test(m, self.terms), Value(m.label)) for m in levels if m <= Match.PREFIX)
        return {
            "match": Case(*clean, default=Value(Match.SIMILAR.label)),
            "match_words": Func(Value(" "), *words, function="concat_ws", output_field=TextField()),
        }

    def highlights(self, text: str) -> bool:
        """Whether a word of a result is one that the query asked for."""
        return any(term.matches(word, self.widest) for word in query_words(text) for term in self.terms)

    @cached_property
    def guesses(self) -> list[Ranked]:
        if any(isinstance(term, Pattern) for term in self.terms):
            return []
        return guess(self.scope, self.terms, self.ranking)

    @cached_property
    def _optional(self) -> list[Term]:
        """What a clerk may leave out beside a given name and a surname: titles, more names, the father."""
        parts = {term: term.part or part_of(term.folded) for term in self.terms if not term.is_initial}
        given = [term for term, part in parts.items() if part is Part.GIVEN]
        if not given or Part.SURNAME not in parts.values():
            return []
        spare = (term for term, part in parts.items() if part is not Part.SURNAME and term is not given[0])
        return [term for term in spare if not term.is_number and not isinstance(term, Pattern)]

    def _needed(self, match: Match) -> list[Term]:
        return [term for term in self.terms if match is not Match.PARTIAL or term not in self._optional]

    def _on_records(self, match: Match, among: Sequence[Term]) -> Q:
        condition = Q(*(term.test(match) for term in among if not term.part))
        if fields := [term for term in among if term.part]:
            return condition & with_person(self._on_persons(match, fields))
        return condition & self._no_other_father(match)

    def _on_persons(self, match: Match, among: Sequence[Term]) -> Q:
        return Q(*(term.test(match, of_person=True) for term in among)) & self._no_other_father(match)

    def _no_other_father(self, match: Match) -> Q:
        """Where the patronymic that is asked for need not be there, no other one may be."""
        spare = self._optional if match is Match.PARTIAL else []
        fathers = (term for term in spare if (term.part or part_of(term.folded)) is Part.PATRONYMIC)
        return Q(*(Q(patronymic="") | term.test(match) for term in fathers))
