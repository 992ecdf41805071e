"""Finds the sheets whose entries are sentences."""

from collections.abc import Sequence

from extraction.pipeline.free_text import LONG_LINE, is_free_text
from extraction.pipeline.interpretation.columns.families import PLACES
from extraction.pipeline.interpretation.people.names import tag_words
from extraction.pipeline.interpretation.people.tags import Style, Tag
from extraction.pipeline.interpretation.tables.assembly import image_number
from extraction.pipeline.interpretation.tables.sheets import Sheet, rows_of
from records.domain.cells import OpeningCells
from records.domain.roles import Role

LAYOUT = -1
LEAST_ROUTES = 0.4  # rows that name a place, to each that names a person


def free_text_sheets(openings: Sequence[OpeningCells]) -> list[Sheet]:
    return [
        sheet_of(opening, position, index)
        for position, opening in enumerate(openings)
        for index, table in enumerate(opening.tables)
        if is_free_text(table)
    ]


def sheet_of(
    opening: OpeningCells, position: int, index: int, roles: tuple[Role, ...] = (Role.NAME,)
) -> Sheet:
    table = opening.tables[index]
    own = [title for title in opening.headings if title.side in (None, table.side)]
    return Sheet(
        opening=position,
        image=opening.image,
        image_number=image_number(opening.image),
        table=index,
        side=table.side,
        rows=rows_of(table),
        tables=(index,) * len(roles),
        columns_read=tuple(range(len(roles))),
        headings=("",) * len(roles),
        scanned=any(line.frames for cell in table.cells for line in cell.lines),
        across=False,
        titles=own,
        other_titles=[title for title in opening.headings if title not in own],
        roles=roles,
        chances=(1.0,) * len(roles),
        layout=LAYOUT,
        form_direction=None,
        form_named=False,
    )


def is_half_table(sheet: Sheet) -> bool:
    """Whether the table has no column of places, and the sentences in its column of names have them."""
    if any(role in PLACES for role in sheet.roles):
        return False
    column = sheet.roles.index(Role.NAME)
    texts = [text for row in sheet.rows if (text := row.texts[column])]
    if sum(len(text.split()) >= LONG_LINE for text in texts) < LEAST_ROUTES * len(texts):
        return False
    tags = [{word.tag for word in words} for words in tag_words(texts, Style.PROSE)]
    routes, people = (sum(tag in own for own in tags) for tag in (Tag.PLACE, Tag.GIVEN))
    return routes > LEAST_ROUTES * people > 0
