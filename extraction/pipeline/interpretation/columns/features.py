"""The features of a table's columns, from which a fitted model tells their roles."""

import re
from collections.abc import Sequence
from statistics import median

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.headings import HEADINGS, SURE
from extraction.pipeline.interpretation.columns.profiles import Profile, names_in, profile
from extraction.pipeline.interpretation.columns.shapes import PAGE_REFERENCE, WORDY, Shape, shape_of
from extraction.pipeline.interpretation.dates.month_names import month_odds
from extraction.pipeline.interpretation.dates.parsing import Date, parse_date
from extraction.pipeline.interpretation.people.names import parse_names
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.sequence_model import saturated
from extraction.pipeline.interpretation.tables.sheets import Row, framed
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE, WORDS
from extraction.pipeline.interpretation.words.text import UNREAD
from records.domain.cells import DITTO
from records.domain.roles import Role

PLACE_SAMPLE, MONTH_SAMPLE = 24, 8  # cells
LONGEST_PLACE = 26  # characters; a column of longer texts holds notes
FEW, MANY = 3, 20  # the middles of two scales, for counts of cells and of characters
_STROKES = (Shape.ONE, Shape.TALLY, Shape.MARK)
_STROKE_AND_RULE = re.compile(rf"1 ?[1/{DITTO}]\.?|[/{DITTO}] ?1\.?|1/1")
_HEADED = tuple(map(Role, WORDS["headings"]))
_MARKS = {
    "digit": re.compile(r"[0-9]"),
    "capital first": re.compile(r"^[A-ZÅÄÖ]"),
    "several words": re.compile(r"\w\W* \W*\w"),
    "slash": re.compile(r"/"),
    "volume and page": re.compile(r"^\W*[0-9IVX]{1,3} ?[-.,:/ ] ?[0-9]{3}|[0-9]{3} ?[.,/] ?[0-9]\W*$"),
    "word for page": PAGE_REFERENCE,
}

Features = dict[str, float]


def column_features(
    sheets: Sequence[Sequence[Row]], headings: Sequence[str], facts: BookFacts, linker: Linker | None
) -> list[Features]:
    """The features of each column of a few sheets that share a layout. Parishes need a linker."""
    columns = range(len(headings))
    name = _likeliest_names([row for rows in sheets for row in rows], columns)
    sheets = [[row for row in rows if row.texts[name] != UNREAD] or rows for rows in sheets]
    rows = [row for own in sheets for row in own]
    entries = max(1, sum(bool(row.texts[name]) for row in rows))
    sexes = [person.sex for person in parse_names([row.texts[name] for row in rows])]
    profiles = [profile(sheets, column, facts) for column in columns]
    written = [{at for at, row in enumerate(rows) if _is_written(row.texts[column])} for column in columns]
    dates = [_dates(rows, column) if profiles[column].count(Shape.DATE) else {} for column in columns]
    scanned = any(framed(cell) for row in rows[:FEW] for cell in row.cells)
    features = []
    for column, found in zip(columns, profiles, strict=True):
        cells = [rows[at] for at in sorted(written[column])]
        own = {
            "column": 1.0,
            "scanned": float(scanned),
            "entries": saturated(entries, MANY),
            "names": names_in(rows, column) / len(rows),
            **_position(column, name, len(headings)),
            **_content(found, entries),
            **_writing([row.texts[column] for row in cells]),
            **_words(cells, column, column < name, None if column == name else linker),
            **_strokes([row.texts[column] for row in rows], sexes),
            **_company(column, written, dates),
        }
        headed = HEADINGS.find(headings[column])
        features.append(own | {f"headed {role}": min(headed.get(role, 0) / SURE, 1) for role in _HEADED})
    return features


def _likeliest_names(rows: Sequence[Row], columns: range) -> int:
    """The column with most names, and of two such the one with more writing."""
    return max(columns, key=lambda at: names_in(rows, at) ** 2 * sum(_letters(row.texts[at]) for row in rows))


def _letters(text: str) -> int:
    return min(len(text), LONGEST_PLACE)


def _is_written(text: str) -> bool:
    return text not in ("", DITTO, UNREAD)


def _position(column: int, name: int, width: int) -> Features:
    return {
        "likeliest names": float(column == name),
        "before names": saturated(max(name - column, 0), FEW),
        "after names": saturated(max(column - name, 0), FEW),
        "left of names": float(column < name),
        "from first": saturated(column, FEW),
        "from last": saturated(width - 1 - column, FEW),
        "width": width / MANY,
    }


