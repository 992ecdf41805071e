"""Finds the certificates that were taken out and brought back unused: nobody moved."""

import re
from collections.abc import Mapping

from extraction.pipeline.interpretation.entries.drafts import Draft, Findings
from extraction.pipeline.interpretation.people.households import Member
from extraction.pipeline.interpretation.places.matching import Written
from extraction.pipeline.interpretation.words.lexicon import WORDS
from extraction.pipeline.interpretation.words.phrases import Phrases
from records.domain.folding import fold_letters
from records.domain.roles import Role

UNUSED = Phrases(WORDS["certificates"])
LEAST_STRENGTH = 6.0
# Only text with one of these is searched, since searching every entry would cost more than all the rest.
_HINT = re.compile(r"[åäa]te|begag|takai|uttag|äyttäm|otetun|palaut|peruut|ei muu", re.IGNORECASE)
_SHORTENED = re.compile(r"\b[åä]te\w{0,4}\W{1,3}(?:[a-z]{1,3}\W{1,3})?b(?:et|\W)", re.IGNORECASE)
_SEARCHED = {Role.NAME, Role.NOTES, Role.OTHER, Role.TITLE, Role.VILLAGE}
_SEARCHED |= {Role.CERTIFICATE_DATE, Role.COMMUNION_PAGE}


def find_unused(other_ends: Mapping[Draft, Written], members: Findings[Member]) -> set[Draft]:
    """The entries whose writing says so, with the rest of their households."""
    unused: set[Draft] = set()
    for draft, (place, _) in other_ends.items():
        text = " ".join([*(text for role, text in draft.texts.items() if role in _SEARCHED), place])
        if members[draft].value.head in unused or (_HINT.search(text) and _says_unused(text)):
            unused.add(draft)
    return unused


def _says_unused(text: str) -> bool:
    return bool(_SHORTENED.search(text)) or UNUSED.find(fold_letters(text)).get("unused", 0) >= LEAST_STRENGTH
