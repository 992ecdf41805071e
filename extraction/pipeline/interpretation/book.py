"""Interprets a book: tables of cells in, entries out. No model is needed, so it takes seconds.

No step changes what it is given. Most return `Findings`: for each draft a value, with the reasons to
infer or doubt it. A step's arguments are all that it needs.
"""

from collections.abc import Sequence

from extraction.pipeline.facts import BookFacts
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
from extraction.pipeline.interpretation.entries.drafts import Draft, drafts_of
from extraction.pipeline.interpretation.entries.finishing import finish
from extraction.pipeline.interpretation.entries.rereading import read_names, widen_digits
from extraction.pipeline.interpretation.entries.row_grouping import group_rows
from extraction.pipeline.interpretation.entry import Interpretation
from extraction.pipeline.interpretation.people.counts import count_persons
from extraction.pipeline.interpretation.people.households import find_households
from extraction.pipeline.interpretation.places.choosing import Link
from extraction.pipeline.interpretation.places.linking import Linker, error_rate_of, late_year
from extraction.pipeline.interpretation.tables.assembly import assemble_grids
from extraction.pipeline.interpretation.tables.checks import check_pages
from extraction.pipeline.interpretation.tables.titles import parish_titled
from records.domain.cells import OpeningCells
from records.domain.gazetteer import Gazetteer, load
from records.domain.reasons import CONTINUED, NO_NAMES, NO_TABLE
from records.domain.roles import Role

NO_LINK = Link()


def interpret(
    openings: Sequence[OpeningCells], facts: BookFacts, gazetteer: Gazetteer | None = None
) -> Interpretation:
    """The entries of a book whose openings are in the order of its images. One opening will do."""
    gazetteer = gazetteer or load()
    grids = assemble_grids(openings)
    parish = facts.parish or parish_titled(grids, gazetteer)
    linker = Linker(gazetteer, parish, facts.last_year)
    sheets, refitted = assign_roles(grids, facts, linker)
    pages = widen_digits(group_rows(sheets))
    drafts = drafts_of(pages)
    name_texts, confusions = read_names(drafts)

    ways, series = direct_pages(pages, facts, linker)
    runs = unbroken_runs(series)
    meant = resolve_dittos(runs, name_texts)
    members, meant = find_households(runs, name_texts, meant)
    dates = date_entries(runs)
    directions, other_ends = direct_entries(ways, meant, members, facts, linker)
    counts = count_persons(pages, members, directions)
    years = assign_years(series, dates, directions, name_texts, meant, facts)
    checks, counts = check_pages(series, counts, years, directions)
    unused = find_unused(other_ends, members)

    linker = Linker(gazetteer, parish, late_year(year.value for year in years.values()) or facts.last_year)
    scanned = any(sheet.scanned for sheet in sheets)
    errors = None if scanned else error_rate_of(text.value for text in name_texts.values())
    moved = {draft: cell for draft, cell in other_ends.items() if draft not in unused}
    born = {draft: meant[draft].value.cells.get(Role.BIRTH_PLACE, NOTHING) for draft in drafts}
    places = linker.link(moved, confusions, errors)
    birth_places = linker.link(born, confusions, errors, births=True)
    directions = settle_directions(directions, unused, places)

    position: dict[Draft | None, int] = {draft: index for index, draft in enumerate(drafts)}
    entries = tuple(
        finish(
            draft,
            name_texts[draft],
            meant[draft],
            members[draft],
            dates[draft],
            directions[draft],
            counts[draft],
            years[draft],
            place_text=other_ends[draft][0],
            place=places.get(draft, NO_LINK),
            birth_place=birth_places.get(draft, NO_LINK),
            household=position.get(members[draft].value.head),
            unused=draft in unused,
            facts=facts,
        )
        for draft in drafts
    )
    return Interpretation(entries, tuple(checks), _remarks(openings, drafts), parish, tuple(sorted(refitted)))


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
