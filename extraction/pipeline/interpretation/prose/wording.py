"""The words of a sentence that tell which way its move goes. The lists are model-written."""

import re
from collections.abc import Iterable

from extraction.pipeline.interpretation.words.lexicon import Vocabulary
from extraction.pipeline.interpretation.words.text import words
from records.domain.directions import Direction
from records.domain.folding import fold_letters

IN, OUT = Direction.IN, Direction.OUT
_VERBS = {
    IN: """inflyttade inflyttad inflyttat inflyttar inflyttande ankom ankommo ankommen ankomne ankommit
    inkom inkommo inkommen inkommit kom kommo kommen kommit hit hitkom hitkommen hitflyttade inskrefs
    inskrifven inlemnade anlände tuli tullut tulivat tulleet tulee saapui saapunut saapuivat tänne sisään
    sisäänmuutti sisäänkirjoitettiin toi tähän""",
    OUT: """utflyttade utflyttad utflyttat utflyttar afflyttade afflyttad afflyttat afflyttar avflyttade
    bortflyttade bortflyttad afgick afgingo afgått afgången avgick afreste reste härifrån hädan uttog
    uttagit erhöll gafs gifven lähti lähtenyt lähtivät lähtee meni mennyt menivät pois ulos täältä
    poismuutti ulosmuutti otti sai annettiin tästä""",
}
VERBS = Vocabulary((word, direction) for direction, listed in _VERBS.items() for word in listed.split())
PREPOSITIONS = {fold_letters(word): IN for word in ("från", "ifrån", "fr", "ifr", "frå", "ifrå")}
PREPOSITIONS |= {fold_letters(word): OUT for word in ("till", "t")}
_ENDINGS = {IN: re.compile(r"[sl]t[aä]$"), OUT: re.compile(r"(?:([aeiouyäö])h?\1n|lle|siin)$")}
_SAME_DAY = re.compile(r"sam|eod|dit|s\W+d\b", re.IGNORECASE)


def by_verbs(texts: Iterable[str]) -> Direction | None:
    """`flyttade` is within two letters of either direction's verb, so only a nearer spelling counts."""
    named = {VERBS.near(fold_letters(text)) for text in texts} - {None}
    return named.pop() if len(named) == 1 else None


def by_route(text: str) -> Direction | None:
    """By the preposition of `ifrån Kimito`, or the ending of `Kuopion seurakuntaan`."""
    if not (found := words(text)):
        return None
    ending = (direction for direction, pattern in _ENDINGS.items() if pattern.search(found[-1]))
    return PREPOSITIONS.get(fold_letters(found[0])) or next(ending, None)


def is_same_day(text: str) -> bool:
    return bool(_SAME_DAY.match(text))
