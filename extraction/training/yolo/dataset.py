"""Writes the examples into folders as ultralytics reads them."""

import zlib
from collections import Counter
from pathlib import Path
from random import Random

import cv2
import yaml

from extraction.evaluation.pages import AnnotatedPage
from extraction.pipeline.layout.yolo.networks import STAGES, Stage
from extraction.training.yolo.examples import examples

VALIDATION_PARTS = 25  # one page in so many only shows how training went


def write_page(folder: Path, page: AnnotatedPage, copies: int = 1, validation: bool = False) -> Counter[str]:
    """Write a page's examples, and count them by stage. Each copy is de-skewed a little differently."""
    part, written = "val" if validation else "train", Counter[str]()
    for copy in range(1 if validation else copies):
        for number, example in enumerate(examples(page, Random(f"{page.name} {copy}"))):
            name, stage = f"{zlib.crc32(page.name.encode()):08x}-{copy}-{number}", folder / example.stage.name
            if example.stage.task == "classify":
                image = stage / part / example.labels[0] / f"{name}.jpg"
            else:
                image = stage / "images" / part / f"{name}.jpg"
                _write(stage / "labels" / part / f"{name}.txt", "\n".join(example.labels).encode())
            _write(image, cv2.imencode(".jpg", example.picture, (cv2.IMWRITE_JPEG_QUALITY, 92))[1].tobytes())
            written[example.stage.name] += 1
    return written


def describe(folder: Path, stage: Stage) -> Path:
    """Finish a stage's folder, and return what ultralytics takes as `data`."""
    root = (folder / stage.name).resolve()
    if stage.task == "classify":
        for name in stage.classes:  # it wants every class on both sides
            if not (root / "val" / name).is_dir():
                borrowed = min((root / "train" / name).iterdir())
                _write(root / "val" / name / borrowed.name, borrowed.read_bytes())
        return root
    validation = "images/val" if (root / "images" / "val").is_dir() else "images/train"
    settings = {
        "path": str(root),
        "train": "images/train",
        "val": validation,
        "names": dict(enumerate(stage.classes)),
    }
    points = {"kpt_shape": [stage.points, 2]} if stage.points else {}
    _write(root / "data.yaml", yaml.safe_dump(settings | points).encode())
    return root / "data.yaml"


def missing(folder: Path) -> dict[Stage, str]:
    """Find the stages that cannot be trained, and what each lacks."""
    lacking = {}
    for stage in STAGES:
        if stage.task == "classify":
            if absent := [
                name for name in stage.classes if not (folder / stage.name / "train" / name).is_dir()
            ]:
                lacking[stage] = f"cells typed as {', '.join(absent)}"
        elif not any(path.stat().st_size for path in (folder / stage.name).glob("labels/train/*.txt")):
            lacking[stage] = "key points" if stage.points else "PAGE XML with tables"
    return lacking


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