def _content(found: Profile, entries: int) -> Features:
    marked = found.filled + found.count(Shape.MARK)
    dated = found.count(Shape.DATE, Shape.YEAR)
    return {
        **{shape.name.lower(): found.count(shape) / max(marked, 1) for shape in Shape},
        "blank": float(not found.used),
        "cells": saturated(found.filled, FEW),
        "filled": min(found.filled / entries, 1),
        "dittos": min(found.dittos / entries, 1),
        "used": min(found.used / entries, 1),
        "steps": saturated(found.steps, FEW),
        "counts up": found.rises / (found.steps + 1),
        "days in order": found.days_in_order / (found.steps + 1),
        "repeats": found.repeats / (found.steps + 1),
        "small leaps": found.small_leaps / (found.steps + 1),
        "date steps": saturated(found.date_steps, FEW),
        "dates in order": found.dates_in_order / (found.date_steps + 1),
        "with years": len(found.years) / max(dated, 1),
        "same years": found.same_years / max(len(found.years), 1),
        "other years": max(len(found.years) - 1 - found.same_years, 0) / max(len(found.years), 1),
        "old years": found.old_years / max(dated, 1),
        "own years": found.own_years / max(dated, 1),
    }


def _writing(texts: Sequence[str]) -> Features:
    count = max(len(texts), 1)
    return {
        "length": saturated(sum(map(len, texts)) / count, MANY),
        "varied": len(set(texts)) / count,
        **{name: sum(1 for text in texts if mark.search(text)) / count for name, mark in _MARKS.items()},
    }


def _words(rows: Sequence[Row], column: int, before_names: bool, linker: Linker | None) -> Features:
    """The shares of the column's words that are like months, other parishes, and the book's own parish."""
    worded = [row for row in rows if shape_of(row.texts[column]) in WORDY]
    sample = worded[:: len(worded) // PLACE_SAMPLE + 1]
    cells = [(row.texts[column], framed(row.cells[column])) for row in sample]
    months = [1 - 1 / month_odds(*cell).sum() for cell in cells[:MONTH_SAMPLE]] if before_names else []
    elsewhere = home = 0.0
    if linker and FEW * len(worded) > len(rows) and median(len(text) for text, _ in cells) <= LONGEST_PLACE:
        elsewhere, home = linker.parishes_among(cells)
    return {
        "misread months": sum(months) / max(len(months), 1),
        "parishes": elsewhere / max(len(cells), 1),
        "parishes seen": saturated(elsewhere, FEW),
        "home parish": home / max(len(cells), 1),
    }


def _strokes(texts: Sequence[str], sexes: Sequence[str]) -> Features:
    """How often the column has a small count beside a man's name, and beside a woman's."""
    struck = [shape_of(text) in _STROKES or bool(_STROKE_AND_RULE.fullmatch(text)) for text in texts]
    features = {}
    for sex in (MALE, FEMALE):
        own = [stroke for stroke, other in zip(struck, sexes, strict=True) if other == sex]
        features[f"{sex} counted"] = sum(own) / (len(own) + 1)
        features[f"{sex} uncounted"] = own.count(False) / (len(own) + 1)
    return features


def _dates(rows: Sequence[Row], column: int) -> dict[int, Date]:
    texts = ((at, row.texts[column]) for at, row in enumerate(rows))
    return {at: date for at, text in texts if shape_of(text) is Shape.DATE and (date := parse_date(text))}


def _company(column: int, written: Sequence[set[int]], dates: Sequence[dict[int, Date]]) -> Features:
    """Whether the column is written in the same rows as others, and how its dates stand to theirs."""
    own, before, after = written[column], written[:column], written[column + 1 :]
    beside = {"previous": before[-1:], "next": after[:1], "second next": after[1:2]}
    gaps = [
        (date, other[at])
        for other in (*dates[:column], *dates[column + 1 :])
        for at, date in dates[column].items()
        if at in other
    ]
    years = [(one.year - other.year) % 100 for one, other in gaps if one.year and other.year]
    return {
        **{
            f"with {name}": len(own.intersection(*rows)) * len(rows) / (len(own) + 1)
            for name, rows in beside.items()
        },
        "years earlier": sum(100 / 2 < gap < 100 - FEW for gap in years) / (len(years) + 1),
        "days earlier": sum(_just_before(one, other) for one, other in gaps) / (len(gaps) + 1),
        "days later": sum(_just_before(other, one) for one, other in gaps) / (len(gaps) + 1),
    }


def _just_before(one: Date, other: Date) -> bool:
    if not (one.month and other.month and one.day and other.day):
        return False
    return one.day < other.day if one.month == other.month else (other.month - one.month) % 12 <= 2
