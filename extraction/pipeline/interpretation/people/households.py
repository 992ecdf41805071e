"""Takes each entry's name apart, and ties the entries of a household together."""

from collections.abc import Sequence
from typing import NamedTuple

from extraction.pipeline.interpretation.columns.families import DATES, PLACES
from extraction.pipeline.interpretation.entries.dittos import REPEATED, Meant
from extraction.pipeline.interpretation.entries.drafts import Draft, Findings, Found, Run
from extraction.pipeline.interpretation.entries.row_features import SILENT
from extraction.pipeline.interpretation.people.names import Name, parse_names
from extraction.pipeline.interpretation.people.tags import Style
from extraction.pipeline.interpretation.sharing import SharedMappings
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE, Kind, classify
from extraction.pipeline.interpretation.words.text import UNREAD, words
from records.domain.cells import DITTO
from records.domain.folding import fold_letters
from records.domain.people import Relation
from records.domain.reasons import Reason
from records.domain.roles import Role

CLEAR = 0.98  # probability of each name field, above which the page's habit cannot matter
LEFT_OUT_SURNAME = 0.8  # the chance that it is the one above


class Member(NamedTuple):
    name: Name
    head: Draft | None = None  # the first entry of its household, for the later ones


def find_households(
    runs: Sequence[Run], name_texts: Findings[str], meant: Findings[Meant]
) -> tuple[Findings[Member], Findings[Meant]]:
    """Each entry's name and household; and `meant` with a member's blank cells filled from its head's."""
    members: dict[Draft, Found[Member]] = {}
    meant = dict(meant)
    names, share = _parsed(name_texts), SharedMappings[str, Reason]()
    for run in runs:
        for above, draft in zip([None, *run], run, strict=False):
            name, head, inferred = names[draft], None, dict[str, Reason]()
            if above is not None:
                before, first = members[above].value.name, members[above].value.head or above
                name, inferred = _repeated(name, before, bool(draft.surname_first))
                own, text = meant[draft].value, name_texts[draft].value
                own_surname = bool(name.surname) and "surname" not in inferred
                if _same_move(own, meant[above].value) and (
                    _is_member(draft, text, name, own_surname, own, above, first)
                    or (first is above and _is_unannounced_wife(name, own, before))
                ):
                    head = first
                    meant[draft] = _shared(meant[draft], meant[head].value)
            members[draft] = Found(Member(name, head), share(inferred))
    return members, meant


def _parsed(name_texts: Findings[str]) -> dict[Draft, Name]:
    """A name that is unclear by itself, or goes against its page's order, is read again in that light."""
    names = dict(zip(name_texts, parse_names([text.value for text in name_texts.values()]), strict=True))
    for first, style in ((True, Style.SURNAME_FIRST), (False, Style.SURNAME_LAST)):
        unclear = [
            draft
            for draft, name in names.items()
            if draft.surname_first is first
            and (min(name.chances) < CLEAR or (name.surname and name.surname_first != first))
        ]
        names.update(
            zip(unclear, parse_names([name_texts[one].value for one in unclear], style), strict=True)
        )
    return names


def _repeated(name: Name, above: Name, surname_first: bool) -> tuple[Name, dict[str, Reason]]:
    """The name with what its dittos stand for: the title over them, or the surname where that comes first."""
    inferred: dict[str, Reason] = {}
    if not name.given:
        return name, inferred
    # Where surnames come first, a ditto in the margin is easily missed.
    left_out = surname_first and not (name.relation or name.patronymic or name.dittos_before)
    leads_with_surname = (name.dittos_before or left_out) and above.surname_first and not name.surname
    if (name.ditto_after or leads_with_surname) and above.surname:
        chance = name.chances[-1] * above.chances[-1] * (LEFT_OUT_SURNAME if left_out else 1)
        name = name._replace(
            surname=above.surname, surname_first=above.surname_first, chances=(*name.chances[:-1], chance)
        )
        inferred["surname"] = Reason.ABOVE if left_out else Reason.DITTO
    if name.dittos_before and above.title and above.relation != Relation.WIFE and not leads_with_surname:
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
        return bool(related and (name.relation == Relation.WIFE or not own_surname)) or (
            head is not above and not name.surname and not name.patronymic
        )
    nameless = not (own_surname or name.patronymic or (name.title and not name.dittos_before))
    return bool(related or head.number is not None or (nameless and UNREAD not in text))


def _is_unannounced_wife(name: Name, meant: Meant, man: Name) -> bool:
    """Whether she has no title of her own, under a man who has, and is on his page of the communion book."""
    untitled = bool(man.title) and not (name.title or name.dittos_before)
    return (
        untitled and (man.sex, name.sex) == (MALE, FEMALE) and meant.texts.get(Role.COMMUNION_PAGE) == DITTO
    )


def _shared(member: Found[Meant], head: Meant) -> Found[Meant]:
    """A member's cells, with the head's places and certificate where it has none."""
    texts, cells = member.value
    roles = (*PLACES, Role.VILLAGE, Role.HOUSE_NUMBER, Role.CERTIFICATE_DATE)
    taken = {
        role: head.cells[role]
        for role in roles
        if role in head.cells and role not in cells and texts.get(role) != UNREAD
    }
    inferred = {REPEATED[role]: Reason.HOUSEHOLD for role in taken if REPEATED[role]}
    return Found(Meant(texts, {**cells, **taken}), {**member.inferred, **inferred})
