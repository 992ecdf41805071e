"""Scores one page against its annotations."""

from collections import Counter
from dataclasses import dataclass, field

from extraction.evaluation import skew, structure, writing
from extraction.evaluation.pages import AnnotatedPage, Years, years_in
from extraction.evaluation.structure import Counts, Structure
from extraction.evaluation.writing import Reading
from extraction.pipeline.facts import BookFacts
from extraction.pipeline.inputs import file_names as names
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.opening import kind_of
from extraction.pipeline.recognition.readers import Reader
from records.domain.cells import CellKind, OpeningCells, Outline, bounds


@dataclass(slots=True)
class PageScore:
    name: str
    layout: str
    angles: dict[str, skew.Angles] = field(default_factory=dict)  # by the row of Table 4
    structure: Structure | None = None
    kinds: Counter[tuple[CellKind, CellKind]] = field(default_factory=Counter)  # annotated, found
    lines: list[Reading] = field(default_factory=list)  # the reader alone
    cells: list[Reading] = field(default_factory=list)  # the whole pipeline
    years: dict[str, Counts] = field(default_factory=dict)  # by the row of Table 10


def score_page(
    page: AnnotatedPage, found: OpeningCells, reader: Reader | None, rough: Outline = ()
) -> PageScore:
    """Score what was found on a page. `rough` is the key points of YOLO's stage I."""
    score = PageScore(page.name, page.layout)
    if page.key_points:
        # An opening whose key points are not found stays as it is, and is counted so.
        score.angles["Base"] = skew.angles(page.key_points)
        if rough:
            score.angles["Stage I"] = skew.angles(page.key_points, rough)
        score.angles["De-skewed"] = skew.angles(page.key_points, found.key_points)
    if annotation := page.annotation:
        score.structure = structure.compare(annotation, found, page.key_points)
        for cell, lines in writing.found_in_cells(annotation, found):
            if cell.outline in annotation.typed:
                score.kinds[cell.kind, kind_of(lines)] += 1
            if writing.is_transcribed(cell) and writing.UNREADABLE not in cell.text:
                score.cells.append(
                    Reading(cell.text, " ".join(line.text for line in lines), bounds(cell.outline))
                )
        if reader:
            score.lines = writing.read_annotated_lines(annotation, page.grey, reader)
    if page.years:
        score.years["interpreted"] = _year_counts(page.years, _interpreted_years(found))
        score.years["as read"] = _year_counts(page.years, years_in(found.headings))
    return score


def _interpreted_years(found: OpeningCells) -> Years:
    """Interpret a page alone, since annotated pages are samples, with its file name's years."""
    years: Years = {}
    facts = BookFacts(None, *(names.find_years(found.image) or (None, None)))
    for entry in interpret([found], facts).entries:
        if entry.year:
            years.setdefault(entry.side, set()).add(entry.year)
    return years


def _year_counts(truth: Years, found: Years) -> Counts:
    true, given = ({(side, year) for side, years in own.items() for year in years} for own in (truth, found))
    return Counts(len(true & given), len(given - true), len(true - given))
