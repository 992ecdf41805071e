"""The features of a page's lines, from which a fitted model tells where each entry begins."""

import re
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from extraction.pipeline.interpretation.columns.families import COUNTS, DATES, NUMBERS
from extraction.pipeline.interpretation.people.names import tag_words
from extraction.pipeline.interpretation.people.tagging import Word
from extraction.pipeline.interpretation.people.tags import NAMES, RELATIVES, Style, Tag
from extraction.pipeline.interpretation.people.wording import JOINERS
from extraction.pipeline.interpretation.places.spellings import Spellings
from extraction.pipeline.interpretation.prose.wording import PREPOSITIONS, VERBS
from extraction.pipeline.interpretation.sequence_model import saturated
from extraction.pipeline.interpretation.tables.sheets import Row, Sheet
from extraction.pipeline.interpretation.tables.titles import DIRECTIONS
from extraction.pipeline.interpretation.words.lexicon import TOTALS, Kind, classify, month_of
from extraction.pipeline.interpretation.words.text import HYPHENS
from records.domain.cells import Box, bounds
from records.domain.folding import fold_letters
from records.domain.roles import Role

WIDEST_INDENT = 0.15  # of the text's width
FEW_WORDS, PLAIN_TITLE = 4, 8  # the middles of two scales, for words and for a phrase's strength
_NUMBER = re.compile(r"\W*(?:N\W{0,2}r?o?\W{0,2})?([0-9]{1,3})[.)]")
_YEAR = re.compile(r"(?<![0-9])1[789][0-9]{2}(?![0-9])")
_GROUPS = {
    "title": (Tag.TITLE,),
    "given": (Tag.GIVEN,),
    "last name": NAMES[1:],
    "relative": (*RELATIVES, Tag.FAMILY, Tag.COUNT),
    "date": (Tag.DATE,),
    "birth": (Tag.BIRTH,),
    "verb": (Tag.DIRECTION,),
    "place": (Tag.PLACE,),
    "aside": (Tag.FARM, Tag.REFERENCE, Tag.MENTIONED, Tag.OTHER),
}


class WordFeatures(NamedTuple):
    capital: bool = False
    small: bool = False
    figure: bool = False
    year: bool = False
    stop: bool = False
    comma: bool = False
    listed_title: bool = False
    listed_given: bool = False
    listed_relation: bool = False
    patronymic: bool = False
    month: bool = False
    joiner: bool = False
    preposition: bool = False
    listed_verb: bool = False
    listed_place: bool = False
    total: bool = False


class LineFeatures(NamedTuple):
    words: float
    of_longest: float
    numbered: bool
    number_follows: bool
    breaks_off: bool
    names_direction: float
    from_top: float
    is_last: bool
    number_beside: bool
    date_beside: bool
    count_beside: bool
    has_columns: bool
    outlined: bool
    indent: float
    room_after: float
    gap_above: float


_OF_WORD = (*WordFeatures._fields, *_GROUPS)
FEATURES = (
    *LineFeatures._fields,
    *(f"{word} {name}" for word in ("first", "second", "last", "any") for name in _OF_WORD),
)


def line_features(sheet: Sheet, rows: Sequence[Row], spellings: Spellings) -> np.ndarray:
    """A row of `FEATURES` for each of the rows."""
    column = sheet.roles.index(Role.NAME)
    texts = [row.texts[column] for row in rows]
    longest = max(1, *map(len, texts))
    beside = [sheet.columns(roles) for roles in (NUMBERS, (*DATES, Role.YEAR), COUNTS)]
    found, last_number = [], None
    tagged, placed = tag_words(texts, Style.PROSE), _placement(rows, column)
    for at, (row, text, words) in enumerate(zip(rows, texts, tagged, strict=True)):
        number = int(match[1]) if (match := _NUMBER.match(text)) else None
        numbered, dated, counted = (any(row.texts[other] for other in own) for own in beside)
        line = LineFeatures(
            saturated(len(words), FEW_WORDS),
            len(text) / longest,
            number is not None,
            number is not None and number - 1 in (last_number, 0),
            text[-1:] in HYPHENS and text[-2:-1].isalpha(),
            saturated(max(DIRECTIONS.find(text).values(), default=0), PLAIN_TITLE),
            saturated(at, 1),
            row is rows[-1],
            numbered,
            dated,
            counted,
            any(beside),
            *placed[at],
        )
        last_number = last_number if number is None else number
        own = np.array([_of_word(word, spellings) for word in words] or [[0.0] * len(_OF_WORD)])
        found.append(np.concatenate([line, own[0], own[1:2].sum(axis=0), own[-1], own.max(axis=0)]))
    return np.array(found, np.float32)


def _of_word(word: Word, spellings: Spellings) -> list[float]:
    text, folded, listed = word.text, fold_letters(word.text), classify(word.text)
    own = WordFeatures(
        capital=text[0].isupper(),
        small=text[0].islower(),
        figure=text[0].isdigit(),
        year=bool(_YEAR.search(text)),
        stop=text[-1] == ".",
        comma=text[-1] in ",;",
        listed_title=listed.kind == Kind.TITLE,
        listed_given=listed.kind == Kind.GIVEN,
        listed_relation=listed.kind == Kind.RELATION,
        patronymic=listed.kind == Kind.PATRONYMIC,
        month=bool(month_of(folded)) and listed.kind != Kind.GIVEN,
        joiner=folded in JOINERS,
        preposition=folded in PREPOSITIONS,
        listed_verb=VERBS.near(folded) is not None,
        listed_place=folded in spellings.rows and listed.kind != Kind.GIVEN,
        total=folded in TOTALS.exact,
    )
    return [*own, *(word.probability * (word.tag in tags) for tags in _GROUPS.values())]


def _placement(rows: Sequence[Row], column: int) -> list[tuple[bool, float, float, float]]:
    """For each row: whether it has an outline, its indent, the room after it, and the gap above it."""
    ends = [_first_and_last(row, column) for row in rows]
    known = [own for own in ends if own]
    if len(known) < 2:
        return [(False, 0.0, 0.0, 0.0)] * len(rows)
    left, right = median(first[0] for first, _ in known), max(last[2] for _, last in known)
    width = max(right - left, 1)
    steps = [
        own[0][1] - above[1][1] if own and above else None
        for above, own in zip([None, *ends], ends, strict=False)
    ]
    pitch = max(median([step for step in steps if step is not None] or [1]), 1)
    return [
        (
            True,
            min(max((own[0][0] - left) / width / WIDEST_INDENT, -1), 2),
            min((right - own[1][2]) / width, 1),
            min(max(step / pitch - 1, -1), 1) if step is not None else 0.0,
        )
        if own
        else (False, 0.0, 0.0, 0.0)
        for own, step in zip(ends, steps, strict=True)
    ]


def _first_and_last(row: Row, column: int) -> tuple[Box, Box] | None:
    cell = row.cells[column]
    boxes = [bounds(line.outline) for line in cell.lines if line.outline] if cell else []
    return (boxes[0], boxes[-1]) if boxes else None
