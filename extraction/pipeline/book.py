"""The steps from a book's scans to its entries. `extract` and the workers both run these, in this order.

Workers share the first two out as jobs. Last, both compare the fingerprints of all books, in
`duplicates.pairs`. A new step goes into `read_cells` if it needs the picture, else into `interpret_book`.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from extraction.pipeline.duplicates.fingerprints import Fingerprint, fingerprints_of
from extraction.pipeline.embargo.bounds import Bounds, bounds_of, raised
from extraction.pipeline.facts import BookFacts
from extraction.pipeline.inputs.formats.year_files import with_years
from extraction.pipeline.inputs.sides import with_named_side
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.entry import Interpretation
from extraction.pipeline.interpretation.understood import with_understood
from extraction.pipeline.layout.methods import load_analyser
from extraction.pipeline.layout.template import Template, column_counts, odd_openings
from extraction.pipeline.opening import read_opening
from extraction.pipeline.orienting import usual_orientation
from extraction.pipeline.recognition.readers import Reader
from records.domain.cells import Heading, OpeningCells
from records.domain.gazetteer import Gazetteer
from records.domain.orientation import Orientation


@dataclass(frozen=True, slots=True)
class InterpretedBook:
    cells: list[OpeningCells]  # as the interpreter saw them
    interpretation: Interpretation
    fingerprints: dict[int, Fingerprint]  # by position, of the openings that have entries
    bounds: Bounds | None


def read_cells(
    scan: np.ndarray,
    image: str,
    reader: Reader,
    template: Template | None,
    layout: str | None = None,
    earlier: Sequence[Orientation] = (),
    device: str = "cpu",
) -> OpeningCells:
    """1. Read each scan whose cells were not brought. `earlier` are of the book's scans read so far."""
    return read_opening(
        scan, image, reader, load_analyser(layout, template, device), usual_orientation(earlier)
    )


def second_readings(
    cells: Sequence[OpeningCells], read: Container[int], scanned: Container[int]
) -> Iterator[tuple[int, int]]:
    """2. Read again each opening with odd columns. Gives its position, and that of its template."""
    odd = odd_openings([column_counts(opening) for opening in cells])
    return ((position, template) for position, template in odd if position in read and template in scanned)


def interpret_book(
    cells: Sequence[OpeningCells],
    years: Sequence[Sequence[Heading]],
    facts: BookFacts,
    gazetteer: Gazetteer,
    *,
    embargo: bool,
) -> InterpretedBook:
    """3. Interpret the cells, with each opening's `years` from year files and the gazetteer's spellings."""
    cells = [with_years(opening, own) for opening, own in zip(cells, years, strict=True)]
    cells = [with_named_side(opening) for opening in cells]
    interpretation = interpret(cells, facts, gazetteer)
    fingerprints = fingerprints_of(interpretation.entries)
    entries = with_understood(interpretation.entries, cells, gazetteer)
    # The page sets the bounds. What a person understood can only make them later.
    bounds = raised(bounds_of(cells, interpretation.entries, facts), entries) if embargo else None
    return InterpretedBook(cells, replace(interpretation, entries=entries), fingerprints, bounds)
