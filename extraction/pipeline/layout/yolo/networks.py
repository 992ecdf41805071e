"""Runs YOLO networks as ultralytics exports them to ONNX. That needs neither it nor torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from extraction.pipeline.onnx_sessions import LocalNet
from extraction.pipeline.processes import usable_cores
from records.domain.cells import CellKind

SAME_OBJECT = 0.4  # intersection over union; cells never overlap
BATCH = 64


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    task: str  # in ultralytics' words
    size: int  # every picture is squeezed into a square of this side
    classes: tuple[str, ...]
    points: int = 0

    @property
    def file(self) -> str:
        return f"{self.name}.onnx"

    def square(self, grey: np.ndarray) -> np.ndarray:
        shrinking = grey.size > self.size**2
        return cv2.resize(
            grey, (self.size,) * 2, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR
        )


OPENING = Stage("opening", "pose", 384, ("opening",), points=6)
PATCHES = Stage("patches", "pose", 160, ("corner", "gutter"), points=1)
TABLES = Stage("tables", "detect", 832, ("table", "header", "cell", "year"))
CELLS = Stage("cells", "classify", 96, tuple(sorted(kind.value for kind in CellKind)))
STAGES = OPENING, PATCHES, TABLES, CELLS


class Network:
    def __init__(self, folder: Path, stage: Stage, device: str = "cpu") -> None:
        self.stage = stage
        self._net = LocalNet(folder / stage.file, device, usable_cores())
        expected = len(stage.classes) + (0 if stage.task == "classify" else 4 + 2 * stage.points)
        if (given := self._run([np.zeros((8, 8), np.uint8)]).shape[1]) != expected:
            raise ValueError(f"{stage.file} gives {given} values an object, and {expected} are needed")

    def classify(self, pictures: Sequence[np.ndarray]) -> np.ndarray:
        """The probability of each class, for each picture."""
        return self._run(pictures)

    def boxes(self, picture: np.ndarray, least: float) -> dict[str, np.ndarray]:
        """Detect each class's boxes: left, top, right and bottom in the picture's pixels."""
        found = self._run([picture])[0].T
        scale = np.tile(picture.shape[::-1], 2) / self.stage.size
        boxes = {}
        for index, name in enumerate(self.stage.classes):
            own = found[found[:, 4 + index] > least]
            corner, size = own[:, :2] - own[:, 2:4] / 2, own[:, 2:4]
            kept = cv2.dnn.NMSBoxes(
                np.hstack([corner, size]).tolist(), own[:, 4 + index].tolist(), least, SAME_OBJECT
            )
            boxes[name] = np.hstack([corner, corner + size])[np.array(kept, int).ravel()] * scale
        return boxes

    def points(self, picture: np.ndarray, least: float, name: str) -> np.ndarray | None:
        """Find the key points of the likeliest object of that class, in the picture's pixels."""
        found = self._run([picture])[0].T
        scores = found[:, 4 + self.stage.classes.index(name)]
        if scores.max() < least:
            return None
        points = found[scores.argmax(), 4 + len(self.stage.classes) :].reshape(-1, 2)
        return points * picture.shape[::-1] / self.stage.size

    def _run(self, pictures: Sequence[np.ndarray]) -> np.ndarray:
        outputs = []
        for start in range(0, len(pictures), BATCH):
            squares = np.stack([self.stage.square(picture) for picture in pictures[start : start + BATCH]])
            batch = np.repeat(squares[:, None].astype(np.float32) / 255, 3, axis=1)
            outputs.append(self._net(batch))
        return np.concatenate(outputs)
