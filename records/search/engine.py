"""Finds the records that match words, best matches first."""

from collections.abc import Sequence
from functools import cached_property

from django.db.models import F, Max, Min, Q, QuerySet

from records.models import Record
from records.models.records import ID_BLOCK_BITS
from records.search import terms, tokens
from records.search.guesses import guess
from records.search.lookups import any_of, checked, in_block, looked_up
from records.search.paging import Position, beyond
from records.search.similarity import Wanted
from records.search.spelling import written_words
from records.search.terms import Match

GLANCE = 4000  # records read in id order for a common name, which is quicker than one block of the index
MOST_BLOCKS = 8  # if a page would take more, the matches are few enough to sort them all
RANKED = 200  # misread matches are ordered by similarity up to this many; more go by slips, then id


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
        self.parishes = parishes
        self.scope = [any_of([tokens.quote(tokens.PARISH + p) for p in parishes])] if parishes else []
        self.other_fields = terms.field_queries(occupation, village, exact)
        wordless = any(text and not written_words(text) for text in (occupation, village))
        self.hopeless = wordless or (bool(name) and not self.terms)

    def condition(self) -> Q:
        """Every match, in no order."""
        return Q(pk__in=[]) if self.hopeless else self._up_to(self.widest)

    def highlights(self, word: str) -> bool:
        """Whether a word of a result is one that the query asked for."""
        return any(term.matches(w, self.widest) for w in written_words(word) for term in self.terms)

    def count(self, records: QuerySet[Record], most: int) -> int:
        """Counts the matches up to `most`, which a common name reaches in its first few blocks."""
        matching = records.filter(self.condition()).values("id")
        blocks, number, done = self._blocks(None, False), 0, 0
        while done < len(blocks) and number < most and _worth_going_on(number, done, most):
            number += matching.filter(in_block(blocks[done]))[: most - number].count()
            done += 1
        return number if number == most or 0 < done == len(blocks) else matching[:most].count()

    def positions(
        self, records: QuerySet[Record], after: Position | None, size: int, back: bool
    ) -> list[Position]:
        """The next matches among `records`. Wider readings are not tried once the page is full."""
        if self.hopeless:
            return []
        has_prefix = any(term.is_prefix for term in self.terms)
        clean = [m for m in Match if m <= min(self.widest, Match.PREFIX if has_prefix else Match.FORM)]

        def by_id(matches: list[Match], wanted: int) -> list[Position]:
            found: list[Position] = []
            for match in sorted(matches, reverse=back):
                if len(found) < wanted and not (
                    after and (match > after.match if back else match < after.match)
                ):
                    start = after.id if after and after.match == match else None
                    ids = self._ids(records, match, start, wanted - len(found), back)
                    found += [Position(match, 0, pk) for pk in ids]
            return found

        def misread(wanted: int) -> list[Position]:
            if not wanted or self.widest is Match.EXACT or (back and after and after.match < Match.CLOSE):
                return []
            ranked = self._ranked(records, after)
            return (
                by_id([Match.CLOSE, Match.SIMILAR], wanted)
                if ranked is None
                else beyond(ranked, after, back)[:wanted]
            )

        first = misread(size) if back else by_id(clean, size)
        return first + (by_id(clean, size - len(first)) if back else misread(size - len(first)))

    def _checked(self, match: Match) -> Q:
        return checked([*(term.query(match) for term in self.terms), *self.other_fields])

    def _up_to(self, match: Match) -> Q:
        """The condition for matches this good or better. Initials are checked, not looked up."""
        initials = [term for term in self.terms if term.is_initial and match >= Match.PREFIX]
        indexed = [term.query(match) for term in self.terms if term not in initials]
        condition = looked_up([*self.scope, *indexed, *self.other_fields])
        if initials:
            condition &= checked(term.query(match) for term in initials)
        if match is Match.SIMILAR and self._guesses:
            condition |= Q(*[checked(self.other_fields)] if self.other_fields else [], id__in=self._guesses)
        return condition

    def _no_better_than(self, match: Match) -> Q:
        return ~self._checked(Match(match - 1)) if match else Q()

    @cached_property
    def _guesses(self) -> list[int]:
        return guess(self.visible, self.terms, self.parishes, self.scope[0]) if self.scope else []

    def _ids(
        self, records: QuerySet[Record], match: Match, after: int | None, size: int, back: bool
    ) -> list[int]:
        """The next ids in order, reading about as much as the page needs however common the name."""
        records = records.filter(self._no_better_than(match))
        if after is not None:
            records = records.filter(id__lt=after) if back else records.filter(id__gt=after)
        blocks = self._blocks(after, back)
        if blocks and match <= Match.FORM and all(term.groups for term in self.terms):
            start = self._id_range[back] if after is None else after
            near = records.filter(id__range=(start - GLANCE, start) if back else (start, start + GLANCE))
            near = near.filter(self._checked(match)).order_by("-id" if back else "id")
            if len(glanced := list(near.values_list("id", flat=True)[:size])) == size:
                return glanced
        unindexed_id = F("id") + 0
        matching = records.filter(self._up_to(match)).values_list("id", flat=True)
        matching = matching.order_by(unindexed_id.desc() if back else unindexed_id.asc())
        if match <= Match.PREFIX and len(self.terms) > 1 and not all(term.groups for term in self.terms):
            return list(matching[:size])  # a surname with any other word is rare enough
        ids: list[int] = []
        done = 0
        while done < len(blocks) and len(ids) < size and _worth_going_on(len(ids), done, size):
            ids += matching.filter(in_block(blocks[done]))[: size - len(ids)]
            done += 1
        return ids if len(ids) == size or 0 < done == len(blocks) else list(matching[:size])

    def _blocks(self, after: int | None, back: bool) -> range:
        """The blocks of ids still to come. None for a parish or a small collection, looked up whole."""
        if self.parishes or len(set(ends := [pk >> ID_BLOCK_BITS for pk in self._id_range])) == 1:
            return range(0)
        start = ends[back] if after is None else min(max(after >> ID_BLOCK_BITS, ends[0]), ends[1])
        return range(start, ends[0] - 1, -1) if back else range(start, ends[1] + 1)

    @cached_property
    def _id_range(self) -> tuple[int, int]:
        ends = Record.objects.aggregate(first=Min("id", default=0), last=Max("id", default=0))
        return ends["first"], ends["last"]

    def _ranked(self, records: QuerySet[Record], after: Position | None) -> list[Position] | None:
        """The misread matches by similarity; None if they are too many. A cursor keeps to its own order."""
        misread = records.filter(self._up_to(Match.SIMILAR), self._no_better_than(Match.CLOSE))
        rows = misread.values_list("id", "name_text", "name_plain", "surname")
        if after and after.match >= Match.CLOSE:
            if not after.key:
                return None
            rows = rows[: 50 * RANKED]  # only a cursor made by hand comes near this
        else:
            blocks = self._blocks(None, False)
            if blocks and misread.filter(in_block(blocks[0])).count() * len(blocks) > 2 * RANKED:
                return None
            if len(rows := rows[: RANKED + 1]) > RANKED:
                return None
        wanted = Wanted([term.folded for term in self.terms])
        return [
            Position(Match.CLOSE, 1001 - round(1000 * wanted.similarity(*texts)), pk) for pk, *texts in rows
        ]


def _worth_going_on(found: int, blocks_done: int, wanted: int) -> bool:
    return found * MOST_BLOCKS >= wanted * blocks_done
