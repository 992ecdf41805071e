"""Cut a page's lines into letters, so that its writer can be made to write other words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from extraction.pipeline.recognition.readers.builtin import LINE_HEIGHT
from extraction.training.reader.alignment import align
from extraction.training.reader.lines import LabelledLine

SLANTS = np.linspace(-0.2, 1.3, 16)
LINES_FOR_SLANT, WIDTH_FOR_SLANT = 12, 6000
SURE_LETTER = 0.5
LONGEST_RUN = 4
SHORTEST_LINE = 7  # characters; a shorter one does not show its baseline
SIZE_TOLERANCE = 0.25  # of the page's x-height: beyond it a line is a heading, or another hand
BASELINE_REACH = 60  # pixels to either side
# Against an ordinary letter's 1.
BREADTHS = dict.fromkeys("ijlftrcse.,:;'-()", 0.7) | dict.fromkeys("mw", 1.5) | dict.fromkeys("MW", 2.2)
CAPITAL_BREADTH = 1.7


@dataclass(frozen=True, slots=True)
class Letters:
    """One writer's runs of letters, set upright, on a baseline `baseline` pixels from their top."""

    runs: dict[str, list[tuple[int, int, int]]]  # text: its line, left and right
    lines: list[np.ndarray]
    slant: float
    x_height: float
    baseline: float
    stroke: float  # its width
    darkness: float


def cut_letters(lines: Sequence[LabelledLine], probabilities: Sequence[np.ndarray]) -> Letters | None:
    slant = _slant([line.ink for line in sorted(lines, key=lambda line: -line.width)[:LINES_FOR_SLANT]])
    levelled = []
    for line, frames in zip(lines, probabilities, strict=True):
        if len(line.text) >= SHORTEST_LINE and (places := align(frames, line.text)):
            levelled.append((*_level(line.ink, slant), *places, line.text))
    if not levelled:
        return None
    x_height = float(np.median([height for _, height, *_ in levelled]))
    runs = defaultdict(list)
    inks: list[np.ndarray] = []
    for ink, height, xs, chances, text in levelled:
        if abs(height - x_height) > SIZE_TOLERANCE * x_height:
            continue
        cuts = _cuts(ink, xs, text, x_height)
        for start in range(len(text)):
            for end in range(start + 1, min(start + LONGEST_RUN, len(text)) + 1):
                if (
                    chances[end - 1] < SURE_LETTER
                    or not text[end - 1].isalnum()
                    or cuts[end] - cuts[end - 1] < 3
                ):
                    break
                runs[text[start:end]].append((len(inks), cuts[start], cuts[end]))
        inks.append(ink)
    if not runs:
        return None
    band = np.hstack(inks)[round(LINE_HEIGHT / 2 - x_height / 2) : round(LINE_HEIGHT / 2 + x_height / 2)]
    darkness = float(np.percentile(band, 96))
    strokes = np.count_nonzero(np.diff((band > darkness / 2).astype(np.int8), axis=1) > 0)
    stroke = int(np.count_nonzero(band > darkness / 2)) / max(int(strokes), 1)
    return Letters(dict(runs), inks, slant, x_height, (LINE_HEIGHT + x_height) / 2, stroke, darkness)


def _upright(ink: np.ndarray, slant: float) -> np.ndarray:
    shear = np.array([[1, slant, -slant * LINE_HEIGHT / 2], [0, 1, 0]])
    return cv2.warpAffine(ink, shear, ink.shape[::-1], flags=cv2.INTER_CUBIC)


def _slant(inks: list[np.ndarray]) -> float:
    """Downstrokes that stand upright make the most uneven columns."""
    # Blurred first, or whole slants, which shear without blurring, would always win.
    ink = cv2.GaussianBlur(np.hstack(inks)[:, :WIDTH_FOR_SLANT], (0, 0), 1.0)
    unevenness = [np.diff(_upright(ink, slant)[8:-8].sum(axis=0, dtype=float)).var() for slant in SLANTS]
    return float(SLANTS[np.argmax(unevenness)])


def _level(ink: np.ndarray, slant: float) -> tuple[np.ndarray, float]:
    """The line upright with its small letters along the middle, and their height."""
    crossings = np.abs(np.diff(ink.astype(np.float32), axis=1, prepend=0))
    rows = np.arange(LINE_HEIGHT, dtype=np.float32)[:, None]
    nearby = cv2.blur(crossings, (2 * BASELINE_REACH + 1, 7)) * np.exp(
        -(((rows - LINE_HEIGHT / 2) / 20) ** 2)
    )
    weights = nearby**4 + 1e-6
    middles = cv2.blur((weights * rows).sum(axis=0, keepdims=True), (BASELINE_REACH, 1))
    middles /= cv2.blur(weights.sum(axis=0, keepdims=True), (BASELINE_REACH, 1))
    from_middle = rows - LINE_HEIGHT / 2
    across = (np.arange(ink.shape[1]) - slant * from_middle).astype(np.float32)
    level = cv2.remap(ink, across, (from_middle + middles).astype(np.float32), cv2.INTER_CUBIC)
    profile = np.abs(np.diff(level.astype(np.float32), axis=1)).sum(axis=1)
    middle = LINE_HEIGHT // 2
    busy = profile > 0.5 * profile[middle - 2 : middle + 3].max()
    height = np.argmin([*busy[middle:], False]) + np.argmin([*busy[middle - 1 :: -1], False])
    return level, float(height)


def _cuts(ink: np.ndarray, xs: np.ndarray, text: str, x_height: float) -> list[int]:
    """Between two letters: where there is least ink, near to where their breadths would put the border."""
    columns = np.convolve(ink[6:-6].sum(axis=0, dtype=float), (1, 2, 1), "same") / (4 * 255)
    breadths = np.array([BREADTHS.get(c, CAPITAL_BREADTH if c.isupper() else 1) for c in text])
    unit = float(np.median(np.diff(xs) / (breadths[1:] + breadths[:-1]) * 2))
    starts, ends = xs - breadths * unit * 0.65, xs + breadths * unit * 0.65
    expected = [
        starts[0],
        *(xs[:-1] + np.diff(xs) * breadths[:-1] / (breadths[:-1] + breadths[1:])),
        ends[-1],
    ]
    for index in np.flatnonzero([c == " " for c in text]):
        expected[index], expected[index + 1] = ends[index - 1], starts[index + 1]
    offsets = np.arange(-round(unit * 0.4), round(unit * 0.4) + 1)
    places = (np.round(expected).astype(int)[:, None] + offsets).clip(0, len(columns) - 1)
    costs = columns[places] + x_height * 0.9 * (offsets / max(unit, 1)) ** 2
    cuts: list[int] = places[np.arange(len(places)), costs.argmin(axis=1)].tolist()
    return cuts
