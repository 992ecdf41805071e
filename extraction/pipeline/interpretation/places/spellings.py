"""Every way in which a clerk might write each name of the gazetteer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from extraction.pipeline.interpretation.decoding.speller import LONGEST, Speller
from records.domain.folding import fold_letters
from records.domain.gazetteer import LOCALITY, OPERATOR, Gazetteer, Place

# Minus the log of how often a spelling is used, beside the plain name.
INFLECTED, OLD_STYLE, CONTRACTED, QUALIFIED = 2.0, 1.5, 3.5, 2.0
PART_OF_PLACE = 2.5

# The end of a name; its stem before -n, -sta and -lla; and its illative.
_STEMS = [
    (re.compile(pattern + "$"), weak, illative)
    for pattern, weak, illative in (
        ("vesi", "vede", "veteen"),
        ("lahti", "lahde", "lahteen"),
        ("joki", "joe", "jokeen"),
        ("mäki", "mäe", "mäkeen"),
        ("(järv|niem|salm|saar|kosk|lumm|numm|kiv|suom|hanh)i", r"\1e", r"\1een"),
        ("lampi", "lammi", "lampiin"),
        ("pudas", "putaa", "putaaseen"),
        ("kangas", "kankaa", "kankaaseen"),
        ("taipale", "taipalee", "taipaleeseen"),
        ("(ais|ois|äis|öis)?nen", r"\1s§", r"\1siin"),
        ("(ee|aa|ää|oo|uu|yy)", r"\1", r"\1seen"),
        ("e", "ee", "eeseen"),
        ("([aeouyä])s", r"\1kse", r"\1kseen"),
        ("rku", "ru", "rkuun"),
        ("nk([aiouä])", r"ng\1", r"nk\1\1n"),
        ("([nlr])t([aouäö])", r"\1\1\2", r"\1t\2\2n"),
        ("(kk|tt|pp)([aiouäö])", r"\1#\2", r"\1\2\2n"),
        ("([aeiouyäöh])t([aouäö])", r"\1d\2", r"\1t\2\2n"),
        ("([aeiouyäö])", r"\1", r"\1\1n"),
        ("([^aeiouyäö])", r"\1i", r"\1iin"),
    )
]
# Names that decline in both parts, or in the plural: stems, and illatives or allatives.
_IRREGULAR = {
    "Uusikaupunki": ("Uudenkaupungi Uudestakaupungi", "Uuteenkaupunkiin"),
    "Uusikirkko": ("Uudenkirko Uudeltakirko Uudellekirko", "Uuteenkirkkoon"),
    "Uusikaarlepyy": ("Uudenkaarlepyy Uudestakaarlepyy", "Uuteenkaarlepyyhyn"),
    "Isokyrö": ("Isonkyrö Isostakyrö", "Isoonkyröön"),
    "Vähäkyrö": ("Vähänkyrö Vähästäkyrö", "Vähäänkyröön"),
    "Isojoki": ("Isonjoe Isoltajoe Isollejoe", "Isoonjokeen"),
    "Virrat": ("Virtai Virroi", "Virtoihin"),
    "Leppävirta": ("Leppävirra Leppävirroi", "Leppävirtaan"),
    "Maaninka": ("Maaninga Maaninja", "Maaninkaan"),
    "Juuka": ("Juua Juuva", "Juukaan"),
    "Ii": ("Ii", "Iihin"),
}
_SWEDISH_ENDINGS = {
    "lahti": "laks lax",
    "lax": "laks",
    "inen": "is",
    "nka": "nga",
    "nki": "nge",
    "mes": "mis",
}
_LAST_PART = re.compile(
    r".{2,}?(fors|borg|stad|hamn|hus|strand|holm|burg|karleby|linna|ranta|kaupunki|kirkko|kyrö|kylä|järvi|joki"
    r"|lampi|lahti|salmi|niemi|mäki|vesi|saari|koski|virta|harju|vaara|nummi|taipale|pää)$"
)
_QUALIFIER = re.compile(r" (?:mlk|msrk|lk|lf|pitäjä|landsförsamling|\(kappeli\)|Tl\.?|Ol)$")
FROM, TO = 1, -1


@dataclass(frozen=True, slots=True)
class Spellings:
    """Parallel arrays, with a row for each spelling of each place."""

    ids: list[str]  # of the places, which `place` indexes
    speller: Speller
    place: np.ndarray
    cost: np.ndarray
    motion: np.ndarray  # FROM or TO, where the case ending says
    bare: np.ndarray  # a town and its rural parish share it
    rows: dict[str, list[int]]  # of each folded spelling
    of_operator: dict[str, int]  # `operators_key` of a name: place
    group: np.ndarray  # of each place: itself, or its town, since the two are one until a link is settled
    twin: dict[int, int]  # a town's rural parish, and a rural parish's town


@lru_cache(4)
def spellings_of(gazetteer: Gazetteer) -> Spellings:
    ids = [place.id for place in gazetteer]
    position = {place_id: index for index, place_id in enumerate(ids)}
    twin: dict[int, int] = {}
    for place in gazetteer:
        if place.rural_parish_of in position:
            rural, town = position[place.id], position[place.rural_parish_of]
            twin |= {rural: town, town: rural}
    found: dict[tuple[str, int], tuple[float, int]] = {}
    for name in gazetteer.names:
        place = gazetteer[name.place_id]
        is_part = name.source == LOCALITY
        written = (
            _of_part(name.name, place) if is_part else _written(name.name, place, position[place.id] in twin)
        )
        for spelling, cost, motion in written:
            key = fold_letters(spelling)[:LONGEST], position[place.id]
            if key[0] and (key not in found or cost < found[key][0]):
                found[key] = cost, motion
    rows: dict[str, list[int]] = {}
    for row, (spelling, _) in enumerate(found):
        rows.setdefault(spelling, []).append(row)
    taught = (name for name in gazetteer.names if name.source == OPERATOR)
    return Spellings(
        ids=ids,
        speller=Speller([spelling for spelling, _ in found]),
        place=np.array([index for _, index in found]),
        cost=np.array([cost for cost, _ in found.values()], np.float32),
        motion=np.array([motion for _, motion in found.values()]),
        bare=np.array([(spelling, twin.get(index, -1)) in found for spelling, index in found]),
        rows=rows,
        of_operator={operators_key(name.name): position[name.place_id] for name in taught},
        group=np.array(
            [position.get(place.rural_parish_of or place.id, index) for index, place in enumerate(gazetteer)]
        ),
        twin=twin,
    )


def operators_key(text: str) -> str:
    """The text folded; or in lower case where it has no Latin letter."""
    return fold_letters(text) or text.lower()


def ways_to_write(gazetteer: Gazetteer, place_id: str) -> list[str]:
    """A place's names in all their forms, unfolded."""
    names = (name.name for name in gazetteer.names if name.place_id == place_id)
    return [spelling for name in names for spelling, *_ in _written(name, gazetteer[place_id], False)]


