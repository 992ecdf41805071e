"""A piece of writing as ink, and how pieces are set side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol

import cv2
import numpy as np

X_HEIGHT = 14  # pixels, at which hands write


@dataclass(frozen=True, slots=True)
class Writing:
    ink: np.ndarray  # uint8: 0 is paper, 255 is full ink
    baseline: float  # pixels from the top
    x_height: float = X_HEIGHT

    @property
    def width(self) -> int:
        return int(self.ink.shape[1])

    def scaled(self, factor: float, stretch: float = 1.0) -> "Writing":
        """`stretch` widens or narrows it further."""
        height = max(1, round(self.ink.shape[0] * factor))
        size = max(1, round(self.width * factor * stretch)), height
        ink = cv2.resize(self.ink, size, interpolation=cv2.INTER_AREA if factor < 0.7 else cv2.INTER_LINEAR)
        return Writing(ink, self.baseline * height / self.ink.shape[0], self.x_height * factor)

    def raised(self, pixels: float) -> "Writing":
        return Writing(self.ink, self.baseline + pixels, self.x_height)

    def slanted(self, slant: float, factor: float = 1.0, stretch: float = 1.0) -> "Writing":
        """Lean it to the right by `slant` pixels for each pixel of height, and scale it in the same step."""
        height, across = self.ink.shape[0], factor * stretch
        shear = np.array([[across, -slant * across, max(slant, 0) * height * across], [0, factor, 0]])
        size = int((self.width + abs(slant) * height) * across) + 1, int(height * factor) + 1
        ink = cv2.warpAffine(self.ink, shear, size, flags=cv2.INTER_CUBIC)
        return Writing(ink, self.baseline * factor, self.x_height * factor).trimmed()

    def trimmed(self) -> "Writing":
        left, top, width, height = cv2.boundingRect(self.ink)
        if not width:
            return self
        return Writing(self.ink[top : top + height, left : left + width], self.baseline - top, self.x_height)


class Hand(Protocol):
    """One writer, or one fount of type."""

    def write(self, text: str, rng: Random) -> Writing: ...


def stamp(canvas: np.ndarray, ink: np.ndarray, left: int, top: int) -> None:
    """Add `ink` to `canvas`, leaving out whatever falls outside it."""
    right, bottom = min(left + ink.shape[1], canvas.shape[1]), min(top + ink.shape[0], canvas.shape[0])
    x, y = max(left, 0), max(top, 0)
    if right > x and bottom > y:
        region = canvas[y:bottom, x:right]
        np.maximum(region, ink[y - top : bottom - top, x - left : right - left], out=region)


def assemble(pieces: Sequence[tuple[float, Writing]], x_height: float = X_HEIGHT) -> Writing:
    """Set pieces on one baseline, each with its left edge at the given x."""
    if not pieces:
        return Writing(np.zeros((1, 1), np.uint8), 0, x_height)
    start = min(x for x, _ in pieces)
    baseline = max(piece.baseline for _, piece in pieces)
    places = [(round(x - start), round(baseline - piece.baseline), piece.ink) for x, piece in pieces]
    height = max(top + ink.shape[0] for _, top, ink in places)
    canvas = np.zeros((height, max(left + ink.shape[1] for left, _, ink in places)), np.uint8)
    for left, top, ink in places:
        stamp(canvas, ink, left, top)
    return Writing(canvas, baseline, x_height)


def in_a_row(pieces: Sequence[Writing], gap: float) -> Writing:
    placed, x = [], 0.0
    for piece in pieces:
        placed.append((x, piece))
        x += piece.width + gap
    return assemble(placed)
