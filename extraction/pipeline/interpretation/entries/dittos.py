"""Resolves dittos down a series of entries, across its pages, and ties households together."""

from collections.abc import Iterator, Sequence

from extraction.pipeline.interpretation.entries.drafts import NOTHING, Draft
from extraction.pipeline.interpretation.entries.row_features import DATES, PLACES, SILENT
from extraction.pipeline.interpretation.people.names import Name, parse_name
from extraction.pipeline.interpretation.places.matching import Written
from extraction.pipeline.interpretation.words.lexicon import CHILDREN, Kind, classify
from extraction.pipeline.interpretation.words.text import UNREAD, fold, words
from records.domain.cells import DITTO
from records.domain.reasons import Reason
from records.domain.roles import Role

# Each role whose dittos repeat text, with the field that it fills.
REPEATED = {
    **dict.fromkeys(PLACES, "place_text"),
    Role.BIRTH_PLACE: "birth_place_text",
    Role.VILLAGE: "village",
    Role.MARITAL_STATUS: "marital_status",
    Role.TITLE: "",
    Role.COMMUNION_PAGE: "communion_page",
    Role.CERTIFICATE_DATE: "",
}
_WORDED = (*PLACES, Role.BIRTH_PLACE)


def runs(series: Sequence[Draft]) -> Iterator[list[Draft]]:
    """Stretches of a series with nothing missing between one entry and the next."""
    run: list[Draft] = []
    for draft in series:
        if run and (
            draft.after_gap or (draft.sheet is not run[-1].sheet and not draft.sheet.follows(run[-1].sheet))
        ):
            yield run
            run = []
        run.append(draft)
    if run:
        yield run


def resolve_dittos(run: Sequence[Draft]) -> None:
    above: dict[Role, Written] = {}
    for draft in run:
        for role, text in draft.texts.items():
            if role not in REPEATED:
                continue
            if text == DITTO or (role in _WORDED and role not in draft.typed and _is_like_ditto(text, draft)):
                draft.texts[role] = DITTO
                if meant := above.get(role):
                    draft.meant[role] = meant
                    if REPEATED[role]:
                        draft.inferred[REPEATED[role]] = Reason.DITTO
            elif text == UNREAD:
                above.pop(role, None)
            else:
                above[role] = draft.meant[role] = draft.written(role)


def _is_like_ditto(text: str, draft: Draft) -> bool:
    """Two strokes read as `11`, `u` or `4`; or the end of the place above, run over to the wife's row."""
    if len(text) <= 3 or (len(text) <= 6 and DITTO in text):
        return UNREAD not in text and len(fold(text)) <= 2 and not text.startswith("Ii")
    return (
        len(text) <= 6 and text.islower() and not draft.number and parse_name(draft.name_text).relation != ""
    )


def resolve_names(run: Sequence[Draft]) -> None:
    """Parses the names, and fills in what a ditto or the household stands for."""
    above: Draft | None = None
    for draft in run:
        name = parse_name(draft.name_text)
        if draft.sheet.surname_first not in (None, name.surname_first):
            name = parse_name(draft.name_text, draft.sheet.surname_first)
        if above is not None:
            name = _repeated(draft, name, above.name) if name.given else name
            if _is_member(draft, name, above):
                draft.head = above.head or above
                name = _of_household(draft, name, draft.head)
        draft.name = name
        above = draft


def _repeated(draft: Draft, name: Name, above: Name) -> Name:
    """A ditto stands for whatever is written over it: the title, or the surname where that comes first."""
    leads_with_surname = name.dittos_before and above.surname_first and not name.surname
    if (name.ditto_after or leads_with_surname) and above.surname:
        name = name._replace(surname=above.surname, surname_first=above.surname_first)
        draft.inferred["surname"] = Reason.DITTO
    if name.dittos_before and above.title and above.relation != "wife" and not leads_with_surname:
        repeated = above.title.split()[: name.dittos_before] if name.title else [above.title]
        # `" Anna` under `Poika Juho` is the next child, but no son.
        if not (
            name.sex
            and any(classify(word).sex not in ("", name.sex) for word in words(" ".join(repeated))[-1:])
        ):
            name = name._replace(title=" ".join([*repeated, name.title]).strip())
            draft.inferred["title"] = Reason.DITTO
        name = name._replace(relation=name.relation or above.relation)
    return name


def _is_member(draft: Draft, name: Name, above: Draft) -> bool:
    texts = draft.texts
    for role in PLACES:
        if texts.get(role, "") not in SILENT and fold(texts[role]) != fold(above.text(role)):
            return False
    if any(texts.get(role, "") not in SILENT and texts[role] != above.texts.get(role) for role in DATES):
        return False
    said = words(f"{draft.text(Role.TITLE)} {draft.text(Role.MARITAL_STATUS)}") if Role.TITLE in texts else []
    related = name.relation or any(classify(word).kind == Kind.RELATION for word in said)
    own_surname = bool(name.surname) and "surname" not in draft.inferred
    if draft.number is not None and draft.number != above.number:
        return bool(related and (name.relation == "wife" or not own_surname)) or (
            above.head is not None and not name.surname and not name.patronymic
        )
    numbered = (above.head or above).number is not None
    nameless = not (own_surname or name.patronymic or (name.title and not name.dittos_before))
    return bool(related or numbered or (nameless and UNREAD not in draft.name_text))


def _of_household(draft: Draft, name: Name, head: Draft) -> Name:
    for role in (*PLACES, Role.VILLAGE, Role.CERTIFICATE_DATE):
        if role not in draft.meant and draft.texts.get(role) != UNREAD and head.meant.get(role, NOTHING)[0]:
            draft.meant[role] = head.meant[role]
            if REPEATED[role]:
                draft.inferred[REPEATED[role]] = Reason.HOUSEHOLD
    # A wife often kept her own name, so only a child is given the head's.
    if not name.surname and head.name.surname and name.given and name.relation in ("", *CHILDREN):
        draft.inferred["surname"] = Reason.HOUSEHOLD
        return name._replace(surname=head.name.surname)
    return name
