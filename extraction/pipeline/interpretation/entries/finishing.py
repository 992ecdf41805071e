"""Puts what the stages found out about each draft together, as its entry."""

from collections.abc import Iterator, Mapping, Set

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.dates.parsing import LAST_YEAR, Date, parse_date, year_not_after
from extraction.pipeline.interpretation.entries.dittos import Meant
from extraction.pipeline.interpretation.entries.drafts import Draft, Findings, Found
from extraction.pipeline.interpretation.entries.row_features import SILENT
from extraction.pipeline.interpretation.entry import CellAddress, Entry
from extraction.pipeline.interpretation.people.counts import Count
from extraction.pipeline.interpretation.people.households import Member
from extraction.pipeline.interpretation.people.names import Name
from extraction.pipeline.interpretation.places.choosing import Link
from extraction.pipeline.interpretation.places.matching import Written
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE
from extraction.pipeline.interpretation.words.text import join_lines
from records.domain.cells import Box, Point, bounds
from records.domain.directions import Direction
from records.domain.reasons import Reason
from records.domain.roles import Role

OLDEST = 105
NO_LINK = Link()


def finish_entries(
    name_texts: Findings[str],
    meant: Findings[Meant],
    members: Findings[Member],
    dates: Findings[Date],
    directions: Findings[Direction | None],
    counts: Findings[Count],
    years: Findings[int | None],
    other_ends: Mapping[Draft, Written],
    places: Mapping[Draft, Link],
    birth_places: Mapping[Draft, Link],
    unused: Set[Draft],
    facts: BookFacts,
) -> Iterator[Entry]:
    """The entries, in the order of `name_texts`."""
    position: dict[Draft | None, int] = {draft: index for index, draft in enumerate(name_texts)}
    for draft, name_text in name_texts.items():
        member, date, year, count = members[draft], dates[draft], years[draft], counts[draft]
        sheet, name, direction, own = draft.sheet, member.value.name, directions[draft], meant[draft]
        written, cells = _as_written(draft)
        birth = parse_date(draft.texts.get(Role.BIRTH_DATE, "")) or Date()
        birth_year = _birth_year(birth.year, year.value, Role.BIRTH_DATE in draft.typed, facts)
        sex, place = _sex(name, count.value), places.get(draft, NO_LINK)
        number = Found(draft.number, {"number": Reason.NUMBERING} if draft.number_inferred else {})
        link = Found(place).revised(place, "place_id", place.inferred, place.doubt)
        findings = number, name_text, own, member, date, direction, count, year, link, birth_year, sex
        yield Entry(
            opening=sheet.opening,
            image=sheet.image,
            side=sheet.side,
            table=sheet.table,
            row=draft.rows[0].index,
            boxes=_boxes(draft),
            number=draft.number,
            year=year.value,
            month=date.value.month,
            day=date.value.day,
            direction=direction.value,
            name_text=name_text.value,
            name_plain=written.get(Role.NAME, "") if name_text.inferred else "",
            title=name.title or own.value.text(Role.TITLE),
            given_names=name.given,
            patronymic=name.patronymic,
            surname=name.surname,
            sex=sex.value,
            males=count.value.sexes[0],
            females=count.value.sexes[1],
            persons=count.value.persons,
            place_text=other_ends[draft][0],
            place_id=place.place_id,
            place_confidence=place.confidence,
            place_undecided=place.undecided,
            place_candidates=place.candidates,
            birth_year=birth_year.value,
            birth_month=birth.month,
            birth_day=birth.day if birth.month else None,
            birth_place_text=own.value.text(Role.BIRTH_PLACE),
            birth_place_id=birth_places.get(draft, NO_LINK).place_id,
            village=own.value.text(Role.VILLAGE),
            marital_status=own.value.text(Role.MARITAL_STATUS),
            communion_page=own.value.text(Role.COMMUNION_PAGE),
            notes="" if (notes := draft.texts.get(Role.NOTES, "")) in SILENT else notes,
            household=position.get(member.value.head),
            unused_certificate=draft in unused,
            written=written,
            cells=cells,
            inferred={field: str(why) for found in findings for field, why in found.inferred.items()},
            doubtful={field: str(why) for found in findings for field, why in found.doubtful.items()},
        )


def _as_written(draft: Draft) -> tuple[dict[str, str], dict[str, tuple[CellAddress, ...]]]:
    """Each role's text and cells. A blank cell of the first row counts, so that a correction can fill it."""
    written: dict[str, str] = {}
    cells: dict[str, tuple[CellAddress, ...]] = {}
    sheet, first, keys = draft.sheet, draft.rows[0], list(map(str, draft.sheet.roles))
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


def _boxes(draft: Draft) -> tuple[Box, ...]:
    points: dict[int, list[Point]] = {}
    for row in draft.rows:
        for table, cell in zip(draft.sheet.tables, row.cells, strict=True):
            if cell is not None and cell.outline and table is not None:
                points.setdefault(table, []).extend(cell.outline)
    return tuple([bounds(tuple(outline)) for outline in points.values()])


def _birth_year(written: int | None, moved: int | None, typed: bool, facts: BookFacts) -> Found[int | None]:
    latest = moved or facts.last_year
    if written is None or latest is None:
        return Found(written if written and written >= 100 else None)
    year = year_not_after(written, latest)
    if latest - OLDEST - (0 if moved else LAST_YEAR) <= year <= latest:
        return Found(year)
    doubt = Reason.OUT_OF_SEQUENCE if typed else Reason.IMPLAUSIBLE
    return Found(year if typed else None, {}, {"birth_year": doubt})


def _sex(name: Name, count: Count) -> Found[str]:
    if name.sex:
        return Found(name.sex, {"sex": Reason.NAME})
    if count.persons == 1 and any(count.sexes):
        return Found(MALE if count.sexes[0] else FEMALE, {"sex": Reason.COLUMNS})
    return Found("")
