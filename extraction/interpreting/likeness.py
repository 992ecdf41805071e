"""Tells an opening that was filmed twice, even where its two readings differ in every name.

Keys find the few openings worth comparing. The comparison then asks whether the same people
follow each other in the same order, which no two real pages of a parish do.
"""

import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import msgspec
import numpy as np
from rapidfuzz import fuzz, process

from extraction.interpreting.entry import Entry
from extraction.interpreting.text import fold

KEYS = 48
NAME_LETTERS = 40
LEAST_LETTERS = 5
LEAST_LIKENESS = 55  # of two readings of one name, out of 100
LEAST_ROWS = 3  # fewer people can recur by chance: a family that moved twice
OF_SHORTER, OF_LONGER = 0.5, 0.35  # shares of each opening's rows that must match
SHORT_PAGE = 10  # rows; under this, the years must not disagree either


@dataclass(frozen=True, slots=True)
class Fingerprint:
    names: tuple[str, ...]
    years: tuple[int, ...]
    keys: tuple[int, ...]  # two readings of an opening share some; other openings seldom do

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def from_bytes(cls, document: bytes) -> "Fingerprint":
        return msgspec.msgpack.decode(document, type=cls)


def fingerprint(entries: Sequence[Entry]) -> Fingerprint:
    """Of the entries of one opening, in order."""
    names = (fold(entry.name_text)[:NAME_LETTERS] for entry in entries)
    # The lowest hashes are the same sample of the facts in every reading.
    keys = sorted({zlib.crc32(fact.encode()) for fact in _facts(entries)})[:KEYS]
    return Fingerprint(
        names=tuple(name for name in names if len(name) >= LEAST_LETTERS),
        years=tuple(sorted({entry.year for entry in entries if entry.year})),
        keys=tuple(keys),
    )


def _facts(entries: Sequence[Entry]) -> Iterator[str]:
    """Each is short enough to survive a misreading often, and rare enough to point at one page."""
    initials = [fold(entry.given_names[:1] + (entry.surname or entry.patronymic)[:1]) for entry in entries]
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
    if shorter < SHORT_PAGE and one.years and other.years and not set(one.years) & set(other.years):
        return False
    likeness = process.cdist(one.names, other.names, scorer=fuzz.ratio, dtype=np.uint8)
    rows, best = np.arange(len(one.names)), likeness.argmax(axis=1)
    least = LEAST_LIKENESS + 2 * max(SHORT_PAGE - shorter, 0)
    mutual = (likeness[rows, best] == likeness.max(axis=0)[best]) & (likeness[rows, best] >= least)
    return _longest_rise(best[mutual].tolist()) >= needed


def _longest_rise(positions: list[int]) -> int:
    ends: list[int] = []
    for position in positions:
        at = bisect_left(ends, position)
        ends[at : at + 1] = [position]
    return len(ends)
