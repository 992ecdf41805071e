"""Groups of words that mean the same name: Juho and Johan, Antinpoika and Andersson, renki and dräng."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from records.domain.folding import CACHED_WORDS, fold_spelling
from records.search.spelling import slips_allowed

# What follows the father's name in the genitive: (Finnish, Swedish), written out and then shortened.
ENDINGS = {
    "son": (("poika", "p", "pka"), ("son", "sn", "s")),
    "daughter": (("tytär", "t", "tr", "tyt"), ("dotter", "dr", "dtr", "d", "dott", "dot")),
}
SEPARATE_ENDINGS = ("poika", "tytar", "p", "t", "son", "doter", "dr")  # folded
# What ends the name of a village, a farm or a family, in Finnish and as Swedish clerks wrote it. Folded.
PLACE_ENDINGS = (
    ("lahti", "laks", "laksi", "laht"),
    ("jarvi", "jervi", "jarf", "jarv"),
    ("maki", "mak", "meki"),
    ("niemi", "nemi", "niem"),
    ("kyla", "by"),
    ("koski", "kosk", "fors"),
    ("joki", "jok"),
)
TITLE = "title/"
SHORTEST_MISREAD_FORM = 3
NO_GROUPS = frozenset[str]()


@dataclass(frozen=True)
class _Table:
    groups: dict[str, frozenset[str]]  # by folded form
    forms: dict[str, list[str]]  # by group: those that are written out
    # The forms that a word of this length may be a misreading of, and the set of letters of each
    by_length: dict[int, tuple[np.ndarray, np.ndarray]]


def groups_of(folded: str) -> frozenset[str]:
    """The name groups of a word; none if it is not listed, as most surnames are not."""
    return _table().groups.get(folded, NO_GROUPS)


@lru_cache(CACHED_WORDS)
def groups_near(folded: str, most_slips: int | None = None) -> frozenset[str]:
    """The groups of the nearest listed forms, for a word that may be a misreading of one."""
    table = _table()
    if len(folded) not in table.by_length:
        return NO_GROUPS
    forms, letters = table.by_length[len(folded)]
    most = min(slips_allowed(folded), most_slips or len(folded))
    # A slip takes one letter away and brings one, at most. That rules out nearly all forms, and quickly.
    near = forms[np.bitwise_count(letters ^ _letters(folded)) <= 2 * most].tolist()
    found = process.extract(folded, near, scorer=OSA.distance, score_cutoff=most, limit=None) if near else []
    nearest = (table.groups[form] for form, slips, _ in found if slips == found[0][1])
    return NO_GROUPS.union(*nearest) or NO_GROUPS


def _letters(folded: str) -> int:
    """The word's set of letters, as bits."""
    bits = 0
    for code in folded.encode("ascii", "replace"):
        bits |= 1 << (code & 31)
    return bits


def surname_forms(folded: str) -> set[str]:
    """The forms of a surname: Tikkanen is also written Tikkain, and of a woman Tikatar."""
    for ending in ("nen", "tar", "in"):
        stem = folded.removesuffix(ending)
        if stem != folded and len(stem) >= 4:
            stems = {stem, stem + "i"} if ending == "in" else {stem}
            return {fold_spelling(stem + other) for stem in stems for other in ("nen", "tar", "in")}
    return {folded}


@lru_cache(maxsize=1000)
def word_forms(folded: str) -> frozenset[str]:
    """The forms of a word that is not listed: those of a surname, and Tuovilanlax for Tuovilanlahti."""
    of_place = (
        stem + other
        for endings in PLACE_ENDINGS
        for ending in endings
        if (stem := folded.removesuffix(ending)) != folded and len(stem) >= 3
        for other in endings
    )
    return frozenset({folded, *surname_forms(folded), *map(fold_spelling, of_place)})


@lru_cache(maxsize=1000)
def forms_of(folded: str) -> list[str]:
    """Every way to write a word out, itself first."""
    listed = {form for group in groups_of(folded) for form in _table().forms.get(group, ())}
    return [folded, *sorted(listed or word_forms(folded))]


def joined_patronymic(father: str, ending: str) -> str | None:
    """Antinpoika for the two written words "Antin poika"; None if they are not a patronymic."""
    # "Johan son" may as well be a son called Johan, so only a genitive is joined.
    if father[-1] not in "ns" or fold_spelling(ending) not in SEPARATE_ENDINGS:
        return None
    groups = groups_of(fold_spelling(father + ending))
    return father + ending if any(group.endswith(tuple(ENDINGS)) for group in groups) else None


def listed_names() -> dict[str, list[list[str]]]:
    """The forms of each name, for `men`, `women` and `titles`."""
    lists = tomllib.loads((resources.files(__package__) / "name_forms.toml").read_text(encoding="utf-8"))
    return {kind: [name.split() for name in names] for kind, names in lists.items()}


@cache
def _table() -> _Table:
    lists = listed_names()
    groups: dict[str, set[str]] = defaultdict(set)
    for kind, names in lists.items():
        for forms in names:
            for form in forms:
                groups[fold_spelling(form)].add((TITLE if kind == "titles" else "") + forms[0])
    written_out = set(groups)
    plain_names = frozenset(groups)
    for forms in lists["men"]:
        for patronymic, child, in_full in _patronymics(forms):
            if patronymic not in plain_names:
                groups[patronymic].add(f"{forms[0]}/{child}")
                if in_full:
                    written_out.add(patronymic)
    by_length, by_group = defaultdict(list), defaultdict(list)
    for form in sorted(written_out):
        for group in groups[form]:
            by_group[group].append(form)
        if len(form) >= SHORTEST_MISREAD_FORM:
            for length in range(len(form) - slips_allowed(form), len(form) + slips_allowed(form) + 1):
                by_length[length].append(form)
    arrays = {
        length: (np.array(forms, object), np.array(list(map(_letters, forms)), np.uint32))
        for length, forms in by_length.items()
    }
    return _Table({form: frozenset(names) for form, names in groups.items()}, dict(by_group), arrays)


def _patronymics(forms: list[str]) -> Iterator[tuple[str, str, bool]]:
    """Yields a name's patronymics. Folding drops doubled letters, so Antti gives Antin."""
    for form in forms:
        ends_in_vowel = form[-1] in "aeiouyäö"
        genitives = [form + "n"] if ends_in_vowel else [form + "in"]
        if form.endswith("as"):
            genitives += [form[:-1] + "n", form[:-1] + "ksen"]
        for child, (finnish, swedish) in ENDINGS.items():
            for genitive in genitives:
                for ending in finnish:
                    yield fold_spelling(genitive + ending), child, ending == finnish[0]
            if not ends_in_vowel or form == "otto":
                for ending in swedish:
                    yield fold_spelling(f"{form}s{ending}"), child, ending == swedish[0]
                    if ending != "s":
                        yield fold_spelling(form + ending), child, False
