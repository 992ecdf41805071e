"""Tells dittos from figures by their height, which a reader cannot judge from one crop.

The marks of a table that the reader is sure of show how tall this clerk makes each.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from extraction.pipeline.layout.regions import TableLayout, TextLine
from extraction.pipeline.layout.segmentation import runs
from extraction.pipeline.recognition.crops.cutting import Crop
from extraction.pipeline.recognition.crops.lines import SHORT
from extraction.pipeline.recognition.ctc_decoding import DIGITS, SURE_BLANK
from records.domain.cells import DITTO, Line

SURE = 0.85
FEWEST_SURE, FEWEST_IN_COLUMN = 5, 2
LEAST_SPREAD = 0.12  # of log heights
ODD_HEIGHT = 0.01  # the likelihood of any height, since other ink may touch a mark
LEAST_DOUBT = 0.03  # of the reader's verdict
SURELY_FIGURES = 0.1  # the chance of a ditto, under which one that was read is taken for 11
RULE = 0.7  # of a crop's height or width
BESIDE = 0.15  # of its width, where the next cell's writing may be


def dittos_by_height(
    table: TableLayout, crops: Mapping[TextLine, Crop], read: Mapping[TextLine, Line]
) -> dict[TextLine, Line]:
    """New readings for the marks that are too low for figures, or too tall for dittos."""
    columns = {
        line: cell.column
        for cell in table.cells
        for line in cell.lines
        if cell.row >= table.heading_rows and _is_mark(crops[line].image, read[line])
    }
    heights = {line: height for line in columns if (height := _height(crops[line].image))}
    sure = [line for line in heights if read[line].confidence >= SURE]
    dittos = [line for line in sure if read[line].text == DITTO]
    figures = [line for line in sure if read[line].text.rstrip(".").isdigit()]
    if min(len(dittos), len(figures)) < FEWEST_SURE:
        return {}
    logs = np.log(list(heights.values()))
    as_ditto, as_figures = (
        _likelihood(logs, np.log([heights[one] for one in own])) for own in (dittos, figures)
    )
    found = {}
    for line, odds in zip(heights, np.log(as_ditto / as_figures), strict=True):
        reading = read[line]
        below_dittos, below_figures = (
            sum(columns[other] == columns[line] for other in own) >= FEWEST_IN_COLUMN
            for own in (dittos, figures)
        )
        chance = float(expit(odds + logit(np.clip(_ditto_chance(reading), LEAST_DOUBT, 1 - LEAST_DOUBT))))
        if reading.text != DITTO and below_dittos and chance > 0.5:
            found[line] = _as(reading, DITTO, chance)
        elif reading.text == DITTO and below_figures and chance < SURELY_FIGURES:
            found[line] = _as(reading, "11", 1 - chance)
    return found


def _is_mark(image: np.ndarray, reading: Line) -> bool:
    return (
        bool(reading.frames)
        and 0 < len(reading.text.rstrip(".")) <= 2
        and image.shape[1] < 1.5 * SHORT * len(image)
    )


def _height(image: np.ndarray) -> float:
    """Measure the ink nearest to a crop's middle, without rules, as a share of the crop's height."""
    dark = image < (int(image.min()) + 255) // 2
    dark = dark & (dark.mean(axis=0) < RULE) & (dark.mean(axis=1) < RULE)[:, None]
    beside, middle = round(BESIDE * dark.shape[1]), len(dark) / 2
    inked = runs(dark[:, beside : dark.shape[1] - beside].any(axis=1), 1)
    top, bottom = min(
        inked, key=lambda run: max(run[0] - middle, middle - run[1]) + run[0] - run[1], default=(0, 0)
    )
    return (bottom - top) / len(dark)


def _likelihood(heights: np.ndarray, known: np.ndarray) -> np.ndarray:
    low, usual, high = np.quantile(known, (0.16, 0.5, 0.84))
    spread = max((high - low) / 2, LEAST_SPREAD)
    return np.asarray(np.exp(-(((heights - usual) / spread) ** 2) / 2) / spread + ODD_HEIGHT)


def _ditto_chance(reading: Line) -> float:
    if reading.text == DITTO:
        return reading.confidence
    return max(chance for frame in reading.frames for char, chance in (*frame, (DITTO, 0.0)) if char == DITTO)


def _as(reading: Line, text: str, chance: float) -> Line:
    frames = tuple(frame for char in text for frame in (((char, 1.0),), SURE_BLANK))
    return replace(reading, text=text, confidence=round(chance, DIGITS), frames=frames)
