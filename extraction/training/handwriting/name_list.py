"""Real names, for made-up cells to draw on."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from io import StringIO
from itertools import accumulate
from random import Random

from extraction.pipeline.inputs.errors import InputError

COLUMNS = ("name", "N", "gender", "type")
DAMPING = 0.5  # of the counts, so that the reader meets rare names too
_ONE_NORDIC_WORD = re.compile(r"[A-ZÅÄÖ][a-zåäöé]+")


class Names:
    """Names of one kind, with how many people bear each."""

    def __init__(self, counts: Iterable[tuple[str, int]]) -> None:
        self.counts = dict(counts)
        self._names = list(self.counts)
        self._weights = list(accumulate(count**DAMPING for count in self.counts.values()))

    def draw(self, rng: Random) -> str:
        return rng.choices(self._names, cum_weights=self._weights)[0]


@dataclass(frozen=True, slots=True)
class NameList:
    surnames: Names
    men: Names
    women: Names


def name_list(table: str) -> NameList:
    """From a CSV in the Population Register Centre's columns: type `L` is a surname, `F` a given name."""
    rows = csv.DictReader(StringIO(table), restval="")
    if missing := set(COLUMNS) - set(rows.fieldnames or ()):
        raise InputError(f"it has no column {' or '.join(sorted(missing))}")
    kinds: dict[str, list[tuple[str, int]]] = {"L": [], "FM": [], "FF": []}
    for row in rows:
        kind = "L" if row["type"] == "L" else row["type"] + row["gender"]
        if kind in kinds and _ONE_NORDIC_WORD.fullmatch(row["name"]) and row["N"].isdecimal():
            kinds[kind].append((row["name"], max(int(row["N"]), 1)))
    if not all(kinds.values()):
        raise InputError("it must hold surnames, men's names and women's names")
    return NameList(*map(Names, kinds.values()))
