"""Ink along a pen's path: hairlines going up, and shades where a pointed nib is pressed going down."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from extraction.training.handwriting.letter_shapes import LIFT, SMOOTH
from extraction.training.handwriting.writing import X_HEIGHT, Writing

OVERSAMPLING = 2
BORDER = 8
_T = np.linspace(0, 1, 5)[None, :]
HERMITE = (2 * _T**3 - 3 * _T**2 + 1, _T**3 - 2 * _T**2 + _T, 3 * _T**2 - 2 * _T**3, _T**3 - _T**2)


@dataclass(frozen=True, slots=True)
class Nib:
    width: int  # of a hairline, in oversampled pixels
    shade: float  # what pressure adds to it
    hairline_ink: int
    roundness: float  # 1 makes full curves, 0.5 an angular hand

    def draw(self, points: np.ndarray, turns: np.ndarray, slant: float) -> Writing:
        curves = self._curves(points, turns)
        heading = np.gradient(curves, axis=1)
        pressure = np.clip(-heading.imag / (np.abs(heading) + 1e-6), 0, 1) ** 2
        size = X_HEIGHT * OVERSAMPLING
        xy = np.stack([curves.real + slant * curves.imag, -curves.imag], axis=-1) * size
        corner = np.array([xy[..., 0].min(), xy[..., 1].min()]) - BORDER
        xy -= corner
        width, height = (int(xy[..., axis].max() + BORDER) // OVERSAMPLING for axis in (0, 1))

        canvas: np.ndarray = np.zeros((height * OVERSAMPLING, width * OVERSAMPLING), np.uint8)
        cv2.polylines(canvas, xy.round().astype(np.int32), False, self.hairline_ink)
        # A dot is pressed whichever way it goes.
        pressure[np.abs(curves[:, -1] - curves[:, 0]) < 0.16] = 1
        pressed = pressure.max(axis=1) > 0.5
        if pressed.any():
            offsets = np.linspace(-self.shade / 2, self.shade / 2, int(self.shade) + 2)
            shades = np.repeat(xy[None, pressed], len(offsets), axis=0)
            shades[..., 0] += offsets[:, None, None] * pressure[pressed]
            strokes: Any = shades.reshape(-1, *xy.shape[1:]).round().astype(np.int32)
            cv2.polylines(canvas, strokes, False, 255)
        canvas = cv2.dilate(canvas, np.ones((self.width, self.width), np.uint8))
        ink = cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA)
        return Writing(ink, -corner[1] / OVERSAMPLING).trimmed()

    def _curves(self, points: np.ndarray, turns: np.ndarray) -> np.ndarray:
        """One Hermite curve, as a few points, for each step that the pen takes on the paper."""
        steps = np.diff(points)
        lengths = np.abs(steps) + 1e-6
        along = steps / lengths
        drawn = turns[:-1] != LIFT
        through = along[:-1] + along[1:]
        through /= np.abs(through) + 1e-6
        smooth = (turns[1:-1] == SMOOTH) & drawn[:-1]
        leaving, arriving = along.copy(), along.copy()
        leaving[1:][smooth] = arriving[:-1][smooth] = through[smooth]
        reach = lengths * self.roundness
        terms = (points[:-1], leaving * reach, points[1:], arriving * reach)
        curves: np.ndarray = np.sum([t[drawn, None] * b for t, b in zip(terms, HERMITE, strict=True)], axis=0)
        return curves
