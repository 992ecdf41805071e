"""Writes a synthetic page of a migration book as text, row by row, and says what kind each row is."""

import textwrap
from dataclasses import replace
from datetime import date, timedelta
from random import Random

from extraction.pipeline.interpretation.columns.families import (
    COUNTS,
    DATES,
    DIRECTED,
    FEMALES,
    MALES,
    NUMBERS,
    PLACES,
)
from extraction.pipeline.interpretation.entries.row_kinds import RowKind
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE, WORDS
from extraction.training.interpreter.tables.wording import Mover, Wording
from records.domain.cells import DITTO
from records.domain.roles import Role

WrittenRow = tuple[RowKind | None, list[str]]  # None for a row that says nothing
_SHARED = (
    *DATES,
    *PLACES,
    Role.YEAR,
    Role.VILLAGE,
    Role.HOUSE_NUMBER,
    Role.COMMUNION_PAGE,
    Role.CERTIFICATE_DATE,
    Role.CERTIFICATE_NUMBER,
)  # by the members of a household
_WRAPPED = (*PLACES, Role.VILLAGE, Role.NOTES, Role.TITLE)
_ARRIVING, _LEAVING = ([roles[way] for roles in DIRECTED] for way in (1, 2))
_TOTALS = (
    ("Transport",) * 6 + ("Siirto",) * 5 + ("Summa", "Yhteensä", "Transp.", "Siirros", "Total", "S:a", "")
)


