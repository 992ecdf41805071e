"""Gives a title its HISCO code, its HISCLASS and its standing.

>>> code_title("Rengintytär")
Occupation(hisco='62110', hisclass=12, occupation_status='', hisco_relation='child', standing='farmhand')
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from records.domain.folding import CACHED_WORDS
from records.domain.occupations.standings import standing_of
from records.domain.occupations.vocabulary import Meaning, fold, load
from records.domain.occupations.words import meanings
from records.domain.tables import column

MOST_WORDS = 8
LONGEST_INITIALS = 3  # `B d` is a farmer's daughter, though `Bd` is a farmer
QUALIFIERS = ("former", "apprentice", "journeyman", "master")  # statuses that go with an occupation
WEAK = ("unmarried", "widower", "honorific")  # statuses that say less than any occupation
# HISCLASS puts an apprentice one level of skill below the trade, and a master among the foremen.
CLASS_OF_STATUS = {"apprentice": {4: 5, 7: 9, 9: 11}, "master": {7: 6, 9: 6}}
OF_A_MAN = {"dr": "drg"}  # of anybody else it is dotter
WOMENS_TITLES = ("piika", "palvelijatar", "karjakko")  # so "Piika, leski" is no maid's widow


@dataclass(frozen=True)
class Occupation:
    """What a title is coded as. These are columns of a record."""

    hisco: str = column("The title's HISCO code: five digits, of which the first may be 0.", "")
    hisclass: int | None = column("Its class in HISCLASS, from 1 (the highest) to 12.")
    occupation_status: str = column("What else the title says, such as lodger, former or apprentice.", "")
    hisco_relation: str = column("wife, widow, child or kin, where the code or status is a relative's.", "")
    standing: str = column("The title's group, such as maid or farmer.", "")


@lru_cache(CACHED_WORDS)
def code_title(title: str, sex: str = "") -> Occupation:
    """The last occupation counts, so `Inh son drg` is a farmhand, and `Drg hu` a farmhand's wife."""
    head, qualifier, weak, relation = Meaning(), "", "", ""
    words = [fold(word) for word in re.findall(r"[^\W\d_]+", title)[:MOST_WORDS]]
    for meaning in _meanings([OF_A_MAN.get(word, word) for word in words] if sex == "male" else words):
        if meaning.relation:
            relation = "kin" if relation == "kin" else meaning.relation  # a brother's daughter
        elif meaning.status in QUALIFIERS:
            qualifier, head = meaning.status, meaning if meaning.hisco else head
            relation = "" if qualifier != "former" else relation
        elif meaning.status in WEAK:
            weak = meaning.status
        else:
            head, relation = meaning, ""
    status = head.status or qualifier
    if not (head.hisco or status):
        status, relation = weak or relation, ""
    elif head.title in WOMENS_TITLES and relation == "widow":
        relation = ""
    hisclass = CLASS_OF_STATUS.get(status, {}).get(head.hisclass or 0, head.hisclass)
    return Occupation(head.hisco, hisclass, status, relation, standing_of(head, status) if title else "")


def _meanings(words: list[str]) -> Iterator[Meaning]:
    """Clerks split words, as in `Kyl. lopp.` and `f. d.`, so two that make a known one are taken together."""
    known = load().words
    while words:
        word, *words = words
        joined = fold(word + words[0]) if words else ""
        if joined in known and joined != words[0] and (len(words[0]) > LONGEST_INITIALS or word not in known):
            word, words = joined, words[1:]
        yield from meanings(word)
