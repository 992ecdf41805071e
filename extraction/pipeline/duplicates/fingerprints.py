"""Tells an opening that was filmed twice, even where its two readings differ in every name.

Keys find the few openings worth comparing. The comparison then asks whether the same people
follow each other in the same order, and whether they make the same moves: a family that moved
twice stands on two pages in the same order, but under other dates and numbers.
"""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from statistics import fmean

import msgspec
import numpy as np
from rapidfuzz import fuzz, process

from extraction.pipeline.interpretation.entry import Entry
from records.domain.folding import fold_letters
from records.domain.people import Relation

KEYS = 48
NAME_LETTERS = 40
LEAST_LETTERS = 5
LEAST_LIKENESS = 55  # of two readings of one name, out of 100
LEAST_ROWS = 3
OF_SHORTER, OF_LONGER = 0.5, 0.35  # shares of each opening's rows that must match
SHORT_PAGE = 10  # rows; under this, names must be more alike

# How often a field agrees in two readings of one move, and in two moves of people with like names.
# These are round estimates of Fellegi and Sunter's m and u, and give evidence as log-odds.
AGREEMENT = {
    "number": (0.7, 0.03),
    "day": (0.7, 0.05),
    "month": (0.9, 0.15),
    "year": (0.95, 0.3),
    "direction": (0.9, 0.5),
    "place_id": (0.85, 0.6),  # people return from where they went
}
PARTY_EVIDENCE = 2.5  # of each further party whose names recur exactly
UNMATCHED_EVIDENCE = -0.3  # of each row of the shorter opening that has no counterpart
LEAST_EVIDENCE = 3.0


@dataclass(frozen=True, slots=True)
class Move:
    party: int  # the same for neighbours who moved together
    fields: tuple[int | str | None, ...]  # those of `AGREEMENT`


@dataclass(frozen=True, slots=True)
class Fingerprint:
    names: tuple[str, ...]
    keys: tuple[int, ...]  # two readings of an opening share some; other openings seldom do
    moves: tuple[Move, ...] = ()  # one for each name; 0.1.0 stored none
    completeness: int = 0  # how many years, directions and places its entries have

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def from_bytes(cls, document: bytes) -> "Fingerprint":
        return msgspec.msgpack.decode(document, type=cls)


def fingerprints_of(entries: Sequence[Entry]) -> dict[int, Fingerprint]:
    """Of each opening of a book that has entries, by its position."""
    by_opening = defaultdict(list)
    for entry in entries:
        by_opening[entry.opening].append(entry)
    return {position: fingerprint(own) for position, own in by_opening.items()}


def fingerprint(entries: Sequence[Entry]) -> Fingerprint:
    """Of the entries of one opening, in order."""
    names = [fold_letters(entry.name_text)[:NAME_LETTERS] for entry in entries]
    legible = [len(name) >= LEAST_LETTERS for name in names]
    # The lowest hashes are the same sample of the facts in every reading.
    keys = sorted({zlib.crc32(fact.encode()) for fact in _facts(entries)})[:KEYS]
    return Fingerprint(
        names=tuple(compress(names, legible)),
        keys=tuple(keys),
        moves=tuple(compress(_moves(entries), legible)),
        completeness=sum(bool(e.year) + bool(e.direction) + bool(e.place_id) for e in entries),
    )


def _moves(entries: Sequence[Entry]) -> Iterator[Move]:
    party, before = 0, None
    for entry in entries:
        journey = entry.month, entry.day, entry.place_id
        member = any(person.relation != Relation.HEAD for person in entry.people[:1])
        together = member or (journey == before and (entry.day or entry.place_id))
        party, before = party + (not together), journey
        yield Move(party, tuple(getattr(entry, name) or None for name in AGREEMENT))


def _facts(entries: Sequence[Entry]) -> Iterator[str]:
    """Each is short enough to survive a misreading often, and rare enough to point at one page."""
    initials = [
        fold_letters(entry.given_names[:1] + (entry.surname or entry.patronymic)[:1]) for entry in entries
    ]
    for entry, own in zip(entries, initials, strict=True):
        if entry.number and own:
            yield f"{entry.number} {own}"
        if entry.birth_day:
            yield f"{entry.birth_day}/{entry.birth_month} {(entry.birth_year or 0) % 100}"
    for (one, first), (other, second) in pairwise(zip(entries, initials, strict=True)):
        if first and second:
            yield f"{first} {second} {one.sex[:1]}{other.sex[:1]} {other.place_id}"


def same_opening(one: Fingerprint, other: Fingerprint) -> bool:
    shorter, longer = sorted((len(one.names), len(other.names)))
    needed = max(LEAST_ROWS, OF_SHORTER * shorter, OF_LONGER * longer)
    if shorter < needed:
        return False
    likeness = process.cdist(one.names, other.names, scorer=fuzz.ratio, dtype=np.uint8)
    rows, best = np.arange(len(one.names)), likeness.argmax(axis=1)
    least = LEAST_LIKENESS + 2 * max(SHORT_PAGE - shorter, 0)
    mutual = (likeness[rows, best] == likeness.max(axis=0)[best]) & (likeness[rows, best] >= least)
    if mutual.sum() < needed:
        return False
    matches = _longest_rise(list(zip(rows[mutual].tolist(), best[mutual].tolist(), strict=True)))
    if len(matches) < needed:
        return False
    if not (one.moves and other.moves):  # settled when the other book is interpreted again
        return True
    pairs = [(one.moves[row], other.moves[column]) for row, column in matches]
    evidence = (
        _evidence_of_fields(pairs)
        + _evidence_of_parties(pairs, [int(likeness[match]) for match in matches])
        + UNMATCHED_EVIDENCE * (shorter - len(matches))
    )
    return evidence >= LEAST_EVIDENCE


def _evidence_of_fields(pairs: Sequence[tuple[Move, Move]]) -> float:
    """A pair of values counts once, since dittos repeat a value, right or wrong, down the page."""
    evidence = 0.0
    for at, (same, by_chance) in enumerate(AGREEMENT.values()):
        for first, second in {(one.fields[at], other.fields[at]) for one, other in pairs}:
            if first and second:
                evidence += math.log(same / by_chance if first == second else (1 - same) / (1 - by_chance))
    return evidence


def _evidence_of_parties(pairs: Sequence[tuple[Move, Move]], likenesses: Sequence[int]) -> float:
    """One party's names recur whenever it moves again. Those of several, in order, seldom do."""

    def on_side(side: int) -> float:
        parties = defaultdict(list)
        for pair, likeness in zip(pairs, likenesses, strict=True):
            parties[pair[side].party].append((likeness - LEAST_LIKENESS) / (100 - LEAST_LIKENESS))
        return PARTY_EVIDENCE * sum(sorted(map(fmean, parties.values()))[:-1])

    return min(on_side(0), on_side(1))


def _longest_rise(matches: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most matches, given in the order of one opening's rows, that are in the other's order too."""
    chains: list[list[tuple[int, int]]] = []
    for match in matches:
        chains.append(
            [*max((chain for chain in chains if chain[-1][1] < match[1]), key=len, default=[]), match]
        )
    return max(chains, key=len)
