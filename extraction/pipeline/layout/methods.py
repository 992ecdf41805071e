"""Loads the method of layout analysis that `--geometry` or `MUUTTO_GEOMETRY` names."""

import os
from functools import cache, partial
from pathlib import Path

from extraction.pipeline.layout import opencv
from extraction.pipeline.layout.analysis import analyse_layout
from extraction.pipeline.layout.net import segmenter
from extraction.pipeline.layout.regions import LayoutAnalyser
from extraction.pipeline.layout.segmentation import Segmenter
from extraction.pipeline.layout.template import Template
from extraction.pipeline.layout.yolo.analysis import YoloAnalyser

DEFAULT = "net"
NAMES = ("net", "opencv")


class LayoutError(Exception):
    pass


def layout_method(name: str | None = None) -> str:
    return name or os.environ.get("MUUTTO_GEOMETRY") or DEFAULT


def load_analyser(
    name: str | None = None, template: Template | None = None, device: str = "cpu"
) -> LayoutAnalyser:
    """Load a method by its name or path. Pages of the template's form get its columns, except with YOLO."""
    if Path(chosen := layout_method(name)).is_dir() and chosen not in NAMES:
        return _yolo(Path(chosen))
    if chosen == "opencv":
        return partial(analyse_layout, segment=opencv.segment, refine=opencv.refine, template=template)
    return partial(analyse_layout, segment=_net(chosen, device), template=template)


@cache
def _yolo(folder: Path) -> LayoutAnalyser:
    try:
        return YoloAnalyser(folder)
    except Exception as error:
        raise LayoutError(f"{folder} does not hold the networks of `muutto train layout`: {error}") from error


@cache
def _net(name: str, device: str) -> Segmenter:
    path = segmenter.SHIPPED if name == "net" else Path(name)
    if path.suffix != ".onnx" or not path.is_file():
        raise LayoutError(
            f"There is no geometry named {name!r}. Choose from {', '.join(NAMES)}, a trained marks.onnx, "
            "or the folder of `muutto train layout`."
        )
    try:
        return segmenter.NetSegmenter(path, device)
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise LayoutError(f"{path} is not a segmentation net that runs on {device}: {error}") from error
