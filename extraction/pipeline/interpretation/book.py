"""Interprets a book: tables of cells in, entries out. No model is needed, so it takes seconds."""

from collections import Counter
from collections.abc import Sequence

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.roles import assign_roles
from extraction.pipeline.interpretation.dates.months_and_days import date_entries
from extraction.pipeline.interpretation.dates.years import assign_years
from extraction.pipeline.interpretation.decoding.confusion_matrix import ConfusionMatrix
from extraction.pipeline.interpretation.decoding.digits import digit_confusions, with_confusions
from extraction.pipeline.interpretation.decoding.name_cells import decode_names
from extraction.pipeline.interpretation.entries.certificates import is_unused
from extraction.pipeline.interpretation.entries.direction import MOTIONS, direct_entries, direct_pages
from extraction.pipeline.interpretation.entries.dittos import resolve_dittos, resolve_names, runs
from extraction.pipeline.interpretation.entries.drafts import Draft
from extraction.pipeline.interpretation.entries.finishing import finish
from extraction.pipeline.interpretation.entries.row_features import COUNTS, DATES
from extraction.pipeline.interpretation.entries.row_grouping import group_book
from extraction.pipeline.interpretation.entry import Interpretation
from extraction.pipeline.interpretation.people.counts import count_persons
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.tables.assembly import gather
from extraction.pipeline.interpretation.tables.checks import check_pages
from extraction.pipeline.interpretation.tables.sheets import Sheet
from extraction.pipeline.interpretation.tables.titles import parish_titled
from extraction.pipeline.interpretation.words.text import UNREAD
from records.domain.cells import OpeningCells
from records.domain.gazetteer import Gazetteer, load
from records.domain.reasons import CONTINUED, NO_NAMES, NO_TABLE, Reason
from records.domain.roles import Role

NAME_SAMPLE = 200


def interpret(
    openings: Sequence[OpeningCells], facts: BookFacts, gazetteer: Gazetteer | None = None
) -> Interpretation:
    """The entries of a book whose openings are in the order of its images. One opening will do."""
    gazetteer = gazetteer or load()
    sheets = gather(openings)
    parish = facts.parish or _parish_titled(sheets, gazetteer)
    linker = Linker(gazetteer, parish, facts.last_year)
    refitted = assign_roles(sheets, facts, linker)
    pages = group_book(sheets)
    drafts = [draft for page in pages for draft in page.drafts]
    linker.confusions = _read_names(drafts)
    if not any(sheet.scanned for sheet in sheets):
        linker.note_names(draft.name_text for draft in drafts[:NAME_SAMPLE])

    _doubt_digits(drafts)

    series = direct_pages(pages, facts, linker)
    entries_of_series = [[draft for page in of_series for draft in page.drafts] for of_series in series]
    for run in (run for entries in entries_of_series for run in runs(entries)):
        resolve_dittos(run)
        resolve_names(run)
        date_entries(run)
    for page in pages:
        direct_entries(page, facts, linker)
        count_persons(page)
    assign_years(entries_of_series, facts)
    checks = [check for of_series in series for check in check_pages(of_series)]
    _link_places(drafts, linker)

    position = {draft: index for index, draft in enumerate(drafts)}
    return Interpretation(
        entries=tuple(finish(draft, position[draft.head] if draft.head else None, facts) for draft in drafts),
        checks=tuple(sorted(checks, key=lambda check: (check.opening, check.side or ""))),
        remarks=_remarks(openings, drafts),
        parish=parish,
        refitted=tuple(sorted(refitted)),
    )


def _parish_titled(sheets: Sequence[Sheet], gazetteer: Gazetteer) -> str | None:
    named = Counter(parish_titled(title.line.text, gazetteer) for sheet in sheets for title in sheet.titles)
    del named[None]
    return next((parish for parish, count in named.items() if count > named.total() / 2), None)


def _read_names(drafts: Sequence[Draft]) -> ConfusionMatrix:
    for draft in drafts:
        text = draft.texts.get(Role.NAME, "")
        draft.name_text = "" if text == UNREAD else text
        if not any(map(str.isalpha, text)):
            draft.doubtful["name_text"] = Reason.UNREADABLE
    framed = [draft for draft in drafts if draft.frames.get(Role.NAME) and "name_text" not in draft.doubtful]
    texts, confusions = decode_names([draft.frames[Role.NAME] for draft in framed])
    for draft, text in zip(framed, texts, strict=True):
        if text and text != draft.name_text:
            draft.name_text, draft.inferred["name_text"] = text, Reason.DECODED
    return confusions


def _doubt_digits(drafts: Sequence[Draft]) -> None:
    confusions = digit_confusions(
        (draft.number, draft.texts[Role.NUMBER])
        for draft in drafts
        if draft.number and draft.frames.get(Role.NUMBER)
    )
    for draft in drafts if confusions.any() else ():
        draft.titles = [with_confusions(title, confusions) for title in draft.titles]
        for role in draft.frames.keys() & {*DATES, *COUNTS}:
            draft.frames[role] = tuple(with_confusions(line, confusions) for line in draft.frames[role])


def _link_places(drafts: Sequence[Draft], linker: Linker) -> None:
    for draft in drafts:
        if is_unused(draft):
            draft.unused_certificate, draft.direction = True, None
            draft.inferred.pop("direction", None)
            draft.doubtful.pop("direction", None)
    if years := sorted(draft.year for draft in drafts if draft.year):
        linker.year = years[len(years) * 3 // 4]
    moved = [draft for draft in drafts if draft.place_role in draft.meant and not draft.unused_certificate]
    for draft, link in zip(
        moved, linker.link([draft.meant[draft.place_role] for draft in moved]), strict=True
    ):
        draft.place = link
        if link.inferred:
            draft.inferred["place_id"] = link.inferred
        if link.doubt:
            draft.doubtful["place_id"] = link.doubt
        if link.motion and draft.direction is None:
            draft.direction, draft.inferred["direction"] = MOTIONS[link.motion], Reason.WORDING
    born = [draft for draft in drafts if Role.BIRTH_PLACE in draft.meant]
    for draft, link in zip(
        born, linker.link([draft.meant[Role.BIRTH_PLACE] for draft in born], births=True), strict=True
    ):
        draft.birth_place = link


def _remarks(openings: Sequence[OpeningCells], drafts: Sequence[Draft]) -> dict[int, str]:
    used = {draft.sheet.opening for draft in drafts}
    continued = {draft.sheet.opening + 1 for draft in drafts if None in draft.sheet.tables}
    return {
        position: CONTINUED
        if position in continued
        else opening.remark or (NO_NAMES if opening.tables else NO_TABLE)
        for position, opening in enumerate(openings)
        if position not in used
    }
