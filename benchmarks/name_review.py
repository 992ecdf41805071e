"""The surname errors that are left when a simulated reviewer, who knows the labels, checks some of the names.

python -m benchmarks.real_scans FOLDER --keep DIR
python -m benchmarks.name_review FOLDER DIR

The reviewer types the labelled name, and its surname is then found as in any typed name.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks.real_scans import UNSCORED, Row, letters, pair, read_rows
from extraction.pipeline.facts import BookFacts
from extraction.pipeline.inputs.formats.pagexml.reading import read_page
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.entry import Entry
from extraction.review.names import least_sure_word, name_in_pieces
from records.domain.cells import Line, OpeningCells
from records.domain.repairs.geometry import holding
from records.domain.roles import Role

SHARES = (0, 0.1, 0.25, 0.5, 1)


class Name(NamedTuple):
    doubt: float  # by which the queue is ordered
    wrong: bool
    wrong_once_typed: bool


def paired(labels: Sequence[Row], entries: Sequence[Entry]) -> list[Entry | None]:
    found = []
    for side in dict.fromkeys(label["side"] for label in labels):
        own = [entry for entry in entries if entry.side == side]
        rows = [
            {"name_text": one.name_text, "number": str(one.number), "at": str(at)}
            for at, one in enumerate(own)
        ]
        found += [
            row and own[int(row["at"])] for row in pair([one for one in labels if one["side"] == side], rows)
        ]
    return found


def with_names_typed(
    cells: OpeningCells, labels: Sequence[Row], entries: Sequence[Entry | None]
) -> OpeningCells:
    read = {
        (index, cell.row, cell.column): cell
        for index, table in enumerate(cells.tables)
        for cell in table.cells
    }
    for label, entry in zip(labels, entries, strict=True):
        own = [at for at in (entry.cells.get(Role.NAME, ()) if entry else ()) if read[at].text]
        texts = (
            name_in_pieces(label["name_text"], [[line.text for line in read[at].lines] for at in own])
            if own
            else []
        )
        for at, text in zip(own, texts, strict=True):
            read[at] = replace(
                holding(read[at], [Line(one, typed=True) for one in text.splitlines()]), corrected=True
            )
    tables = (
        replace(table, cells=tuple(read[index, cell.row, cell.column] for cell in table.cells))
        for index, table in enumerate(cells.tables)
    )
    return replace(cells, tables=tuple(tables))


def names_of(labels: Sequence[Row], cells: OpeningCells) -> Iterator[Name]:
    """One for each labelled surname that has a record."""
    before = paired(labels, interpret([cells], BookFacts()).entries)
    after = paired(labels, interpret([with_names_typed(cells, labels, before)], BookFacts()).entries)
    for label, entry, typed in zip(labels, before, after, strict=True):
        if entry and label["surname"] != UNSCORED:
            wrong = (
                one is None or letters(one.surname) != letters(label["surname"]) for one in (entry, typed)
            )
            yield Name(least_sure_word(entry, entry.name_readings)[0], *wrong)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("kept", type=Path, help="the PAGE XML that `real_scans --keep` left")
    options = parser.parse_args()
    names = [
        name
        for page in sorted(options.kept.glob("*.xml"))
        for name in names_of(
            read_rows(options.labels / f"{page.stem}.csv"), read_page(page.read_bytes(), page.name)
        )
    ]
    names.sort(key=lambda name: -name.doubt)
    wrong, at_last = sum(name.wrong for name in names), sum(name.wrong_once_typed for name in names)
    print(f"{len(names)} names. Surname errors left:\nreviewed   queue  random (expected)")
    for share in SHARES:
        done = round(share * len(names))
        left = sum(name.wrong_once_typed for name in names[:done]) + sum(name.wrong for name in names[done:])
        print(f"{share:8.0%} {left:7} {wrong - (wrong - at_last) * done / len(names):7.1f}")


if __name__ == "__main__":
    main()
