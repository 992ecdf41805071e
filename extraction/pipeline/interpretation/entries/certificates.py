"""Certificates that were taken out and brought back unused: nobody moved."""

import re

from extraction.pipeline.interpretation.entries.drafts import Draft
from extraction.pipeline.interpretation.words.lexicon import WORDS
from extraction.pipeline.interpretation.words.phrases import Phrases
from extraction.pipeline.interpretation.words.text import fold
from records.domain.roles import Role

UNUSED = Phrases(WORDS["certificates"])
LEAST_STRENGTH = 6.0
# Only text with one of these is searched, since searching every entry would cost more than all the rest.
_HINT = re.compile(r"[åäa]te|begag|takai|uttag|äyttäm|otetun|palaut|peruut|ei muu", re.IGNORECASE)
_SHORTENED = re.compile(r"\b[åä]te\w{0,4}\W{1,3}(?:[a-z]{1,3}\W{1,3})?b(?:et|\W)", re.IGNORECASE)
_SEARCHED = (
    Role.NAME,
    Role.NOTES,
    Role.OTHER,
    Role.CERTIFICATE_DATE,
    Role.TITLE,
    Role.VILLAGE,
    Role.COMMUNION_PAGE,
)


def is_unused(draft: Draft) -> bool:
    if draft.head and draft.head.unused_certificate:
        return True
    text = " ".join(
        [*(text for role, text in draft.texts.items() if role in _SEARCHED), draft.text(draft.place_role)]
    )
    if not _HINT.search(text):
        return False
    return bool(_SHORTENED.search(text)) or UNUSED.find(fold(text)).get("unused", 0) >= LEAST_STRENGTH
