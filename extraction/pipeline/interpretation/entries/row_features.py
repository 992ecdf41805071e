"""The features of a sheet's rows, from which a fitted model tells what each row is."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from extraction.pipeline.interpretation.columns.families import COUNTS, DATES, NUMBERS, PLACES
from extraction.pipeline.interpretation.columns.headings import SURE, heading_strength
from extraction.pipeline.interpretation.decoding.confusion_network import one_line
from extraction.pipeline.interpretation.people.names import Name, parse_names
from extraction.pipeline.interpretation.people.tags import RELATIVES, Tag
from extraction.pipeline.interpretation.people.wording import JOINERS
from extraction.pipeline.interpretation.places.phrases import parse_phrase
from extraction.pipeline.interpretation.sequence_model import saturated
from extraction.pipeline.interpretation.tables.sheets import Row, Sheet
from extraction.pipeline.interpretation.tables.titles import month_titled, names_direction, years_titled
from extraction.pipeline.interpretation.tables.totals import names_total
from extraction.pipeline.interpretation.words.dittos_and_numbers import TWO_STROKES, misread_integer
from extraction.pipeline.interpretation.words.lexicon import Kind, classify
from extraction.pipeline.interpretation.words.text import HYPHENS, UNREAD
from records.domain.cells import DITTO, Line
from records.domain.folding import fold_letters
from records.domain.roles import Role

SILENT = ("", DITTO, UNREAD)
# A year in one of these is a page or a birth, not a new year's heading.
NO_TITLES = (Role.COMMUNION_PAGE, Role.BIRTH_DATE, Role.CERTIFICATE_DATE, Role.NOTES, Role.OTHER)
_DETAILS = (
    Role.VILLAGE,
    Role.COMMUNION_PAGE,
    Role.TITLE,
    Role.MARITAL_STATUS,
    Role.BIRTH_PLACE,
    Role.CERTIFICATE_DATE,
)
LARGE_COUNT = 13  # more than a household
FEW, MANY = 3, 20  # the middles of two scales, for counts and for characters


class NameFeatures(NamedTuple):
    """Of the name column."""

    length: float
    of_longest: float  # on the sheet
    words: float
    ditto_first: bool
    illegible: bool
    small_first: bool
    breaks_off: bool
    ends_in_comma: bool
    title_first: bool
    given_first: bool
    surname_first: bool
    relative_first: bool
    joiner_first: bool
    surname_last: bool
    title_last: bool
    joiner_last: bool  # or a word such as "wife", after which a name is due
    known_first: bool  # its first word is a listed title or given name
    given: bool
    patronymic: bool
    surname: bool
    sex: bool
    relation: bool
    company: bool


class NumberFeatures(NamedTuple):
    figure: bool
    number: bool
    number_ditto: bool
    follows: bool  # the figure above, by one
    is_followed: bool
    number_repeated: bool
    number_due: bool  # the figures above and below leave room for one here
    number_not_due: bool


class CellFeatures(NamedTuple):
    """Of the other columns."""

    counted: bool
    persons: float
    large_count: bool
    both_sexes: bool
    count_ditto: bool
    sums_up: bool  # its count is the sum of those above
    spilled: float  # words where figures belong
    date: bool
    date_ditto: bool
    place: bool
    place_ditto: bool
    place_begins: bool  # like a name, and not like the end of the one above
    place_breaks_off: bool
    birth: bool
    details: float
    details_ditto: float
    notes: bool


class AsideFeatures(NamedTuple):
    """Of the row's writing as a whole. They are slow, and not sought on what is plainly a person's row."""

    total_word: bool = False
    headings: float = 0.0
    direction: bool = False
    year: float = 0.0
    month: bool = False


class SheetFeatures(NamedTuple):
    row: float
    from_top: float
    from_bottom: float
    after_blank: bool
    scanned: bool
    has_numbers: bool
    has_counts: bool
    has_births: bool
    has_places: bool
    has_dates: bool


_GROUPS = (NameFeatures, NumberFeatures, CellFeatures, AsideFeatures, SheetFeatures)
ROW_FEATURES = tuple(name for group in _GROUPS for name in group._fields)


def row_features(sheet: Sheet, chosen: Sequence[int]) -> list[tuple[float, ...]]:
    """The values of ROW_FEATURES for the rows at these positions."""
    rows, name = [sheet.rows[at] for at in chosen], sheet.roles.index(Role.NAME)
    texts = [row.texts[name] for row in rows]
    longest = max(map(len, texts), default=0)
    names, cells = parse_names(texts), _cell_features(sheet, rows)
    numbers = _number_features(rows, sheet.columns(NUMBERS))
    has = [bool(sheet.columns(roles)) for roles in (NUMBERS, COUNTS, (Role.BIRTH_DATE,), PLACES, DATES)]
    features: list[tuple[float, ...]] = []
    for at, (row, text, person, number, own) in enumerate(
        zip(rows, texts, names, numbers, cells, strict=True)
    ):
        whole = person.given and person.sex and (person.surname or person.patronymic or person.title)
        plain = (
            whole and own.counted + own.place + own.birth + own.date + number.number > 1 and not own.spilled
        )
        ends = saturated(at, FEW), saturated(len(rows) - 1 - at, FEW)
        after_blank = at > 0 and chosen[at] - chosen[at - 1] > 1
        features.append(
            (
                *_name_features(text, person, longest),
                *number,
                *own,
                *(AsideFeatures() if plain and not own.large_count else _aside_features(sheet, row)),
                *SheetFeatures(1.0, *ends, after_blank, sheet.scanned, *has),
            )
        )
    return features


def _name_features(text: str, name: Name, longest: int) -> NameFeatures:
    opens, closes = name.tags[:1], name.tags[-1:]
    return NameFeatures(
        length=saturated(len(text), MANY),
        of_longest=len(text) / max(longest, 1),
        words=saturated(len(name.tags), FEW),
        ditto_first=opens == Tag.DITTO or text == DITTO,
        illegible=UNREAD in text,
        small_first=text[:1].islower(),
        breaks_off=_breaks_off(text),
        ends_in_comma=text.endswith(","),
        title_first=opens == Tag.TITLE,
        given_first=opens == Tag.GIVEN,
        surname_first=name.surname_first,
        relative_first=opens in RELATIVES or opens == Tag.FAMILY,
        joiner_first=fold_letters(name.first_word) in JOINERS,
        surname_last=closes == Tag.SURNAME,
        title_last=closes == Tag.TITLE,
        joiner_last=closes in RELATIVES or fold_letters(name.last_word) in JOINERS,
        known_first=classify(name.first_word).kind in (Kind.TITLE, Kind.GIVEN),
        given=bool(name.given),
        patronymic=bool(name.patronymic),
        surname=bool(name.surname),
        sex=bool(name.sex),
        relation=bool(name.relation),
        company=name.company,
    )


def _breaks_off(text: str) -> bool:
    return text[-2:-1].isalpha() and text[-1] in HYPHENS


def _number_features(rows: Sequence[Row], columns: Sequence[int]) -> list[NumberFeatures]:
    read: set[int] = set()
    steps: dict[tuple[int, int], int] = {}  # from one row with a number to the next
    for column in columns:
        numbers = [
            (at, number) for at, row in enumerate(rows) if (number := misread_integer(row.texts[column]))
        ]
        read.update(at for at, _ in numbers)
        steps |= {(above, below): later - earlier for (above, earlier), (below, later) in pairwise(numbers)}
    to, away = ({rows[end]: step for rows, step in steps.items()} for end in (1, 0))
    over = {at: step for (above, below), step in steps.items() for at in range(above + 1, below)}
    return [
        NumberFeatures(
            figure=_written(row, columns) > 0,
            number=at in read,
            number_ditto=_dittos(row, columns) > 0,
            follows=to.get(at) == 1,
            is_followed=away.get(at) == 1,
            number_repeated=to.get(at) == 0,
            number_due=at not in read and 1 < over.get(at, 0) <= FEW,
            number_not_due=at not in read and over.get(at) == 1,
        )
        for at, row in enumerate(rows)
    ]


def _cell_features(sheet: Sheet, rows: Sequence[Row]) -> list[CellFeatures]:
    counts, dates, places, details = map(sheet.columns, (COUNTS, DATES, PLACES, _DETAILS))
    figures = sheet.columns((*COUNTS, *NUMBERS, Role.DAY, Role.BIRTH_DATE, Role.COMMUNION_PAGE))
    births, notes = sheet.columns((Role.BIRTH_DATE,)), sheet.columns((Role.NOTES, Role.OTHER))
    features, above = [], 0
    for row in rows:
        texts = row.texts
        tallies = [tally(texts[column], sheet.scanned) for column in counts if texts[column] not in SILENT]
        persons, place = sum(tallies), max((texts[column] for column in places), key=len, default="")
        features.append(
            CellFeatures(
                counted=persons > 0,
                persons=saturated(persons, FEW),
                large_count=persons >= LARGE_COUNT,
                both_sexes=len(tallies) > 1,
                count_ditto=_dittos(row, counts) > 0,
                sums_up=persons > 2 and persons == above,
                spilled=saturated(sum(_is_word(texts[column]) for column in figures), 1),
                date=_written(row, dates) > 0,
                date_ditto=_dittos(row, dates) > 0,
                place=place not in SILENT,
                place_ditto=_dittos(row, places) > 0,
                place_begins=len(place) > FEW and place[0].isupper() and bool(parse_phrase(place).names),
                place_breaks_off=_breaks_off(place),
                birth=any(len(texts[column]) > 2 for column in births),
                details=saturated(_written(row, details), 1),
                details_ditto=saturated(_dittos(row, details), 1),
                notes=_written(row, notes) > 0,
            )
        )
        above = persons if features[-1].sums_up else above + persons
    return features


def tally(text: str, scanned: bool) -> int:
    """A count as it is written. On a scan, `11` is most often a stroke and the rule beside it."""
    if text in SILENT:
        return 0
    count = misread_integer(text)
    return 1 if count == TWO_STROKES and scanned else count or len(text) <= 2


def _is_word(text: str) -> bool:
    return len(text) > 2 and len(fold_letters(text)) > max(2, len(text) / 2)


def _written(row: Row, columns: Sequence[int]) -> int:
    return sum([row.texts[column] not in SILENT for column in columns])


def _dittos(row: Row, columns: Sequence[int]) -> int:
    return sum([row.texts[column] == DITTO for column in columns])


def _aside_features(sheet: Sheet, row: Row) -> AsideFeatures:
    written = [(text, role) for text, role in zip(row.texts, sheet.roles, strict=True) if text not in SILENT]
    told = [(text, role) for text, role in written if role not in NO_TITLES or len(written) == 1]
    title = " ".join(text for text, _ in told) if len(told) <= FEW else ""
    return AsideFeatures(
        total_word=names_total(row),
        headings=saturated(heading_strength(row), SURE) if len(written) > 1 else 0.0,
        direction=names_direction(title),
        year=math.sqrt(max(years_titled(Line(title)).values(), default=0)),
        month=[role for _, role in told] == [Role.NAME] and bool(month_titled(title)),
    )


def titles_of(lines: Sequence[Line]) -> list[Line]:
    """The pieces of a title as one line, and then any that a person typed, since those outrank the rest."""
    whole = one_line(lines)
    return [whole] if whole.typed else [whole, *(line for line in lines if line.typed)]


def as_titles(sheet: Sheet, row: Row) -> list[Line]:
    """The row's writing as titles. Beside other writing, figures under the counts are a total, no year."""
    cells = [(cell, role) for cell, role in zip(row.cells, sheet.roles, strict=True) if cell and cell.lines]
    own = [cell for cell, role in cells if len(cells) <= 2 or role not in COUNTS]
    return titles_of(list(dict.fromkeys(line for cell in own for line in cell.lines)))
