"""Writes one self-contained HTML page: the tables, the worst cells, and overlays of the worst openings."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape

import cv2
import numpy as np

from extraction.evaluation.scoring import PageScore
from extraction.evaluation.structure import Matching
from extraction.evaluation.summary import Result, shown
from extraction.evaluation.writing import cut

OVERLAYS = 40
WORST_CELLS = 60
WORST_CELLS_A_PAGE = 5  # one lost table must not fill the list
OVERLAY_WIDTH = 900
CROP_HEIGHT = 48
COLOURS = {"right": (180, 114, 0), "false": (0, 60, 220), "missed": (0, 200, 255)}  # BGR
LEGEND = "Blue: found rightly. Red: found, but not annotated. Yellow: annotated, but not found."
STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; margin: 2rem auto; max-width: 110rem; padding: 0 1rem }
table { border-collapse: collapse; margin-bottom: 1.5rem }
th, td { padding: .2rem .7rem; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, .words td, .words th, .paper { text-align: left }
caption { text-align: left; font-weight: 600; white-space: nowrap }
.paper { color: #666 } figure { margin: 0 0 2rem } figure img { width: 49%; margin-right: .5% }
"""


@dataclass
class Report:
    """Collects the worst cells and openings only, so that its size does not grow with the data."""

    overlays: list[tuple[float, str]] = field(default_factory=list)
    cells: list[tuple[float, str]] = field(default_factory=list)

    def add(self, score: PageScore, grey: np.ndarray) -> None:
        if structure := score.structure:
            parts = {"rows": structure.rows, "columns": structure.columns}
            errors = sum(1 - f1 for part in parts.values() if (f1 := part.counts.f1) is not None)
            images = "".join(_image(_overlay(grey, part), f"The {name}") for name, part in parts.items())
            counts = "; ".join(
                f"{name} {len(part.right)} right, {len(part.false)} false, {len(part.missed)} missed"
                for name, part in parts.items()
            )
            figure = (
                f"<figure><figcaption><b>{escape(score.name)}</b>: {counts}</figcaption>{images}</figure>"
            )
            self.overlays = sorted([*self.overlays, (errors, figure)], reverse=True)[:OVERLAYS]
        for reading in sorted(score.cells, key=lambda reading: -reading.edits)[:WORST_CELLS_A_PAGE]:
            if reading.edits and (crop := cut(grey, reading.box)).size:
                zoom = min(1, 2 * CROP_HEIGHT / len(crop))
                picture = _image(cv2.resize(crop, None, fx=zoom, fy=zoom) if zoom < 1 else crop, "The cell")
                words = "".join(
                    f"<td>{escape(text)}</td>" for text in (reading.truth, reading.text, score.name)
                )
                self.cells.append((reading.edits, f"<tr><td>{picture}</td>{words}</tr>"))
        self.cells = sorted(self.cells, reverse=True)[:WORST_CELLS]

    def html(self, notes: Sequence[str], results: Sequence[Result]) -> str:
        parts = [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            f"<title>Muutto: evaluation</title><style>{STYLE}</style><h1>Evaluation</h1>",
            *(f"<p>{escape(note)}</p>" for note in notes),
            *(line for result in results if result.rows for line in _table(result)),
        ]
        if self.cells:
            parts.append('<h2>Worst cells</h2><table class="words">')
            parts.append("<tr><th>Cell<th>Annotated<th>Read<th>Opening</tr>")
            parts += [*(row for _, row in self.cells), "</table>"]
        if self.overlays:
            parts.append(f"<h2>Rows and columns, the worst openings first</h2><p>{LEGEND}</p>")
            parts += (figure for _, figure in self.overlays)
        return "\n".join([*parts, "</html>"])


def _table(result: Result) -> Iterator[str]:
    headings = "".join(f"<th>{escape(column)}" for column in result.columns)
    yield f"<table><caption>{escape(result.title)}</caption>"
    yield f'<tr><td>{headings}<th class="paper">the paper</tr>'
    for label, values, paper in result.rows:
        figures = "".join(f"<td>{shown(value)}" for value in values)
        yield f'<tr><th>{escape(label)}{figures}<td class="paper">{escape(paper)}</tr>'
    yield "</table>"


def _overlay(grey: np.ndarray, matching: Matching) -> np.ndarray:
    zoom = OVERLAY_WIDTH / grey.shape[1]
    picture = cv2.cvtColor(
        cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), cv2.COLOR_GRAY2BGR
    )
    for name, colour in COLOURS.items():
        for box in getattr(matching, name):
            left, top, right, bottom = (round(edge * zoom) for edge in box)
            cv2.rectangle(
                picture, (left + 1, top + 1), (right - 1, bottom - 1), colour, 1 + (name != "right")
            )
    return picture


def _image(picture: np.ndarray, description: str) -> str:
    _, jpeg = cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 75))
    return (
        f'<img alt="{description}" src="data:image/jpeg;base64,{base64.b64encode(jpeg.tobytes()).decode()}">'
    )
