"""Takes each entry's name apart, and ties the entries of a household together."""

from collections.abc import Sequence
from typing import NamedTuple

from extraction.pipeline.interpretation.columns.families import DATES, PLACES
from extraction.pipeline.interpretation.entries.dittos import REPEATED, Meant
from extraction.pipeline.interpretation.entries.drafts import Draft, Findings, Found, Run
from extraction.pipeline.interpretation.entries.row_features import SILENT
from extraction.pipeline.interpretation.people.names import Name, parse_name
from extraction.pipeline.interpretation.words.lexicon import CHILDREN, Kind, classify
from extraction.pipeline.interpretation.words.text import UNREAD, words
from records.domain.folding import fold_letters
from records.domain.reasons import Reason
from records.domain.roles import Role


class Member(NamedTuple):
    name: Name
    head: Draft | None = None  # the first entry of its household, for the later ones


def find_households(
    runs: Sequence[Run], name_texts: Findings[str], meant: Findings[Meant]
) -> tuple[Findings[Member], Findings[Meant]]:
    """Each entry's name and household; and `meant` with a member's blank cells filled from its head's."""
    members: dict[Draft, Found[Member]] = {}
    meant = dict(meant)
    for run in runs:
        for above, draft in zip([None, *run], run, strict=False):
            text, head = name_texts[draft].value, None
            name, inferred = parse_name(text), dict[str, Reason]()
            if draft.surname_first not in (None, name.surname_first):
                name = parse_name(text, draft.surname_first)
            if above is not None:
                name, inferred = _repeated(name, members[above].value.name)
                own_surname = bool(name.surname) and "surname" not in inferred
                first = members[above].value.head or above
                if _same_move(meant[draft].value, meant[above].value) and _is_member(
                    draft, text, name, own_surname, meant[draft].value, above, first
                ):
                    head, surname = first, members[first].value.name.surname
                    meant[draft] = _shared(meant[draft], meant[head].value)
                    # A wife often kept her own name, so only a child is given the head's.
                    if surname and not name.surname and name.given and name.relation in ("", *CHILDREN):
                        name, inferred = (
                            name._replace(surname=surname),
                            {**inferred, "surname": Reason.HOUSEHOLD},
                        )
            members[draft] = Found(Member(name, head), inferred)
    return members, meant


def _repeated(name: Name, above: Name) -> tuple[Name, dict[str, Reason]]:
    """The name with what its dittos stand for: the title over them, or the surname where that comes first."""
    inferred: dict[str, Reason] = {}
    if not name.given:
        return name, inferred
    leads_with_surname = name.dittos_before and above.surname_first and not name.surname
    if (name.ditto_after or leads_with_surname) and above.surname:
        name = name._replace(surname=above.surname, surname_first=above.surname_first)
        inferred["surname"] = Reason.DITTO
    if name.dittos_before and above.title and above.relation != "wife" and not leads_with_surname:
        repeated = above.title.split()[: name.dittos_before] if name.title else [above.title]
        # `" Anna` under `Poika Juho` is the next child, but no son.
        last = words(" ".join(repeated))[-1:]
        if not name.sex or all(classify(word).sex in ("", name.sex) for word in last):
            name = name._replace(title=" ".join([*repeated, name.title]).strip())
            inferred["title"] = Reason.DITTO
        name = name._replace(relation=name.relation or above.relation)
    return name, inferred


def _same_move(own: Meant, above: Meant) -> bool:
    """Whether an entry gives no other place or date than the one above."""
    for role in (*PLACES, *DATES):
        if (text := own.texts.get(role, "")) not in SILENT and (
            fold_letters(text) != fold_letters(above.text(role))
            if role in PLACES
            else text != above.texts.get(role)
        ):
            return False
    return True


def _is_member(
    draft: Draft, text: str, name: Name, own_surname: bool, meant: Meant, above: Draft, head: Draft
) -> bool:
    said = f"{meant.text(Role.TITLE)} {meant.text(Role.MARITAL_STATUS)}" if Role.TITLE in draft.texts else ""
    related = name.relation or any(classify(word).kind == Kind.RELATION for word in words(said))
    if draft.number is not None and draft.number != above.number:
        return bool(related and (name.relation == "wife" or not own_surname)) or (
            head is not above and not name.surname and not name.patronymic
        )
    nameless = not (own_surname or name.patronymic or (name.title and not name.dittos_before))
    return bool(related or head.number is not None or (nameless and UNREAD not in text))


def _shared(member: Found[Meant], head: Meant) -> Found[Meant]:
    """A member's cells, with the head's places and certificate where it has none."""
    texts, cells = member.value
    roles = (*PLACES, Role.VILLAGE, Role.CERTIFICATE_DATE)
    taken = {
        role: head.cells[role]
        for role in roles
        if role in head.cells and role not in cells and texts.get(role) != UNREAD
    }
    inferred = {REPEATED[role]: Reason.HOUSEHOLD for role in taken if REPEATED[role]}
    return Found(Meant(texts, {**cells, **taken}), {**member.inferred, **inferred})
