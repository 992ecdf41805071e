"""Scores the people that `interpret` finds on labelled pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from random import Random
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.entry import Entry
from extraction.pipeline.interpretation.people.relations import NAME_FIELDS
from extraction.pipeline.interpretation.people.tags import NAMES, RELATIVES, Tag
from extraction.training.interpreter.examples import corrupt
from extraction.training.interpreter.labels import LabelledRow, LabelledTable
from records.domain.cells import Cell, Line
from records.domain.roles import Role

FIRST_LATER_YEAR = 1880  # a book that begins before it is an early one
STEPS = (0.0, 0.5, 0.8, 0.9, 0.97, 0.995, 1.01)

Spoiled = dict[int, list[tuple[str, str]]]  # row: each word of its name cell, and the space after it


@dataclass
class NameScores:
    """Sums over pages. With corrupted text a field is right if it has the right words, as misread."""

    share: float = 0.0
    count: Counter[str] = field(default_factory=Counter)
    chances: list[tuple[float, bool]] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def add(self, table: LabelledTable, rng: Random) -> None:
        spoiled = {
            row.row: [
                (corrupt(word.text, self.share, rng), corrupt(" ", self.share, rng)) for word in row.pieces
            ]
            for row in table.rows
        }
        tables = list(table.opening.tables)
        cells = tuple(self._misread(cell, table, spoiled, rng) for cell in tables[table.table].cells)
        tables[table.table] = replace(tables[table.table], cells=cells)
        entries = interpret([replace(table.opening, tables=tuple(tables))], table.facts).entries
        starting = {entry.row: entry for entry in entries if entry.table == table.table}
        period = "early" if (table.facts.first_year or FIRST_LATER_YEAR) < FIRST_LATER_YEAR else "later"
        for rows in table.entries():
            self._add_entry(rows, starting.get(rows[0].row), spoiled, period)

    def _misread(self, cell: Cell, table: LabelledTable, spoiled: Spoiled, rng: Random) -> Cell:
        if not self.share:
            return cell
        words = iter(spoiled.get(cell.row, ()) if table.roles[cell.column] == Role.NAME else ())
        texts = (
            "".join("".join(next(words, (corrupt(word, self.share, rng), " "))) for word in line.text.split())
            if table.roles[cell.column] == Role.NAME
            else corrupt(line.text, self.share, rng)
            for line in cell.lines
        )
        lines = (
            Line(text.strip(), outline=line.outline) for line, text in zip(cell.lines, texts, strict=True)
        )
        return replace(cell, lines=tuple(line for line in lines if line.text))

    def _add_entry(
        self, rows: Sequence[LabelledRow], entry: Entry | None, spoiled: Spoiled, period: str
    ) -> None:
        """An entry that was not found is wrong in every measure, and unmarked."""
        label, count = rows[0], self.count
        words = [
            (piece.tag, *read)
            for row in rows
            for piece, read in zip(row.pieces, spoiled[row.row], strict=True)
        ]
        people = _people([tag for tag, _, _ in words])
        fields = [
            _is_right(entry, name, tag, words, people[0])
            for name, tag in zip(NAME_FIELDS, NAMES, strict=True)
        ]
        right, marked = all(fields), bool(entry and entry.doubtful.keys() & {"name_text", *NAME_FIELDS})
        count.update({"entries": 1, period: 1, f"{period} right": right, "marked": marked})
        count.update(unmarked=not (right or marked), named=bool(entry and len(entry.people) == len(people)))
        sexes = [piece.sex for row in rows for piece in row.pieces if piece.tag == Tag.GIVEN]
        count.update(sexes=bool(sexes), sex=bool(entry and sexes[:1] == [entry.sex]))
        sized = label.persons is None or bool(entry and entry.persons == label.persons)
        if label.persons:
            count.update(sizes=1, size=sized, families=label.persons > 1, family=label.persons > 1 and sized)
        found = [(own.birth_year, own.birth_month, own.birth_day) for own in entry.people] if entry else []
        born = [found[at : at + 1] == [(*birth, None, None)[:3]] for at, birth in enumerate(label.births)]
        count.update(births=len(born), birth=sum(born))
        if entry:
            self.chances += zip(
                map(entry.people[0].probabilities.__getitem__, NAME_FIELDS), fields, strict=True
            )
        if not (right and sized and all(born)):
            got = [entry.persons, found, *(getattr(entry, name) for name in NAME_FIELDS)] if entry else []
            text = " ".join(f"{word}/{tag}" for tag, word, _ in words)
            self.faults.append(f"{text} -> {' | '.join(map(str, got)) or 'no entry'}{' (marked)' * marked}")

    def report(self) -> Iterator[str]:
        for title, part, whole in (
            ("All three name fields right, early books", "early right", "early"),
            ("All three name fields right, later books", "later right", "later"),
            ("Wrong and unmarked", "unmarked", "entries"),
            ("Marked", "marked", "entries"),
            ("Sex right", "sex", "sexes"),
            ("The right number of named people", "named", "entries"),
            ("Births right", "birth", "births"),
            ("Persons right", "size", "sizes"),
            ("Persons right, of several", "family", "families"),
        ):
            if self.count[whole]:
                yield f"{title}: {self.count[part] / self.count[whole]:.1%} of {self.count[whole]}"
        for low, high in pairwise(STEPS):
            if within := [pair for pair in self.chances if low <= pair[0] < high]:
                said, were = map(fmean, zip(*within, strict=True))
                yield f"{len(within)} name fields of mean probability {said:.3f}: {were:.3f} right"


def _people(tags: Sequence[Tag]) -> list[range]:
    """The words of each person that the labels name."""
    starts, given, parted = [0], False, False
    for at, tag in enumerate(tags):
        if tag == Tag.GIVEN and given and parted:
            starts.append(at)
        given |= tag == Tag.GIVEN
        parted = given and tag != Tag.GIVEN and (parted or tag in (*RELATIVES, Tag.SURNAME, Tag.PATRONYMIC))
        parted |= given and tag == Tag.OTHER and len(starts) > 1
    return [range(start, end) for start, end in pairwise([*starts, len(tags)])]


def _is_right(
    entry: Entry | None, name: str, tag: Tag, words: Sequence[tuple[Tag, str, str]], own: range
) -> bool:
    """Only written words are scored. A space that was misread as a letter may go to either word."""
    if entry is None:
        return False
    chosen = [at for at in own if words[at][0] == tag]
    written = _letters("".join(words[at][1] for at in chosen))
    strays = sum(len(_letters(words[at][2])) for at in {*chosen, *(at - 1 for at in chosen if at)})
    found = "" if name in entry.inferred else _letters(getattr(entry, name))
    return Levenshtein.distance(written, found) <= strays


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))
