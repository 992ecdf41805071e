"""Tells where the entries of running text begin, with a fitted sequence model."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from extraction.pipeline.interpretation.entries.row_kinds import RowKind, ToldRow
from extraction.pipeline.interpretation.places.spellings import Spellings
from extraction.pipeline.interpretation.prose.line_features import line_features
from extraction.pipeline.interpretation.sequence_model import FOLDER, SequenceModel
from extraction.pipeline.interpretation.tables.sheets import Row, Sheet

WEIGHTS = FOLDER / "lines.npz"
UNLIKELY = 1e-9


class State(NamedTuple):
    """The chain remembers what the entry has had so far, since one that lacks either part goes on."""

    kind: RowKind
    named: bool = False
    placed: bool = False


_OF_ENTRIES = (RowKind.ENTRY, RowKind.CONTINUATION)
KINDS = (*_OF_ENTRIES, RowKind.HEADING, RowKind.STRAY)
STATES = (
    *map(State._make, product(_OF_ENTRIES, (False, True), (False, True))),
    State(RowKind.HEADING),
    State(RowKind.STRAY),
)
_KIND_OF = np.array([[state.kind == kind for kind in KINDS] for state in STATES], np.float64)


@cache
def shipped_model() -> SequenceModel:
    return SequenceModel.load(WEIGHTS)


def written_lines(sheet: Sheet) -> list[Row]:
    return [row for row in sheet.rows if any(row.texts) or row.mark]


def tell_lines(
    sheets: Sequence[Sheet], spellings: Spellings, model: SequenceModel | None = None
) -> list[list[ToldRow]]:
    """For each sheet, what each written line is. The first may continue the page before."""
    rows = {sheet: own for sheet in sheets if (own := written_lines(sheet))}
    features = [line_features(sheet, own, spellings) for sheet, own in rows.items()]
    chances = dict(zip(rows, (model or shipped_model()).probabilities(features), strict=True)) if rows else {}
    return [
        list(_decoded(rows[sheet], chances[sheet] @ _KIND_OF)) if sheet in rows else [] for sheet in sheets
    ]


def _decoded(rows: Sequence[Row], chances: np.ndarray) -> Iterator[ToldRow]:
    """A row that a person marked is one whole entry, or none."""
    for row, above, own in zip(rows, [None, *rows], chances.tolist(), strict=False):
        allowed = dict(zip(KINDS, own, strict=True))
        if above and above.mark and above.mark.entry:
            allowed[RowKind.STRAY] += allowed.pop(RowKind.CONTINUATION)
        if row.mark:
            kinds = (RowKind.ENTRY,) if row.mark.entry else (RowKind.HEADING, RowKind.STRAY)
            allowed = {kind: allowed[kind] + UNLIKELY for kind in kinds}
        kind = max(allowed, key=allowed.__getitem__)
        yield ToldRow(row, kind, allowed[kind] / sum(allowed.values()), 1.0, False)
