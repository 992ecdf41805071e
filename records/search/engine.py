"""Pages through the records that match a query, best matches first."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from django.db.models import Case, F, Q, QuerySet, Value, When

from records.models import Record
from records.models.records import ID_BLOCK_BITS
from records.search.entries import rank
from records.search.forms import groups_near
from records.search.lookups import id_range, in_block
from records.search.paging import Position, beyond
from records.search.query import Query
from records.search.terms import Match, Pattern

GLANCE = 4000  # records read in id order for a common name, which is quicker than one block of the index
MOST_BLOCKS = 8  # if a page would take more, the matches are few enough to sort them all
RANKED = 150  # matches of one band are ordered by their likelihood up to this many; more go by kind, then id
BEST_SCORE, KEY_STEPS = 300, 100  # a score is kept in a cursor as so many steps a unit down from the best


class Search:
    def __init__(self, query: Query) -> None:
        self.query = query

    def condition(self) -> Q:
        """Every match, in no order."""
        return Q(pk__in=[]) if self.query.hopeless else self.query.up_to(self.query.widest)

    def some(self, records: QuerySet[Record], fields: Sequence[str], most: int) -> list[tuple[Any, ...]]:
        """Of any `most` matches, which a common name has in its first few blocks; or of all."""
        return self._some(records.filter(self.condition()).values_list(*fields), most)

    def positions(
        self, records: QuerySet[Record], after: Position | None, size: int, back: bool
    ) -> list[Position]:
        """The next matches among `records`. Wider readings are not tried once the page is full."""
        found: list[Position] = []
        for band in [] if self.query.hopeless else sorted(self._bands(), reverse=back):
            if len(found) == size or (after and (band[0] > after.match if back else band[-1] < after.match)):
                continue
            start = after if after and band[0] <= after.match <= band[-1] else None
            if (ranked := self._ranked(records, band, start)) is not None:
                found += beyond(ranked, start, back)[: size - len(found)]
                continue
            for match in sorted(band, reverse=back):
                if len(found) < size and not (
                    start and (match > start.match if back else match < start.match)
                ):
                    last = start.id if start and start.match == match else None
                    ids = self._ids(records, match, last, size - len(found), back)
                    found += [Position(match, 0, pk) for pk in ids]
        return found

    def _bands(self) -> Iterator[list[Match]]:
        """The kinds of match that are ranked together: those that need no misreading, and the rest."""
        has_prefix = any(term.is_prefix for term in self.query.terms)
        yield [m for m in Match if m <= min(self.query.widest, Match.PREFIX if has_prefix else Match.FORM)]
        if self.query.widest >= Match.CLOSE:
            yield [m for m in Match if m >= Match.CLOSE]

    def _ranked(
        self, records: QuerySet[Record], band: list[Match], after: Position | None
    ) -> list[Position] | None:
        """A band's matches by likelihood; None if they are too many. A cursor keeps to its own order."""
        if not self.query.ranking.terms or (after and not after.key):
            return None
        is_clean = band[0] is Match.EXACT
        if is_clean and not after and len(self._glance(records, band[-1], None, RANKED + 1, False)) > RANKED:
            return None
        kinds = [When(self.query.test(match), Value(int(match))) for match in band[:-1] if is_clean]
        kind = Case(*kinds, default=Value(int(band[-1] if is_clean else band[0])))
        matching = records.filter(self.query.up_to(band[-1]), self._no_better_than(band[0]))
        most = 50 * RANKED if after else RANKED + 1  # only a cursor made by hand comes near the first
        if len(matches := dict(self._some(matching.values_list("id", kind), most))) == most:
            return None
        if len(matches) < 2:  # nothing to put in order
            return [Position(match, 1, pk) for pk, match in matches.items()]
        known = {} if is_clean else {each.record: each for each in self.query.guesses}
        known |= {each.record: each for each in rank(self.query.ranking, matches.keys() - known.keys())}
        return [
            Position(matches[pk], max(1, round(KEY_STEPS * (BEST_SCORE - each.fit.score))), pk)
            for pk, each in known.items()
            if pk in matches
        ]

    def _no_better_than(self, match: Match) -> Q:
        return ~self.query.test(Match(match - 1)) if match else Q()

    def _some(self, matching: QuerySet, most: int) -> list:
        """Any `most` rows, or all if they are fewer."""
        blocks, done = self._blocks(None, False) if self._is_common else range(0), 0
        rows: list = []
        while done < len(blocks) and len(rows) < most and _worth_going_on(len(rows), done, most):
            rows += matching.filter(in_block(blocks[done]))[: most - len(rows)]
            done += 1
        return rows if len(rows) == most or 0 < done == len(blocks) else list(matching[:most])

    def _ids(
        self, records: QuerySet[Record], match: Match, after: int | None, size: int, back: bool
    ) -> list[int]:
        """The next ids in order, reading about as much as the page needs however common the name."""
        records = records.filter(self._no_better_than(match))
        if after is not None:
            records = records.filter(id__lt=after) if back else records.filter(id__gt=after)
        if len(glanced := self._glance(records, match, after, size, back)) == size:
            return glanced
        # Adding nothing keeps PostgreSQL from reading the table in id order, unless there is no other way.
        order = F("id") + 0 if self.query.lookups(match) else F("id")
        matching = records.filter(self.query.up_to(match)).values_list("id", flat=True)
        matching = matching.order_by(order.desc() if back else order.asc())
        blocks, done = self._blocks(after, back) if self._is_common else range(0), 0
        ids: list[int] = []
        while done < len(blocks) and len(ids) < size and _worth_going_on(len(ids), done, size):
            ids += matching.filter(in_block(blocks[done]))[: size - len(ids)]
            done += 1
        return ids if len(ids) == size or 0 < done == len(blocks) else list(matching[:size])

    def _glance(
        self, records: QuerySet[Record], match: Match, after: int | None, size: int, back: bool
    ) -> list[int]:
        """The matches among the very next records, where the name may be so common that they fill a page."""
        terms = self.query.terms
        listed = all(term.groups or isinstance(term, Pattern) for term in terms)
        if not (listed and match <= Match.FORM and self._blocks(after, back)):
            return []
        start = self._id_range[back] if after is None else after
        near = records.filter(id__range=(start - GLANCE, start) if back else (start, start + GLANCE))
        near = near.filter(self.query.test(match)).order_by("-id" if back else "id")
        return list(near.values_list("id", flat=True)[:size])

    @cached_property
    def _is_common(self) -> bool:
        """Whether to read the index a block at a time. A surname with another word is too rare for it."""
        terms = self.query.terms
        is_indexed = bool(self.query.lookups(Match.FORM))
        return is_indexed and (
            len(terms) < 2
            or all(term.groups or isinstance(term, Pattern) or groups_near(term.folded) for term in terms)
        )

    def _blocks(self, after: int | None, back: bool) -> range:
        """The blocks of ids still to come. None for a parish or a small collection, looked up whole."""
        if self.query.scope.lookups or len(set(ends := [pk >> ID_BLOCK_BITS for pk in self._id_range])) == 1:
            return range(0)
        start = ends[back] if after is None else min(max(after >> ID_BLOCK_BITS, ends[0]), ends[1])
        return range(start, ends[0] - 1, -1) if back else range(start, ends[1] + 1)

    @cached_property
    def _id_range(self) -> tuple[int, int]:
        return id_range()


def _worth_going_on(found: int, blocks_done: int, wanted: int) -> bool:
    return found * MOST_BLOCKS >= wanted * blocks_done