class Page:
    def __init__(self, rng: Random, roles: list[Role], wording: Wording, year: int) -> None:
        pick = rng.choice
        self.rng, self.roles, self.wording = rng, roles, wording
        self.rows: list[WrittenRow] = []
        self.day = date(year, 1, 1) + timedelta(days=pick((0, rng.randint(0, 364), rng.randint(270, 364))))
        self.days_between = pick((0.15, 0.5, 1, 2, 2, 4, 4, 8, 20))
        so_far = int(self.day.timetuple().tm_yday / self.days_between)
        self.numbers = [so_far, int(so_far * rng.uniform(0.6, 1.4))]  # of arrivals and of departures
        self.sums = [int(so_far * rng.uniform(0.5, 1)) for _ in range(2)]
        self.writers = [wording.column(role) for role in roles]
        self.used = [self._use_of(role) for role in roles]
        self.above = [""] * len(roles)
        repeat = pick((DITTO,) * 5 + ("", None, None))
        self.repeats = [repeat if rng.random() < 0.7 else pick((DITTO, "", None)) for _ in roles]
        self.stop, self.no_count = pick(("", "", ".")), pick(("",) * 10 + ("-", DITTO))
        born = Role.BIRTH_DATE in roles
        self.own_rows = rng.random() < (0.8 if born else 0.25)  # for the members of a household
        self.head_counts_all = rng.random() < 0.15 and any(role in COUNTS for role in roles)
        self.numbered = pick(("households",) * 14 + ("persons",) * 5 + ("lines",) * (rng.random() < 0.3))
        self.line = pick((200, 200, 60, 60, 48, 40, 34, 28, 22))  # characters of a name that a row holds
        self.figures_last = pick((0, 0, 0.5, 1, 1))  # the chance that counts stand on an entry's last line
        self.split = roles.index(Role.NAME) if rng.random() < 0.93 else -1  # columns after it go with them
        self.families = pick((0.1, 0.2, 0.35))

    def write(self, entries: int) -> list[WrittenRow]:
        rng, totals = self.rng, self.rng.random() < 0.55 and any(role in COUNTS for role in self.roles)
        if rng.random() < 0.1:
            self._title()
        if totals and self.numbers[0] and rng.random() < 0.8:
            self._total()
        while sum(kind in (RowKind.ENTRY, RowKind.MEMBER) for kind, _ in self.rows) < entries:
            before, self.day = (
                self.day,
                self.day + timedelta(days=round(rng.expovariate(1 / self.days_between))),
            )
            if self.day.year != before.year:
                if totals:
                    self._total()
                self._title()
                self.numbers, self.sums = [0, 0], [0, 0]
            elif self.day.month != before.month and Role.DAY in self.roles and Role.MONTH not in self.roles:
                self._aside(RowKind.HEADING, self.wording.month(self.day))
            elif rng.random() < 0.005:
                self._aside(None, self.wording.phrase("note"))
            self._household()
        for _ in range(rng.choice((1, 1, 1, 1, 2)) * totals):
            self._total()
        return self.rows

    def _use_of(self, role: Role) -> float:
        """The share of entries for which the clerk fills the column."""
        if role in (Role.NOTES, Role.OTHER):
            return self.rng.choice((0, 0, 0, 0.05, 0.15, 0.4, 1))
        if role in (*PLACES, *DATES, *NUMBERS, *COUNTS, Role.NAME):
            return self.rng.choice((1,) * 12 + (0.97,) * 6 + (0.8,))
        return self.rng.choice((1,) * 8 + (0.9, 0.9, 0.5, 0.15, 0))

    def _household(self) -> None:
        rng, mover = self.rng, self.wording.mover(self.day)
        way = rng.randint(0, 1) if any(role in _ARRIVING for role in self.roles) else 0
        sexes = [mover.sex]
        if rng.random() < self.families * (1.6 if mover.sex == MALE else 0.4):
            sexes += [FEMALE] * (mover.sex == MALE)
            sexes += rng.choices((MALE, FEMALE), k=rng.choice((0, 0, 1, 1, 2, 3, 4, 6)) or len(sexes) == 1)
        apart = self.own_rows or (len(sexes) == 2 and rng.random() < 0.05)
        company = len(sexes) > 1 and not apart and rng.random() < 0.85
        name = self.wording.name(mover.sex, company=company)
        self._entry(
            RowKind.ENTRY, mover, name, way, sexes if self.head_counts_all or not apart else sexes[:1]
        )
        for sex in sexes[1:] if apart else ():
            member = replace(mover, sex=sex, age=rng.randint(0, mover.age))
            counted = [] if self.head_counts_all else [sex]
            # With no count, birth or number of their own, they are more of the head's entry.
            alone = Role.BIRTH_DATE in self.roles or counted or self.numbered != "households"
            kind = RowKind.MEMBER if alone else RowKind.CONTINUATION
            self._entry(kind, member, self.wording.name(sex, member=True), way, counted)

    def _entry(self, kind: RowKind, mover: Mover, name: str, way: int, counted: list[str]) -> None:
        rng, first = self.rng, kind is RowKind.ENTRY
        counts = [counted.count(MALE), counted.count(FEMALE)]
        self.sums = [total + count for total, count in zip(self.sums, counts, strict=True)]
        lines = self._wrapped(name, self.line) if rng.random() > 0.01 or not counted else [""]
        rows = [[""] * len(self.roles) for _ in lines]
        late = rng.random() < self.figures_last
        for column, role in enumerate(self.roles):
            if role in (_ARRIVING if way else _LEAVING):
                at_home = role in PLACES and self.repeats[column] is None
                texts = [self.wording.own_parish() if at_home else self.no_count * (role in COUNTS)]
            elif role is Role.NAME:
                texts = lines
            elif role in NUMBERS:
                count = len(lines) if self.numbered == "lines" else int(first or self.numbered == "persons")
                texts = [f"{self.numbers[way] + at + 1}{self.stop}" for at in range(count)]
                self.numbers[way] += count
            elif role in COUNTS:
                count = counts[0] if role in MALES else counts[1] if role in FEMALES else sum(counts)
                texts = [f"{count}{self.stop}" if count else self.no_count * bool(counted)]
            else:
                texts = [self._cell(column, mover, first)]
                if role in _WRAPPED and len(lines) > 1 and rng.random() < 0.3:
                    texts = self._wrapped(texts[0], max(5, len(texts[0]) * 2 // 3))
            start = max(len(lines) - len(texts), 0) if late and column > self.split else 0
            for row, text in zip(rows[start:], texts, strict=False):
                row[column] = text if role is Role.NAME or rng.random() < self.used[column] else ""
        if len(lines) > 1 and rng.random() < 0.1:
            self._overrun(rows)
        self.rows += zip([kind] + [RowKind.CONTINUATION] * (len(rows) - 1), rows, strict=True)

    def _overrun(self, rows: list[list[str]]) -> None:
        """Lets a long entry run on over the next columns, or gives it its count twice."""
        after = self.roles.index(Role.NAME) + 1
        for row in rows:
            words = self.wording.phrase("note").split()
            for column, word in zip(range(after, len(self.roles)), words, strict=False):
                row[column] = row[column] if self.roles[column] in COUNTS else word
        for column, role in enumerate(self.roles):
            if role in COUNTS and self.rng.random() < 0.15:
                rows[0][column] = rows[-1][column] = rows[0][column] or rows[-1][column]

    def _cell(self, column: int, mover: Mover, first: bool) -> str:
        role, repeat, above = self.roles[column], self.repeats[column], self.above[column]
        text = above if role in _SHARED and not first else self.writers[column](mover)
        if role in (*PLACES, Role.BIRTH_PLACE, Role.VILLAGE) and above and self.rng.random() < 0.15:
            text = above
        self.above[column] = text
        if text == above and role is not Role.BIRTH_DATE and self.rng.random() < 0.95:
            if repeat is None and not first:
                return ""
            if repeat == DITTO or (repeat == "" and (role in (*DATES, Role.YEAR) or not first)):
                return repeat
        return text + self.stop * text[-1:].isdigit()

    def _wrapped(self, text: str, width: int) -> list[str]:
        """The text's lines. A word may be cut, with a hyphen or without."""
        if len(text) <= width:
            return [text]
        cut = width - self.rng.randint(0, 4)
        if self.rng.random() < 0.4 and text[cut - 2 : cut + 2].isalpha():
            return [text[:cut] + self.rng.choice(("-", "-", "-", "", "=")), *self._wrapped(text[cut:], width)]
        first = textwrap.wrap(text, width, break_on_hyphens=False)[0]
        return [first, *self._wrapped(text[len(first) :].strip(), width)]

    def _total(self) -> None:
        rng = self.rng
        sums = {**dict.fromkeys(MALES, self.sums[0]), **dict.fromkeys(FEMALES, self.sums[1])}
        sums[Role.PERSONS] = sum(self.sums)
        texts = [str(sums.get(role) or "") for role in self.roles]
        before_counts = next(at for at, role in enumerate(self.roles) if role in COUNTS) - 1
        at, word = (
            rng.choice((self.roles.index(Role.NAME), before_counts, before_counts, 0)),
            rng.choice(_TOTALS),
        )
        if at > 0 and rng.random() < 0.15:
            cut = rng.randint(0, len(word))
            texts[at - 1], word = texts[at - 1] or word[:cut], word[cut:]
        texts[at] = texts[at] or word
        if rng.random() < 0.05:  # a spreadsheet adds up every column of figures
            added = (*NUMBERS, Role.DAY, Role.COMMUNION_PAGE)
            texts = [
                text or str(rng.randint(20, 5000)) * (role in added)
                for text, role in zip(texts, self.roles, strict=True)
            ]
        self.rows.append((RowKind.TOTAL, texts))

    def _title(self) -> None:
        rng, year = self.rng, self.day.year
        named = " ".join(
            rng.choice(rng.choice(list(WORDS["directions"].values())).split(",")).split()
        ).capitalize()
        forms = (
            f"{year}",
            f"{year}",
            f"{year}.",
            f"År {year}",
            f"v. {year}",
            f"Vuonna {year}",
            f"{named} {year}",
            named,
        )
        self._aside(RowKind.HEADING, rng.choice(forms))

    def _aside(self, kind: RowKind | None, text: str) -> None:
        """Writing across the table, which its rules may cut."""
        rng, texts = self.rng, [""] * len(self.roles)
        at = rng.choice((self.roles.index(Role.NAME),) * 3 + (0, rng.randrange(len(texts))))
        cut = rng.randint(0, len(text)) if at + 1 < len(texts) and rng.random() < 0.15 else len(text)
        texts[at] = text[:cut]
        if text[cut:]:
            texts[at + 1] = text[cut:]
        self.rows.append((kind, texts))
