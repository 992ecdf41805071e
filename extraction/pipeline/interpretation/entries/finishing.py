"""From a finished draft to its entry."""

from functools import lru_cache

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.dates.parsing import LAST_YEAR, parse_date, year_not_after
from extraction.pipeline.interpretation.entries.drafts import NO_DATE, Draft
from extraction.pipeline.interpretation.entries.row_features import SILENT
from extraction.pipeline.interpretation.entry import CellAddress, Entry
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE
from extraction.pipeline.interpretation.words.text import join_lines
from records.domain.cells import Box, Point, bounds
from records.domain.reasons import Reason
from records.domain.roles import Role

OLDEST = 105


def finish(draft: Draft, household: int | None, facts: BookFacts) -> Entry:
    sheet, name, place = draft.sheet, draft.name, draft.place
    written, cells = _as_written(draft)
    plain = written.get(Role.NAME, "")
    birth = parse_date(draft.texts.get(Role.BIRTH_DATE, "")) or NO_DATE
    birth_year = _birth_year(draft, birth.year, facts)
    sex = _sex(draft)
    notes = draft.texts.get(Role.NOTES, "")
    return Entry(
        opening=sheet.opening,
        image=sheet.image,
        side=sheet.side,
        table=sheet.table,
        row=draft.rows[0].index,
        boxes=_boxes(draft),
        number=draft.number,
        year=draft.year,
        month=draft.date.month,
        day=draft.date.day,
        direction=draft.direction,
        name_text=draft.name_text,
        name_plain=plain if "name_text" in draft.inferred else "",
        title=name.title or draft.text(Role.TITLE),
        given_names=name.given,
        patronymic=name.patronymic,
        surname=name.surname,
        sex=sex,
        males=draft.males,
        females=draft.females,
        persons=draft.persons,
        place_text=draft.text(draft.place_role),
        place_id=place.place_id,
        place_confidence=place.confidence,
        place_undecided=place.undecided,
        place_candidates=place.candidates,
        birth_year=birth_year,
        birth_month=birth.month,
        birth_day=birth.day if birth.month else None,
        birth_place_text=draft.text(Role.BIRTH_PLACE),
        birth_place_id=draft.birth_place.place_id,
        village=draft.text(Role.VILLAGE),
        marital_status=draft.text(Role.MARITAL_STATUS),
        communion_page=draft.text(Role.COMMUNION_PAGE),
        notes="" if notes in SILENT else notes,
        household=household,
        unused_certificate=draft.unused_certificate,
        written=written,
        cells=cells,
        inferred={field: str(reason) for field, reason in draft.inferred.items()},
        doubtful={field: str(reason) for field, reason in draft.doubtful.items()},
    )


def _as_written(draft: Draft) -> tuple[dict[str, str], dict[str, tuple[CellAddress, ...]]]:
    """A blank cell of the first row has an address too, so that a correction can fill it."""
    written: dict[str, str] = {}
    cells: dict[str, tuple[CellAddress, ...]] = {}
    sheet, first = draft.sheet, draft.rows[0]
    keys = _keys(tuple(sheet.roles))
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
                address = table, cell.row, cell.column
                cells[key] = (*cells[key], address) if key in cells else (address,)
    return written, cells


@lru_cache(64)
def _keys(roles: tuple[Role, ...]) -> tuple[str, ...]:
    return tuple(role.value for role in roles)


def _boxes(draft: Draft) -> tuple[Box, ...]:
    points: dict[int, list[Point]] = {}
    for row in draft.rows:
        for table, cell in zip(draft.sheet.tables, row.cells, strict=True):
            if cell is not None and cell.outline and table is not None:
                points.setdefault(table, []).extend(cell.outline)
    return tuple([bounds(tuple(outline)) for outline in points.values()])


def _birth_year(draft: Draft, written: int | None, facts: BookFacts) -> int | None:
    if written is None:
        return None
    latest = draft.year or facts.last_year
    if latest is None:
        return written if written >= 100 else None
    year = year_not_after(written, latest)
    if not latest - OLDEST - (0 if draft.year else LAST_YEAR) <= year <= latest:
        if Role.BIRTH_DATE in draft.typed:
            draft.doubtful["birth_year"] = Reason.OUT_OF_SEQUENCE
            return year
        draft.doubtful["birth_year"] = Reason.IMPLAUSIBLE
        return None
    return year


def _sex(draft: Draft) -> str:
    if draft.name.sex:
        draft.inferred["sex"] = Reason.NAME
        return draft.name.sex
    if draft.persons == 1 and (draft.males or draft.females):
        draft.inferred["sex"] = Reason.COLUMNS
        return MALE if draft.males else FEMALE
    return ""
