"""Resolves dittos down a series of entries, across its pages."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from extraction.pipeline.interpretation.columns.families import PLACES
from extraction.pipeline.interpretation.entries.drafts import Draft, Findings, Found, Run, Series, drafts_of
from extraction.pipeline.interpretation.people.names import parse_name
from extraction.pipeline.interpretation.places.matching import Written
from extraction.pipeline.interpretation.sharing import SharedMappings
from extraction.pipeline.interpretation.words.text import UNREAD
from records.domain.cells import DITTO
from records.domain.folding import fold_letters
from records.domain.reasons import Reason
from records.domain.roles import Role

# Each role whose dittos repeat text, with the field that it fills.
REPEATED = {
    **dict.fromkeys(PLACES, "place_text"),
    Role.BIRTH_PLACE: "birth_place_text",
    Role.VILLAGE: "village",
    Role.HOUSE_NUMBER: "house_number",
    Role.MARITAL_STATUS: "marital_status",
    Role.TITLE: "",
    Role.COMMUNION_PAGE: "communion_page",
    Role.CERTIFICATE_DATE: "certificate_day",
}
LONGEST_ENDING, LONGEST_MARK = 6, 3  # characters
_WORDED = (*PLACES, Role.BIRTH_PLACE)
NOTHING: Written = ("", ())


class Meant(NamedTuple):
    """What an entry's cells stand for."""

    texts: Mapping[Role, str]  # as written, but with DITTO for a misread one
    cells: Mapping[Role, Written]  # of the repeated roles, with dittos resolved

    def text(self, role: Role) -> str:
        return self.cells.get(role, NOTHING)[0]


def unbroken_runs(book: Sequence[Series]) -> list[Run]:
    """Cuts each series where an opening is missing or rows were not transcribed."""
    runs: list[list[Draft]] = []
    for drafts in map(drafts_of, book):
        for above, draft in zip([None, *drafts], drafts, strict=False):
            if above is None or draft.after_gap or not draft.sheet.follows(above.sheet):
                runs.append([])
            runs[-1].append(draft)
    return list(runs)


def resolve_dittos(runs: Sequence[Run], name_texts: Findings[str]) -> Findings[Meant]:
    found, share = {}, SharedMappings[str, Reason]()
    for run in runs:
        above: dict[Role, Written] = {}
        for draft in run:
            texts, cells, inferred = draft.texts, {}, {}
            for role, text in draft.texts.items():
                if role not in REPEATED:
                    continue
                if text == DITTO or _is_misread_ditto(draft, role, name_texts[draft].value):
                    texts = texts if text == DITTO else {**texts, role: DITTO}
                    if role in above:
                        cells[role], inferred[REPEATED[role]] = above[role], Reason.DITTO
                elif text == UNREAD:
                    above.pop(role, None)
                else:
                    above[role] = cells[role] = draft.written(role)
            inferred.pop("", None)
            found[draft] = Found(Meant(texts, cells), share(inferred))
    return found


def _is_misread_ditto(draft: Draft, role: Role, name_text: str) -> bool:
    """Whether a place is two strokes read as `11` or `u`, or the end of the one above on the wife's row."""
    text = draft.texts[role]
    if role not in _WORDED or role in draft.typed or len(text) > LONGEST_ENDING:
        return False
    if len(text) <= LONGEST_MARK or DITTO in text:
        return UNREAD not in text and len(fold_letters(text)) <= 2 and not text.startswith("Ii")
    return text.islower() and not draft.number and parse_name(name_text).relation is not None
