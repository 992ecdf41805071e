"""Pools the pages' scores into the paper's tables, beside its own figures."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extraction.evaluation.scoring import PageScore
from extraction.evaluation.structure import VERDICTS, Counts, share
from extraction.evaluation.writing import Reading
from records.domain.cells import CellKind

# Vesalainen et al. 2025, on their test set.
PAPER_SKEW = {
    "Base": "0.33 ± 0.78, -0.06 ± 0.53, -0.28 ± 0.77",
    "Stage I": "0.17 ± 0.62, -0.15 ± 0.43, -0.27 ± 0.64",
    "De-skewed": "0.08 ± 0.59, 0.06 ± 0.82, -0.005 ± 0.69",
}
PAPER_STRUCTURE = {
    "tables": {
        "preprinted": "93.2 93.2 100.0 96.5",
        "handdrawn": "95.4 95.4 100.0 97.6",
        "all": "94.2 94.2 100.0 97.0",
    },
    "rows": {
        "preprinted": "95.1 96.4 98.7 97.5",
        "handdrawn": "87.9 93.7 93.4 93.6",
        "all": "91.4 95.1 96.0 95.5",
    },
    "columns": {
        "preprinted": "96.1 99.1 96.9 98.0",
        "handdrawn": "92.4 98.3 93.9 96.1",
        "all": "94.4 98.7 95.6 97.1",
    },
}
PAPER_KINDS = {
    CellKind.LINE: ("single-line", "96.3 87.3 91.6"),
    CellKind.EMPTY: ("empty", "81.2 96.7 88.3"),
    CellKind.DITTO: ("repetition", "79.4 87.1 83.1"),
    CellKind.LINES: ("multi-line", "67.9 69.6 68.7"),
}
PAPER_TEXT = {"textual": "28.2 0.19 12.2", "numeric": "65.8 0.18 3.2", "all": "49.9 0.19 7.0"}
PAPER_YEARS = {"interpreted": "91.6 83.1 87.2 (with an LLM)", "as read": "89.2 80.0 84.4"}
PAPER_VERDICTS = dict(zip(VERDICTS, ("52.1", "14.6", "17.2", "7.8", "8.3 (a table split)"), strict=True))

Value = float | int | str | None
Row = tuple[str, Sequence[Value], str]  # a label, our figures, and the paper's


@dataclass(frozen=True, slots=True)
class Result:
    """One table of the report."""

    key: str
    title: str
    columns: tuple[str, ...]
    rows: list[Row]
    needs: str = ""  # what the annotations must hold for it


def summarise(scores: Sequence[PageScore]) -> list[Result]:
    detections = zip((5, 6, 7), PAPER_STRUCTURE, strict=True)
    lines, cells = [r for s in scores for r in s.lines], [r for s in scores for r in s.cells]
    return [
        _skew(scores),
        *(_detection(scores, number, part) for number, part in detections),
        _kinds(scores),
        _text("lines", "Table 9. Text of annotated lines", lines, True),
        _years(scores),
        _end_to_end(scores),
        _text("cells", "End to end. Text found in annotated cells", cells, False),
    ]


def as_text(results: Sequence[Result]) -> Iterator[str]:
    for result in results:
        yield f"\n{result.title}"
        if not result.rows:
            yield f"  Not measured: it needs {result.needs}."
            continue
        grid = [("", *result.columns), *((label, *map(shown, values)) for label, values, _ in result.rows)]
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        papers = ["the paper" if any(row[2] for row in result.rows) else "", *(row[2] for row in result.rows)]
        for (label, *values), paper in zip(grid, papers, strict=True):
            figures = "  ".join(value.rjust(width) for value, width in zip(values, widths[1:], strict=True))
            yield f"  {label.ljust(widths[0])}  {figures}" + (f"  | {paper}" if paper else "")


def as_data(results: Sequence[Result]) -> dict[str, dict[str, dict[str, Value]]]:
    return {
        result.key: {
            label: dict(zip(result.columns, values, strict=True)) for label, values, _ in result.rows
        }
        for result in results
    }


def shown(value: Value) -> str:
    return "-" if value is None else str(value)


def _percent(*shares: float | None) -> list[Value]:
    return [None if value is None else round(100 * value, 1) for value in shares]


def _skew(scores: Sequence[PageScore]) -> Result:
    rows: list[Row] = []
    for stage, paper in PAPER_SKEW.items():
        if angles := [score.angles[stage] for score in scores if stage in score.angles]:
            edges = zip(*angles, strict=True)
            figures = [f"{statistics.fmean(edge):.2f} ± {statistics.pstdev(edge):.2f}" for edge in edges]
            rows.append((stage, [*figures, len(angles)], paper))
    columns = "left", "middle", "right", "openings"
    return Result("skew", "Table 4. Skew, in degrees from vertical", columns, rows, "key points")


def _detection(scores: Sequence[PageScore], number: int, part: str) -> Result:
    rows: list[Row] = []
    for layout, paper in PAPER_STRUCTURE[part].items():
        if own := [s.structure for s in scores if s.structure and layout in ("all", s.layout)]:
            total = sum((getattr(structure, part).counts for structure in own), Counts())
            figures = _percent(total.accuracy, total.recall, total.precision, total.f1)
            rows.append((layout, [*figures, total.support], paper))
    columns = "accuracy", "recall", "precision", "F1", "support"
    return Result(part, f"Table {number}. Detection of {part}, %", columns, rows, "PAGE XML")


def _kinds(scores: Sequence[PageScore]) -> Result:
    pairs = sum((score.kinds for score in scores), Counter())
    rows: list[Row] = []
    figures, supports = [], []
    for kind, (label, paper) in PAPER_KINDS.items():
        false = sum(pairs[other, kind] for other in CellKind if other != kind)
        missed = sum(pairs[kind, other] for other in CellKind if other != kind)
        counts = Counts(pairs[kind, kind], false, missed)
        if counts.support:
            figures.append((counts.precision or 0, counts.recall or 0, counts.f1 or 0))
            supports.append(counts.support)
            rows.append((label, [*_percent(*figures[-1]), counts.support], paper))
    if total := pairs.total():
        accuracy = sum(pairs[kind, kind] for kind in CellKind) / total
        rows.append(("accuracy", [*_percent(None, None, accuracy), total], "88.6"))
        for label, weights, paper in (
            ("macro", None, "81.2 85.2 82.9"),
            ("weighted", supports, "89.5 88.6 88.8"),
        ):
            means = (statistics.fmean(column, weights) for column in zip(*figures, strict=True))
            rows.append((f"{label} average", [*_percent(*means), total], paper))
    return Result(
        "kinds", "Table 8. Cell types, %", ("precision", "recall", "F1", "support"), rows, "typed cells"
    )


def _text(key: str, title: str, readings: list[Reading], in_paper: bool) -> Result:
    rows: list[Row] = []
    for label, paper in PAPER_TEXT.items():
        if own := [r for r in readings if label in ("all", "textual" if r.is_textual else "numeric")]:
            length = sum(len(reading.truth) for reading in own)
            exact = _percent(sum(not reading.edits for reading in own) / len(own))
            cer = round(sum(reading.edits for reading in own) / length, 3)
            rows.append(
                (label, [*exact, cer, round(length / len(own), 1), len(own)], paper if in_paper else "")
            )
    return Result(key, title, ("exact %", "CER", "length", "support"), rows, "transcribed lines and a reader")


def _years(scores: Sequence[PageScore]) -> Result:
    rows: list[Row] = []
    for stage, paper in PAPER_YEARS.items():
        total = sum((score.years[stage] for score in scores if score.years), Counts())
        if total.support:
            rows.append((stage, [*_percent(total.precision, total.recall, total.f1), total.support], paper))
    columns = "precision", "recall", "F1", "support"
    return Result(
        "years", "Table 10. Years of each page, %", columns, rows, "a year file or transcribed headings"
    )


def _end_to_end(scores: Sequence[PageScore]) -> Result:
    structures = [score.structure for score in scores if score.structure]
    rows: list[Row] = []
    if structures:
        verdicts = Counter(structure.verdict for structure in structures)
        for verdict, paper in PAPER_VERDICTS.items():
            count = verdicts[verdict]
            rows.append((f"layout: {verdict}", [*_percent(count / len(structures)), count], paper))
        total = sum((structure.rows.counts for structure in structures), Counts())
        found = total.right + total.false
        figures = [*_percent(share(found, total.support)), found]
        rows.append(("rows found, of those annotated", figures, "91.0"))
    return Result(
        "end_to_end", "End to end. Tables and their columns, by opening", ("%", "count"), rows, "PAGE XML"
    )
