"""Writing as the page reader cuts it: off centre, among rules and other lines' strokes."""

from collections import deque
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from extraction.pipeline.recognition.readers.builtin import LINE_HEIGHT
from extraction.training.handwriting.writing import Writing, stamp
from extraction.training.reader.digitising import digitised

MIDDLE = LINE_HEIGHT / 2
X_HEIGHTS = (6, 16, 9)  # least, most and commonest, in pixels of the crop
PITCHES = (29, 48)
TALLEST_WORDS, TALLEST_FIGURES = 66, 47  # a loop may be cut off, a numerator may not
LARGER_FIGURES = 1.25
REMEMBERED = 40
RESHAPED = 0.6
AT_THE_GUTTER = 0.06
POORLY_SCANNED = 0.12


class Framer:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.recent: deque[Writing] = deque(maxlen=REMEMBERED)  # to stand in as neighbours

    def frame(
        self, writing: Writing, text: str, largeness: float = 1.0, poorly: float = POORLY_SCANNED
    ) -> np.ndarray:
        rng = self.rng
        has_words = any(character.isalpha() for character in text)
        tallest = TALLEST_WORDS if has_words and "/" not in text else TALLEST_FIGURES
        largeness *= 1 if has_words else LARGER_FIGURES
        scale = min(rng.triangular(*X_HEIGHTS) * largeness / writing.x_height, tallest / len(writing.ink))
        writing = writing.scaled(scale, rng.triangular(0.7, 1.4, 1))

        if has_words:
            middle = writing.baseline - writing.x_height / 2
            writing = replace(writing, ink=self._reshaped(writing.ink, middle, writing.x_height))

        top = MIDDLE + writing.x_height * rng.uniform(0.4, 0.9) - writing.baseline + rng.gauss(0, 2.8)
        if not has_words:
            spare = LINE_HEIGHT - len(writing.ink)
            top = rng.choice((top, spare / 2 + rng.gauss(0, 3)))
            top = min(max(top, -2), spare + 2)
        left, right = self._margin(), self._margin()
        ink = np.zeros((LINE_HEIGHT, max(left + writing.width + right, 8)), np.uint8)
        stamp(ink, writing.ink, left, round(top))
        if has_words and rng.random() < 0.05:  # underlined, or struck out
            y = top + writing.baseline + rng.choice((3, 4, 6, -writing.x_height / 2))
            marks = np.zeros_like(ink)
            self._rule(
                marks,
                (left + rng.uniform(0, writing.width / 2), y),
                (left + writing.width, y + rng.gauss(0, 2)),
            )
            np.maximum(ink, marks, out=ink)
        self._clutter(ink, top + writing.baseline, writing.x_height, left, right, 1.0)
        if rng.random() < AT_THE_GUTTER:
            self._gutter(ink)
        self.recent.append(writing)
        return digitised(ink, writing.x_height, rng) if rng.random() < poorly else ink

    def empty(self) -> np.ndarray:
        ink = np.zeros((LINE_HEIGHT, round(self.rng.triangular(12, 220, 30))), np.uint8)
        self._clutter(ink, MIDDLE + self.rng.uniform(2, 8), 14, 20, 20, 1.5)
        if self.rng.random() < 0.15:
            np.maximum(ink, self._page_edges(ink.shape[1]), out=ink)
        return ink

    def reframe(self, line: np.ndarray) -> np.ndarray:
        """A real line at another size, slant and place."""
        rng = self.rng
        line = self._reshaped(line, MIDDLE, X_HEIGHTS[2])
        scale = rng.triangular(0.75, 1.3, 1)
        across = scale * rng.triangular(0.75, 1.4, 1)
        slant = rng.triangular(-0.3, 0.55, 0.05)
        tilt = rng.gauss(0, min(0.025, 3 / line.shape[1]))
        left, right = (max(0, self._margin() - 3) + round(abs(slant) * 6) for _ in range(2))
        shift = MIDDLE * (1 - scale) - tilt * line.shape[1] / 2 + rng.gauss(0, 2)
        transform = np.array([[across, -slant, left + slant * MIDDLE], [tilt, scale, shift]])
        ink = cv2.warpAffine(line, transform, (left + round(line.shape[1] * across) + right + 1, LINE_HEIGHT))
        self._clutter(ink, MIDDLE + rng.uniform(4, 10), 14, left, right, 0.3)
        return digitised(ink, X_HEIGHTS[2], rng) if rng.random() < POORLY_SCANNED / 2 else ink

    def _reshaped(self, ink: np.ndarray, middle: float, x_height: float) -> np.ndarray:
        """Small letters flatter or fuller against the tall ones, and words cramped where room runs out."""
        rng, (height, width) = self.rng, ink.shape
        if rng.random() > RESHAPED or width < LINE_HEIGHT:
            return ink
        rows = np.arange(height) - middle
        rows += rng.triangular(-0.25, 0.6, 0.1) * rows * np.exp(-((rows / (1.3 * x_height)) ** 2))
        knots = [rng.lognormvariate(0, 0.18) for _ in range(width // LINE_HEIGHT + 2)]
        knots[-1] *= rng.choice((1, 1, 1.4, 1.9))
        pace = np.interp(np.linspace(0, len(knots) - 1, width), range(len(knots)), knots)
        places = np.cumsum(1 / pace)
        columns = np.interp(np.arange(places[-1]), places, range(width))
        across, down = np.meshgrid(columns.astype(np.float32), (rows + middle).astype(np.float32))
        return cv2.remap(ink, across, down, cv2.INTER_CUBIC)

    def _page_edges(self, width: int) -> np.ndarray:
        """The stripes of a gutter, or of the leaves under the open one."""
        noise = np.random.default_rng(self.rng.getrandbits(32))
        stripes = noise.normal(60, 110, (1, width // 2)) + noise.normal(0, 35, (3, width // 2))
        stripes[:, : self.rng.randint(0, width // 5)] = 0
        return cv2.resize(stripes.clip(0, 255).astype(np.uint8), (width, LINE_HEIGHT))

    def _gutter(self, ink: np.ndarray) -> None:
        """The fold's shadow and stripes over one end of the line."""
        end = ink[:, :: self.rng.choice((1, -1))][:, : self.rng.randint(4, 18)]
        fading = np.linspace(1, 0.2, end.shape[1])
        np.maximum(
            end, (self._page_edges(2 * end.shape[1])[:, end.shape[1] :] * fading).astype(np.uint8), out=end
        )

    def _margin(self) -> int:
        return round(self.rng.triangular(-2, 16, 5) if self.rng.random() < 0.85 else self.rng.uniform(10, 45))

    def _clutter(
        self, ink: np.ndarray, baseline: float, x_height: float, left: int, right: int, amount: float
    ) -> None:
        rng, width = self.rng, ink.shape[1]
        pitch = max(rng.uniform(*PITCHES), 2.5 * x_height)
        for side in (-1, 1) if self.recent else ():
            if rng.random() < 0.6 * amount:
                other = rng.choice(self.recent)
                x = rng.randint(*sorted((0, width - other.width)))
                stamp(ink, other.ink, x, round(baseline + side * pitch - other.baseline))
            # The end of the next cell's writing, which must not be read.
            margin = left if side < 0 else right
            if margin > 6 and rng.random() < 0.25 * amount:
                other, seen = rng.choice(self.recent), rng.randint(2, min(margin - 4, 10))
                x = seen - other.width if side < 0 else width - seen
                stamp(ink, other.ink, x, round(baseline - other.baseline + rng.gauss(0, 3)))

        marks = np.zeros_like(ink)
        if rng.random() < 0.45 * amount:
            y = baseline + rng.triangular(-5, 12, 1)
            for rule_y in (y, y - pitch, y + pitch)[: rng.choice((1, 3, 3))]:
                self._rule(marks, (0, rule_y + rng.gauss(0, 0.8)), (width, rule_y + rng.gauss(0, 0.8)))
            if rng.random() < 0.25:
                marks[:, np.arange(width) % rng.randint(4, 8) > 1] = 0  # dotted
        places = (
            rng.uniform(0, max(left, 0) + 5),
            width - rng.uniform(0, max(right, 0) + 5),
            rng.uniform(0, width),
        )
        for place, chance in zip(places, (0.3, 0.3, 0.17), strict=True):
            if rng.random() < chance * amount:
                lean = rng.gauss(0, 0.9)
                for at in (place, place + rng.uniform(3, 6))[: rng.choice((1, 1, 1, 1, 2))]:
                    self._rule(marks, (at - lean, -1), (at + lean, LINE_HEIGHT))
        while rng.random() < 0.22 * amount:
            speck = rng.randrange(width), rng.randrange(LINE_HEIGHT)
            cv2.circle(marks, speck, rng.choice((0, 0, 1, 1, 2)), rng.randint(70, 255), -1, cv2.LINE_AA)
        np.maximum(ink, marks, out=ink)

    def _rule(self, marks: np.ndarray, start: tuple[float, float], end: tuple[float, float]) -> None:
        ends = [(round(x * 16), round(y * 16)) for x, y in (start, end)]  # in sixteenths of a pixel
        thickness = self.rng.choice((1, 1, 1, 1, 1, 1, 1, 1, 2, 3))
        cv2.line(marks, ends[0], ends[1], self.rng.randint(40, 255), thickness, cv2.LINE_AA, 4)
