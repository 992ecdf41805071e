"""The ways of finding a scan's layout, by name."""

import os
from functools import cache, partial
from pathlib import Path

from extraction.pipeline.layout import opencv
from extraction.pipeline.layout.analysis import survey
from extraction.pipeline.layout.net import segmenter as mark_net
from extraction.pipeline.layout.regions import Geometry
from extraction.pipeline.layout.segmentation import MarkFinder
from extraction.pipeline.layout.template import Template
from extraction.pipeline.layout.yolo.analysis import YoloGeometry

DEFAULT = "net"
NAMES = ("net", "opencv")


class GeometryError(Exception):
    pass


def geometry_name(name: str | None = None) -> str:
    return name or os.environ.get("MUUTTO_GEOMETRY") or DEFAULT


def load_geometry(name: str | None = None, template: Template | None = None) -> Geometry:
    """With a template, pages of its form get its columns. A folder holds the YOLO stages, which take none."""
    if Path(chosen := geometry_name(name)).is_dir() and chosen not in NAMES:
        return _yolo(Path(chosen))
    if chosen == "opencv":
        return partial(
            survey, find_marks=opencv.find_marks, look_closer=opencv.look_closer, template=template
        )
    return partial(survey, find_marks=_net(chosen), template=template)


@cache
def _yolo(folder: Path) -> Geometry:
    try:
        return YoloGeometry(folder)
    except Exception as error:
        raise GeometryError(
            f"{folder} does not hold the networks of `muutto train layout`: {error}"
        ) from error


@cache
def _net(name: str) -> MarkFinder:
    path = mark_net.SHIPPED if name == "net" else Path(name)
    if path.suffix != ".onnx" or not path.is_file():
        raise GeometryError(
            f"There is no geometry named {name!r}. Choose from {', '.join(NAMES)}, a trained marks.onnx, "
            "or the folder of `muutto train layout`."
        )
    try:
        return mark_net.NetMarks(path)
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise GeometryError(f"{path} is not a net that finds marks: {error}") from error
