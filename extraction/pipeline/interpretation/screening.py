"""Tells the pages that are no list of moves, such as a logbook's or a tax register's, and says why.

It goes by the plain reading alone, since the decoders make names, parishes and titles out of anything.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import islice

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.free_text import LONG_LINE
from extraction.pipeline.interpretation.columns.families import COUNTS, DATES, NUMBERS, PLACES
from extraction.pipeline.interpretation.entries.drafts import Page
from extraction.pipeline.interpretation.entries.row_features import SILENT
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.places.phrases import parse_phrase
from extraction.pipeline.interpretation.prose.sheets import LAYOUT as FREE_TEXT
from extraction.pipeline.interpretation.tables.titles import DIRECTIONS
from extraction.pipeline.interpretation.words.lexicon import GIVEN, SHORTEST_MISSPELLED, Kind, classify
from extraction.pipeline.interpretation.words.text import UNREAD, words
from records.domain.reasons import NONSENSE, NOT_MOVES
from records.domain.roles import Role

# Shares of a page's entries:
LEAST_NAMED, PLAINLY_NAMED = 0.1, 0.3  # with a listed name or title
LEAST_PLACED, FEWEST_PLACED = 0.25, 0.1  # with a parish: of those that name a place, and of all
FEWEST_FOR_NONSENSE = 8  # entries: fewer may all have rare names
LIKE_PARISH = 80  # of 100
PLAIN_TITLE = 9.0  # the strength of a phrase that names a direction
MOSTLY_NAMES = 0.7  # of a page's letters
MOST_UNKNOWN = 1 / 3  # of its columns


def screen_pages(pages: Sequence[Page], facts: BookFacts, linker: Linker) -> dict[Page, str]:
    """The pages that give no records, each with the reason. A page's signs hold for all of its layout."""
    if facts.every_page:
        return {}
    catalogued = any(layout.kind not in ("wrong", "empty") for layout in facts.layouts)
    vouched = bool(facts.direction or facts.column_roles or catalogued)
    told: set[int] = set()
    for page in pages:
        if page.sheet.layout not in told and (vouched or _is_titled(page) or _names_parishes(page, linker)):
            told.add(page.sheet.layout)
    refused = {}
    for page in pages:
        if any(row.mark and row.mark.entry for row in page.sheet.rows):
            continue
        names = [text for draft in page.drafts if UNREAD not in (text := draft.texts.get(Role.NAME, ""))]
        listed = page.sheet.layout in told
        ruled = listed or _is_ruled_for_moves(page)
        least = (LEAST_NAMED if ruled else PLAINLY_NAMED) * len(names)
        if not (listed and len(names) < FEWEST_FOR_NONSENSE) and not _enough(map(_is_name, names), least):
            refused[page] = NONSENSE
        elif not ruled:
            refused[page] = NOT_MOVES
    return refused


def _enough(findings: Iterable[bool], least: float) -> bool:
    """Looks no further than it must."""
    wanted = math.ceil(least)
    return len(list(islice(filter(None, findings), wanted))) == wanted


def _is_name(text: str) -> bool:
    listed = (classify(word) for word in words(text) if len(word) > 2)
    return any(word.kind == Kind.GIVEN or (word.exact and word.kind != Kind.OTHER) for word in listed)


def _is_titled(page: Page) -> bool:
    """A short phrase, such as `tulleet`, may also stand in any sentence."""
    texts = (*(title.text for draft in page.drafts for title in draft.titles), *page.sheet.headings)
    return any(
        max(DIRECTIONS.find(text).values(), default=0) >= PLAIN_TITLE
        or (len(text.split()) < LONG_LINE and 100 in DIRECTIONS.likeness(text).values())
        for text in texts
    )


def _names_parishes(page: Page, linker: Linker) -> bool:
    def is_parish(text: str) -> bool:
        return any(
            name in linker.spellings.rows
            or (len(name) > SHORTEST_MISSPELLED and linker.likeness(name) >= LIKE_PARISH)
            for name, _ in parse_phrase(text).names
            if name not in GIVEN.exact
        )

    cells = [
        text for draft in page.drafts for role in PLACES if (text := draft.texts.get(role, "")) not in SILENT
    ]
    least = max(LEAST_PLACED * len(cells), FEWEST_PLACED * len(page.drafts))
    if page.sheet.layout == FREE_TEXT:  # it has no dittos, so nearly every entry names its place
        least = max(LEAST_PLACED * len(page.drafts), min(2, len(page.drafts) - 1), 1)
    return bool(cells) and _enough(map(is_parish, cells), least)


def _is_ruled_for_moves(page: Page) -> bool:
    """Some real lists have neither title nor places: only names, with dates, counts or numbers."""
    dated, counted, numbered = (bool(page.sheet.columns(roles)) for roles in (DATES, COUNTS, NUMBERS))
    letters = [
        (role, sum(map(str.isalpha, text))) for draft in page.drafts for role, text in draft.texts.items()
    ]
    of_names = sum(count for role, count in letters if role == Role.NAME)
    only_names = of_names >= MOSTLY_NAMES * sum(count for _, count in letters)
    signs = dated + counted + only_names * (1 + numbered)
    understood = page.sheet.roles.count(Role.OTHER) <= MOST_UNKNOWN * page.sheet.width
    return page.sheet.layout != FREE_TEXT and understood and signs >= 2
