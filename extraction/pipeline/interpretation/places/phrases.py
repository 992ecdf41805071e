"""Takes a place cell apart: the name itself, and the words around it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from extraction.pipeline.interpretation.places.spellings import FROM, TO, operators_key
from extraction.pipeline.interpretation.words.lexicon import wording
from extraction.pipeline.interpretation.words.text import CACHED_TEXTS, words
from records.domain.folding import fold_letters

QUALIFIERS = wording("town", "rural", "congregation", "here")
MOST_WORDS = 6
UNEXPLAINED_WORD = 2.5  # the cost of leaving a word of the cell out
FULL_WORD = 4  # letters
_PREPOSITIONS = {"fran": FROM, "ifran": FROM, "fr": FROM, "till": TO}
_PROVINCES = {"o": "Oulun", "t": "Turun", "u": "Uudenmaan", "h": "Hämeen", "v": "Viipurin"}
# After a town's name. These tell the country even where the town is unknown.
_STATES = r"mass|mich|minn|wisc?|wash|oreg?|mont|wyo|colo|calif|ill|penn|conn|u\.? ?s\.? ?a"
_AMERICAN_STATE = re.compile(rf"\w{{3}}[ ,(]+({_STATES})[.)]*$", re.IGNORECASE)
_SHORTENED = re.compile(r"\W*\w{1,2}\W")
_PROVINCE = re.compile(r"[ ,(]+(o|t|u|h|[vw]|[vw]p|[vw]ib)[.: ]*l(?:ään\w*|än)?[.)]*$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Phrase:
    whole: str  # its `operators_key`
    names: tuple[tuple[str, float], ...]  # folded readings of the name with their costs; the whole first
    qualifier: str = ""  # town, rural or here
    province: str = ""  # how its region's name begins
    motion: int = 0
    shortened: bool = False  # it has the colon or the full stop of H:fors or J.kylä


@lru_cache(CACHED_TEXTS)
def parse_phrase(text: str) -> Phrase:
    province = _PROVINCE.search(text)
    core: list[str] = []
    qualifier, motion = "", 0
    before = text[: province.start()] if province else text
    for index, word in enumerate(map(fold_letters, words(before)[:MOST_WORDS])):
        kind = QUALIFIERS.near(word) if index else QUALIFIERS.exact.get(word)
        if index and word in ("k", "m"):
            kind = "town" if word == "k" else "rural"
        if kind is None:
            core.append(word)
        elif kind != "congregation":
            qualifier = kind
        motion = _PREPOSITIONS.get(word, motion)
    names = {fold_letters(text): 0.0, "".join(core): 0.0} if core else {}
    if len(core) > 1:
        for word in core:
            if len(word) >= FULL_WORD:
                others = sum(min(1.0, len(other) / FULL_WORD) for other in set(core) - {word})
                names.setdefault(word, UNEXPLAINED_WORD * others)
    if _AMERICAN_STATE.search(text):
        names["amerikka"] = 0.0
    return Phrase(
        operators_key(text),
        tuple((name, cost) for name, cost in names.items() if name),
        qualifier,
        _PROVINCES[fold_letters(province[1])[0]] if province else "",
        motion,
        bool(_SHORTENED.match(text)),
    )
