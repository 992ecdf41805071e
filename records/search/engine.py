"""Finds the records that match words, best matches first."""

from collections.abc import Sequence
from functools import cached_property

from django.db.models import F, Max, Min, Q, QuerySet
from django.db.models.functions import Lower

from records.models import Record
from records.paging import Position, beyond
from records.search import terms, tokens
from records.search.likeness import likeness, shortlist
from records.search.lookups import Checked, LookedUp
from records.search.spelling import written_words
from records.search.terms import Match, all_of, any_of

FEW = 2000  # so many matches are quicker fetched and sorted than found by reading on in id order
GLANCE = 8000  # ids read first for a common name, whose index entry alone takes longer
LONG_WALK = 150_000  # ids read for a name with many matches, before giving up and sorting them all
RANKED = 500  # similar matches are ordered by likeness up to this many, and by id beyond
MOST_GUESSES = 150
GUESS_LIKENESS = 0.62
MOST_GUESSED_PARISHES = 3
BY_ID = -1  # in place of a likeness in a position


class Search:
    """The words asked for in the name, the occupation and the village."""

    def __init__(
        self,
        visible: QuerySet[Record],
        name: str = "",
        *,
        occupation: str = "",
        village: str = "",
        exact: bool = False,
        parishes: Sequence[str] = (),
    ) -> None:
        self.visible = visible
        self.terms = terms.parse(name)
        self.widest = Match.EXACT if exact or not self.terms else Match.SIMILAR
        self.hopeless = any(text and not written_words(text) for text in (name, occupation, village))
        self.parishes = parishes
        self.in_parishes = [any_of(tokens.quote(tokens.PARISH + p) for p in parishes)] if parishes else []
        self.other_fields = terms.occupation_query(occupation, exact) + terms.village_query(village, exact)

    def condition(self) -> Q:
        """Every match, in no order."""
        return Q(pk__in=[]) if self.hopeless else self._with_guesses(self._looked_up(self.widest))

    def marks(self, word: str) -> bool:
        """Whether a word of a result is one that the query asked for."""
        return any(term.matches(w, self.widest) for w in written_words(word) for term in self.terms)

    def count(self, records: QuerySet[Record], most: int) -> int:
        if self._is_common and not self.hopeless:
            first = self._window(records, None, False, 3 * GLANCE).filter(Checked(self._query(self.widest)))
            if first.values("id")[:most].count() == most:
                return most
        return records.filter(self.condition()).values("id")[:most].count()

    def positions(
        self, records: QuerySet[Record], after: Position | None, size: int, back: bool
    ) -> list[Position]:
        """The next matches among `records`. Wider readings are not tried once the page is full."""
        found: list[Position] = []
        for match in sorted(self._matches, reverse=back):
            if after and (match > after.match if back else match < after.match):
                continue
            start = after if after and after.match == match else None
            if match is Match.SIMILAR:
                found += self._similar(records, start, size - len(found), back)
            else:
                ids = self._ids(records, match, start, size - len(found), back)
                found += [Position(match, 0, pk) for pk in ids]
            if len(found) == size:
                break
        return found

    @property
    def _matches(self) -> list[Match]:
        has_prefix = any(term.is_prefix for term in self.terms)
        wanted = [m for m in Match if m <= self.widest and (has_prefix or m is not Match.PREFIX)]
        return [] if self.hopeless else wanted

    @property
    def _is_common(self) -> bool:
        short = terms.SHORTEST_PREFIX
        return not self.parishes and all(term.groups or len(term.folded) <= short for term in self.terms)

    def _query(self, match: Match, *, initials: bool = True) -> str:
        asked = [t.query(match) for t in self.terms if initials or not t.is_initial or match < Match.PREFIX]
        return all_of([*asked, *self.other_fields, *self.in_parishes])

    def _looked_up(self, match: Match) -> Q:
        indexed, whole = self._query(match, initials=False), self._query(match)
        return Q(LookedUp(indexed)) if indexed == whole else Q(LookedUp(indexed), Checked(whole))

    def _no_better(self, match: Match) -> Q:
        return ~Q(Checked(self._query(Match(match - 1)))) if match else Q()

    def _ids(
        self, records: QuerySet[Record], match: Match, after: Position | None, size: int, back: bool
    ) -> list[int]:
        """In id order, by the first of several plans that fills the page. The cost of each is bounded."""
        records = records.filter(self._no_better(match))
        if after:
            records = records.filter(id__lt=after.id) if back else records.filter(id__gt=after.id)
        condition = self._looked_up(match)
        matching = records.filter(self._with_guesses(condition) if match is Match.SIMILAR else condition)

        def walk(length: int) -> list[int]:
            near = self._window(records, after, back, length).filter(Checked(self._query(match)))
            return list(near.order_by("-id" if back else "id").values_list("id", flat=True)[:size])

        if self._is_common and len(ids := walk(max(GLANCE, 20 * size))) == size:
            return ids
        if not self.parishes:
            if len(ids := list(matching.values_list("id", flat=True)[:FEW])) < FEW:
                return sorted(ids, reverse=back)[:size]
            if len(ids := walk(LONG_WALK)) == size:
                return ids
        unindexed_id = F("id") + 0
        in_order = matching.order_by(unindexed_id.desc() if back else unindexed_id.asc())
        return list(in_order.values_list("id", flat=True)[:size])

    def _window(
        self, records: QuerySet[Record], after: Position | None, back: bool, length: int
    ) -> QuerySet[Record]:
        start = after.id if after else self._id_range["last" if back else "first"] or 0
        return records.filter(id__range=(start - length, start) if back else (start, start + length))

    @cached_property
    def _id_range(self) -> dict[str, int | None]:
        return Record.objects.aggregate(first=Min("id"), last=Max("id"))

    def _similar(
        self, records: QuerySet[Record], after: Position | None, size: int, back: bool
    ) -> list[Position]:
        """A cursor keeps to the order in which it began, though the number of matches may change."""
        if not after or after.key != BY_ID:
            similar = records.filter(self.condition(), self._no_better(Match.SIMILAR))
            rows = similar.values_list("id", "name_text", "name_plain", "surname")
            rows = rows[: 20 * RANKED if after else RANKED + 1]
            if after or len(rows) <= RANKED:
                ranked = [
                    Position(Match.SIMILAR, round(1000 * (1 - self._likeness(*texts))), pk)
                    for pk, *texts in rows
                ]
                return beyond(ranked, after, back)[:size]
        return [
            Position(Match.SIMILAR, BY_ID, pk) for pk in self._ids(records, Match.SIMILAR, after, size, back)
        ]

    def _likeness(self, text: str, plain: str, surname: str) -> float:
        words = [term.folded for term in self.terms]
        family = "" if surname in text else f" {surname}"  # a child's surname is on its parent's row
        return max(likeness(words, text + family), likeness(words, plain + family) if plain else 0)

    def _with_guesses(self, condition: Q) -> Q:
        if not self._guesses:
            return condition
        return condition | Q(*map(Checked, self.other_fields), id__in=self._guesses)

    @cached_property
    def _guesses(self) -> list[int]:
        """Within a parish, names that are like the query as a whole though a word is read past recognition.

        They depend on no other filter, so that the parts of a selection add up to the whole.
        """
        if (
            self.widest is Match.EXACT
            or len(self.terms) < 2
            or not 0 < len(self.parishes) <= MOST_GUESSED_PARISHES
        ):
            return []
        telling = [term for term in self.terms if not term.is_title and not term.is_initial] or self.terms
        any_word = any_of(term.query(Match.FORM if term.is_initial else Match.SIMILAR) for term in telling)
        candidates = self.visible.filter(LookedUp(all_of([any_word, *self.in_parishes])))
        rows = sorted(candidates.values_list("id", Lower("name_text"), "name_plain", Lower("surname")))
        best = shortlist([term.written for term in self.terms], [row[1] for row in rows], MOST_GUESSES)
        return [rows[i][0] for i in best if self._likeness(*rows[i][1:]) >= GUESS_LIKENESS]
