"""Puts what the stages found out about each draft together, as its entry."""

from collections.abc import Iterator, Mapping, Set
from functools import lru_cache
from typing import Any

from extraction.pipeline.interpretation.dates.parsing import Date
from extraction.pipeline.interpretation.entries.dittos import Meant
from extraction.pipeline.interpretation.entries.drafts import Draft, Findings
from extraction.pipeline.interpretation.entries.particulars import find_particulars
from extraction.pipeline.interpretation.entries.probabilities import (
    birth_chances,
    doubts_of,
    layout_chances,
    probabilities_of,
)
from extraction.pipeline.interpretation.entries.rereading import Readings
from extraction.pipeline.interpretation.entries.row_features import SILENT
from extraction.pipeline.interpretation.entry import CellAddress, Entry
from extraction.pipeline.interpretation.people.counts import Count
from extraction.pipeline.interpretation.people.households import Member
from extraction.pipeline.interpretation.people.relations import People
from extraction.pipeline.interpretation.places.choosing import Link
from extraction.pipeline.interpretation.places.matching import Written
from extraction.pipeline.interpretation.sharing import SharedMappings
from extraction.pipeline.interpretation.words.text import join_lines
from records.domain.cells import Box, Point, bounds
from records.domain.directions import Direction
from records.domain.reasons import Reason
from records.domain.roles import Role

NO_LINK = Link()


def finish_entries(
    name_texts: Findings[str],
    meant: Findings[Meant],
    members: Findings[Member],
    dates: Findings[Date],
    directions: Findings[Direction | None],
    counts: Findings[Count],
    years: Findings[int | None],
    people: Mapping[Draft, People],
    readings: Readings,
    other_ends: Mapping[Draft, Written],
    places: Mapping[Draft, Link],
    birth_places: Mapping[Draft, Link],
    unused: Set[Draft],
) -> Iterator[Entry]:
    """The entries, in the order of `name_texts`."""
    heads = {member.value.head for member in members.values()}
    position = {draft: index for index, draft in enumerate(name_texts) if draft in heads}
    share, share_cells = SharedMappings[str, str](), SharedMappings[str, tuple[CellAddress, ...]]()
    share_chances = SharedMappings[str, float]()
    for draft, name_text in name_texts.items():
        member, date, year, count = members[draft].value, dates[draft], years[draft], counts[draft]
        sheet, direction, own = draft.sheet, directions[draft], meant[draft]
        written, cells = _as_written(draft)
        person, place = people[draft].own[0], places.get(draft, NO_LINK)
        born = birth_places.get(draft, NO_LINK)
        particulars = find_particulars(
            own.value, member.name.farm, people[draft].household, person, year.value
        )
        certificate, farm, house_number, marital = particulars.value
        inferred: dict[str, str | None] = {"number": Reason.NUMBERING if draft.number_inferred else None}
        doubtful: dict[str, str | None] = {}
        for found in (name_text, own, date, direction, count, year):
            inferred |= found.inferred
            doubtful |= found.doubtful
        # Only a person has a relation.
        inferred |= {"place_id": place.inferred, **particulars.inferred, **person.inferred, "relation": None}
        doubtful |= {"place_id": place.doubt, **particulars.doubtful, **person.doubtful}
        fields: dict[str, Any] = {
            "opening": sheet.opening,
            "image": sheet.image,
            "side": sheet.side,
            "table": sheet.table,
            "row": draft.rows[0].index,
            "boxes": _boxes(draft),
            "number": draft.number,
            "year": year.value,
            "month": date.value.month,
            "day": date.value.day,
            "direction": direction.value,
            "name_text": name_text.value,
            "name_plain": written.get(Role.NAME, "") if name_text.inferred else "",
            "name_readings": readings.get(draft, ()),
            "title": person.title,
            "given_names": person.given_names,
            "patronymic": person.patronymic,
            "surname": person.surname,
            "sex": person.sex,
            "males": count.value.sexes[0],
            "females": count.value.sexes[1],
            "persons": count.value.persons,
            "place_text": other_ends[draft][0],
            "place_id": place.place_id,
            "place_confidence": place.confidence,
            "place_undecided": place.undecided,
            "place_candidates": place.candidates,
            "birth_year": person.birth_year,
            "birth_month": person.birth_month,
            "birth_day": person.birth_day,
            "birth_place_text": own.value.text(Role.BIRTH_PLACE),
            "birth_place_id": born.place_id,
            "village": own.value.text(Role.VILLAGE),
            "marital_status": own.value.text(Role.MARITAL_STATUS),
            "communion_page": own.value.text(Role.COMMUNION_PAGE),
            "notes": "" if (notes := draft.texts.get(Role.NOTES, "")) in SILENT else notes,
            "farm": farm,
            "house_number": house_number,
            "marital_standard": marital,
            "certificate_year": certificate.year,
            "certificate_month": certificate.month,
            "certificate_day": certificate.day,
            "household": position.get(member.head or draft),
            "people": people[draft].own,
            "unused_certificate": draft in unused,
            "written": written,
            "cells": share_cells(cells),
        }
        links = {"place_id": place.confidence or 1, "birth_place_id": born.confidence or 1}
        probabilities = probabilities_of(
            fields,
            layout_chances(draft),
            birth_chances(draft),
            *(found.chances for found in (date, direction, count, year)),
            person.probabilities,
            {**links, "sex": member.name.sex_chance if member.name.sex else 1},
        )
        doubts = doubts_of(probabilities) | {field: str(why) for field, why in doubtful.items() if why}
        yield Entry(
            **fields,
            probabilities=share_chances(probabilities),
            inferred=share({field: str(why) for field, why in inferred.items() if why}),
            doubtful=share(doubts),
        )


def _as_written(draft: Draft) -> tuple[dict[str, str], dict[str, tuple[CellAddress, ...]]]:
    """Each role's text and cells. A blank cell of the first row counts, so that a correction can fill it."""
    written: dict[str, str] = {}
    cells: dict[str, tuple[CellAddress, ...]] = {}
    sheet, first, keys = draft.sheet, draft.rows[0], _keys(draft.sheet.roles)
    for row in draft.rows:
        for key, table, cell in zip(keys, sheet.tables, row.cells, strict=True):
            if cell is None:
                continue
            if lines := cell.lines:
                text = lines[0].text if len(lines) == 1 else join_lines(line.text for line in lines)
                written[key] = join_lines([written[key], text]) if key in written else text
            elif row is not first or key == Role.OTHER:
                continue
            if table is not None:
                cells[key] = cells.get(key, ()) + _address(table, cell.row, cell.column)
    return written, cells


@lru_cache(4096)
def _address(table: int, row: int, column: int) -> tuple[CellAddress]:
    """One object for all openings, to save a thick book's memory."""
    return ((table, row, column),)


@lru_cache(64)
def _keys(roles: tuple[Role, ...]) -> list[str]:
    return [role.value for role in roles]


def _boxes(draft: Draft) -> tuple[Box, ...]:
    points: dict[int, list[Point]] = {}
    for row in draft.rows:
        for table, cell in zip(draft.sheet.tables, row.cells, strict=True):
            if cell is not None and cell.outline and table is not None:
                points.setdefault(table, []).extend(cell.outline)
    return tuple([bounds(tuple(outline)) for outline in points.values()])