def _of_part(name: str, place: Place) -> Iterator[tuple[str, float, int]]:
    """The spellings of a locality, which was too little known to be shortened."""
    for spelling, cost, motion in _written(name, place, has_twin=False):
        if cost < CONTRACTED:
            yield spelling, cost + PART_OF_PLACE, motion


def _written(name: str, place: Place, has_twin: bool) -> Iterator[tuple[str, float, int]]:
    yield name, 0.0, 0
    if name.endswith((" mlk", " msrk")):
        yield name.rpartition(" ")[0] + "maaseurakunta", QUALIFIED, 0
    if _QUALIFIER.search(name):
        return
    if name.startswith("S:t "):
        yield name.replace("S:t", "Sankt"), OLD_STYLE, 0
        yield name.removeprefix("S:t "), CONTRACTED, 0
    if name.startswith("P") and name == place.name_sv:  # Bernå, Birkala
        yield from ((f"B{rest}", OLD_STYLE, 0) for rest in (name[1:], name[1:].replace("å", "o")))
    for ending, swedish in _SWEDISH_ENDINGS.items():
        if name.endswith(ending):
            yield from ((name.removesuffix(ending) + end, OLD_STYLE, 0) for end in swedish.split())
    if " " in name or ":" in name:
        return
    if last := _LAST_PART.match(name):
        yield name[0] + last[1], CONTRACTED, 0
    rural = bool(place.rural_parish_of)
    if name == place.name_sv != place.name_fi or name.endswith(("borg", "stad", "fors", "hus", "lax")):
        if has_twin:
            yield name + ("landsförsamling" if rural else "stad"), QUALIFIED, 0
        return
    stems, illative = declined(name)
    yield illative, INFLECTED, TO
    for stem in stems:
        inner = stem.replace("§", "i")
        yield stem.replace("§", "te") + "n", INFLECTED, 0
        for ending, motion in (("sta", FROM), ("lta", FROM), ("lle", TO), ("ssa", 0), ("lla", 0)):
            yield inner + ending, INFLECTED + (0 if motion else 1), motion
        if has_twin:
            yield inner + ("nmaaseurakunta" if rural else "nkaupunki"), QUALIFIED, 0


def declined(name: str) -> tuple[list[str], str]:
    if name in _IRREGULAR:
        stems, illative = _IRREGULAR[name]
        return stems.split(), illative
    for ending, weak, illative in _STEMS:
        if ending.search(name.lower()):
            stem = re.sub(".#", "", ending.sub(weak, name.lower(), count=1))
            return [stem], ending.sub(illative, name.lower(), count=1)
    return [], name
