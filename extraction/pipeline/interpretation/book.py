"""Interprets a book: tables of cells in, entries out. No model is needed, so it takes seconds.

No step changes what it is given. Most return `Findings`: for each draft a value, with the reasons to
infer or doubt it. A step's arguments are all that it needs.
"""

from collections.abc import Mapping, Sequence

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.free_text import is_free_text
from extraction.pipeline.interpretation.columns.roles import assign_roles
from extraction.pipeline.interpretation.dates.months_and_days import date_entries
from extraction.pipeline.interpretation.dates.years import assign_years
from extraction.pipeline.interpretation.entries.certificates import find_unused
from extraction.pipeline.interpretation.entries.direction import (
    direct_entries,
    direct_pages,
    settle_directions,
)
from extraction.pipeline.interpretation.entries.dittos import NOTHING, resolve_dittos, unbroken_runs
from extraction.pipeline.interpretation.entries.drafts import Draft, Page, drafts_of
from extraction.pipeline.interpretation.entries.finishing import finish_entries
from extraction.pipeline.interpretation.entries.rereading import read_names, widen_digits
from extraction.pipeline.interpretation.entries.row_grouping import group_rows
from extraction.pipeline.interpretation.entry import Interpretation
from extraction.pipeline.interpretation.people.counts import count_persons
from extraction.pipeline.interpretation.people.doubts import doubt_misread
from extraction.pipeline.interpretation.people.households import find_households
from extraction.pipeline.interpretation.people.names import forget_names
from extraction.pipeline.interpretation.people.relations import find_people
from extraction.pipeline.interpretation.places.linking import Linker, error_rate_of, late_year
from extraction.pipeline.interpretation.prose.columns import part_prose
from extraction.pipeline.interpretation.prose.directions import with_mixed_series, with_worded
from extraction.pipeline.interpretation.prose.sheets import free_text_sheets, is_half_table
from extraction.pipeline.interpretation.screening import screen_pages
from extraction.pipeline.interpretation.sharing import shared
from extraction.pipeline.interpretation.tables.assembly import assemble_grids
from extraction.pipeline.interpretation.tables.checks import check_pages
from extraction.pipeline.interpretation.tables.titles import parish_titled
from records.domain.cells import OpeningCells
from records.domain.gazetteer import Gazetteer, load
from records.domain.reasons import CONTINUED, NO_ENTRIES, NO_NAMES, NO_TABLE
from records.domain.roles import Role


def interpret(
    openings: Sequence[OpeningCells], facts: BookFacts, gazetteer: Gazetteer | None = None
) -> Interpretation:
    """The entries of a book whose openings are in the order of its images. One opening will do."""
    gazetteer = gazetteer or load()
    grids, free_text = assemble_grids(openings), free_text_sheets(openings)
    parish = facts.parish or parish_titled([*grids, *free_text], gazetteer)
    linker = Linker(gazetteer, parish, facts.last_year)
    sheets, refitted = assign_roles(grids, facts, linker)
    half_tables = list(filter(is_half_table, sheets))
    prose = part_prose([*free_text, *half_tables], linker)
    grouped = group_rows([sheet for sheet in sheets if sheet not in half_tables], prose.told)
    refused = screen_pages(grouped, facts, linker)
    pages = widen_digits([page for page in grouped if page not in refused])
    drafts = drafts_of(pages)
    name_texts, readings, confusions = read_names(drafts)

    ways, series = direct_pages(pages, facts, linker)
    series = with_mixed_series(series, prose)
    runs = unbroken_runs(series)
    meant = resolve_dittos(runs, name_texts)
    members, meant = find_households(runs, name_texts, meant)
    dates = shared(date_entries(runs))
    directions, other_ends = direct_entries(ways, meant, members, facts, linker)
    directions = with_worded(directions, prose)
    counts = shared(count_persons(pages, members, directions))
    years = shared(assign_years(series, dates, directions, name_texts, meant, facts))
    checks, counts = check_pages(series, counts, years, directions)
    people = doubt_misread(find_people(drafts, members, meant, counts, years, facts), readings)
    unused = find_unused(other_ends, members)
    forget_names()  # the next book has others

    written_in = {draft: None if year.doubtful else year.value for draft, year in years.items()}
    linker = Linker(gazetteer, parish, late_year(year.value for year in years.values()) or facts.last_year)
    scanned = any(page.sheet.scanned for page in pages)
    errors = None if scanned else error_rate_of(text.value for text in name_texts.values())
    moved = {draft: cell for draft, cell in other_ends.items() if draft not in unused}
    born = {draft: meant[draft].value.cells.get(Role.BIRTH_PLACE, NOTHING) for draft in drafts}
    places = linker.link(moved, confusions, errors, years=written_in)
    birth_places = linker.link(born, confusions, errors, births=True, years=written_in)
    directions = settle_directions(directions, unused, places)

    findings = name_texts, meant, members, dates, directions, counts, years, people
    entries = tuple(finish_entries(*findings, readings, other_ends, places, birth_places, unused))
    remarks = _remarks(openings, drafts, refused)
    return Interpretation(entries, tuple(checks), remarks, parish, tuple(sorted(refitted)))


def _remarks(
    openings: Sequence[OpeningCells], drafts: Sequence[Draft], refused: Mapping[Page, str]
) -> dict[int, str]:
    """Why each opening that gave no entries gave none."""
    used = {draft.sheet.opening for draft in drafts}
    continued = {draft.sheet.opening + 1 for draft in drafts if None in draft.sheet.tables}
    remarks = {at: one.remark or _why_none(one) for at, one in enumerate(openings)}
    remarks |= {page.sheet.opening: remark for page, remark in refused.items()}
    return {at: CONTINUED if at in continued else remark for at, remark in remarks.items() if at not in used}


def _why_none(opening: OpeningCells) -> str:
    if not opening.tables:
        return NO_TABLE
    return NO_ENTRIES if all(map(is_free_text, opening.tables)) else NO_NAMES
