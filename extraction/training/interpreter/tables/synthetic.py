"""Synthetic tables, labelled as the real ones are."""

from collections.abc import Iterator
from random import Random

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.columns.families import DIRECTED
from extraction.pipeline.interpretation.entries.row_kinds import RowKind
from extraction.pipeline.interpretation.words.lexicon import WORDS
from extraction.training.interpreter.labels import LabelledRow, LabelledTable
from extraction.training.interpreter.tables.clerk import Page, WrittenRow
from extraction.training.interpreter.tables.layouts import random_layout
from extraction.training.interpreter.tables.misreading import SPECKS
from extraction.training.interpreter.tables.wording import Wording, parishes
from records.domain.cells import Cell, CellKind, Line, OpeningCells, Side, Table
from records.domain.roles import Role

HOMES = 80  # parishes whose books are made up
ENTRIES = (1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 8, 10, 12, 12, 15, 20, 25, 30, 45)
_HEADED_AS = {role: roles[0] for roles in DIRECTED[:3] for role in roles}


def synthetic_tables(count: int, rng: Random) -> Iterator[LabelledTable]:
    """Tables as they were written and ruled, before anybody has misread them."""
    homes = rng.sample(parishes(), HOMES)
    for _ in range(count):
        roles, home, year = random_layout(rng), rng.choice(homes), rng.randint(1810, 1919)
        rows = Page(rng, roles, Wording(rng, home), year).write(rng.choice(ENTRIES))
        if rng.random() < 0.35:
            rows = [*_headings(roles, rng), *rows]
        if rng.random() < 0.3:
            rows = _loosely_ruled(rows, rng)
        for _ in range(rng.choice((0, 0, 0, 0, 1, 1, 2))):
            _misrule(roles, rows, rng)
        cells = (
            Cell(row, column, CellKind.LINE if text else CellKind.EMPTY, (Line(text),) * bool(text))
            for row, (_, texts) in enumerate(rows)
            for column, text in enumerate(texts)
        )
        years = (year - rng.randint(0, 15), year + rng.randint(1, 15))
        yield LabelledTable(
            OpeningCells("synthetic", (Table(Side.LEFT, tuple(cells)),)),
            rng.choice((BookFacts(home.id, *years),) * 3 + (BookFacts(),)),
            table=0,
            direction="",
            roles=tuple(roles),
            rows=tuple(LabelledRow(at, kind, "", (), None, ()) for at, (kind, _) in enumerate(rows) if kind),
        )


def _headings(roles: list[Role], rng: Random) -> Iterator[WrittenRow]:
    """A row or two of column headings. Some are missing, or stand over the next column too."""
    phrases = {role: listed.split(",") for role, listed in WORDS["headings"].items()}
    phrases[Role.PLACE] = [*phrases[Role.PLACE], *phrases[rng.choice((Role.PLACE_IN, Role.PLACE_OUT))]]
    phrases[Role.VILLAGE] = [*phrases[Role.VILLAGE], "mistä", "mihin"]
    phrases[Role.DATE] = [*phrases[Role.DATE], *phrases[Role.DAY]]
    phrases[Role.CERTIFICATE_DATE] = [*phrases[Role.CERTIFICATE_DATE], *phrases[Role.DAY], "datum"]
    for _ in range(rng.choice((1, 1, 2))):
        texts: list[str] = []
        for role in roles:
            own = (
                rng.choice(phrases.get(_HEADED_AS.get(role, role), phrases[Role.OTHER])).strip().capitalize()
            )
            texts.append(rng.choice((own,) * 8 + ("", rng.choice(phrases[Role.OTHER]).strip(), *texts[-1:])))
        yield None, texts


def _loosely_ruled(rows: list[WrittenRow], rng: Random) -> list[WrittenRow]:
    """The rows as found where none are ruled: with rows of specks, and cells that fell off their entry."""
    found: list[WrittenRow] = []
    share = rng.choice((0.03, 0.1, 0.2))
    for kind, texts in rows:
        found.append((kind, texts))
        if rng.random() < share:
            extra, at = [""] * len(texts), rng.randrange(len(texts))
            if (
                kind in (RowKind.ENTRY, RowKind.CONTINUATION)
                and 0 < len(texts[at]) < 12
                and rng.random() < 0.6
            ):
                extra[at], texts[at] = texts[at], ""
                found.append((RowKind.CONTINUATION, extra))
                continue
            for at in rng.choices(range(len(texts)), k=rng.choice((0, 1, 1, 2, 3))):
                extra[at] = rng.choice(SPECKS)
            found.append((None, extra))
    return found


def _misrule(roles: list[Role], rows: list[WrittenRow], rng: Random) -> None:
    """Loses a column, or finds one too many. That is blank, or has the ends of its neighbour's words."""
    at = rng.choice((0, len(roles) - 1, *[rng.randrange(len(roles))] * 4))
    if rng.random() < 0.25 and roles[at] is not Role.NAME:
        del roles[at]
        for _, texts in rows:
            del texts[at]
        return
    spilled, after = rng.choice((0, 0, 0.1, 0.4)), rng.randint(0, 1)
    roles.insert(at + after, Role.OTHER)
    for _, texts in rows:
        text, cut = texts[at], rng.randint(1, 3)
        if len(text) < 5 or rng.random() >= spilled:
            texts.insert(at + after, "")
        else:
            cut = len(text) - cut if after else cut
            texts[at : at + 1] = text[:cut].strip(), text[cut:].strip()
