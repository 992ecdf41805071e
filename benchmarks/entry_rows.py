"""Rows on held-out annotated pages: as layout analysis finds them, and once entries are joined.

python -m benchmarks.entry_rows FOLDER [--training-parishes]
"""

import argparse
from dataclasses import replace
from pathlib import Path

from extraction.evaluation.pages import find_pages, is_held_out
from extraction.evaluation.structure import Counts, compare
from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.opening import read_opening
from extraction.pipeline.recognition.readers import BUILTIN, load_reader
from records.domain.cells import OpeningCells


def joined(opening: OpeningCells) -> OpeningCells:
    """The opening with each entry's rows numbered as one. Rows of no entry stay as they are."""
    first: dict[tuple[int, int], int] = {}
    for entry in interpret([opening], BookFacts(every_page=True)).entries:
        rows = {address[:2] for addresses in entry.cells.values() for address in addresses}
        first |= {(table, row): min(own for at, own in rows if at == table) for table, row in rows}
    tables = (
        replace(table, cells=tuple(replace(c, row=first.get((at, c.row), c.row)) for c in table.cells))
        for at, table in enumerate(opening.tables)
    )
    return replace(opening, tables=tuple(tables))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--training-parishes", action="store_true", help="measure those instead")
    options = parser.parse_args()
    reader, totals = load_reader(BUILTIN), {"As found": Counts(), "Entries joined": Counts()}
    with find_pages([options.folder], lambda name: is_held_out(name) != options.training_parishes) as corpus:
        for page in (files.load() for files in corpus.pages if files.page):
            assert page.annotation
            found = read_opening(page.grey, page.name, reader)
            for title, cells in zip(totals, (found, joined(found)), strict=True):
                totals[title] += compare(page.annotation, cells, page.key_points).rows.counts
    for title, rows in totals.items():
        print(f"{title}: F1 {rows.f1:.3f}, with {rows.right} right, {rows.false} false, {rows.missed} missed")


if __name__ == "__main__":
    main()
