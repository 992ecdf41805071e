"""The ways of finding a scan's layout, by name."""

import os
from functools import cache, partial
from pathlib import Path

from extraction.reading import mark_net, rules
from extraction.reading.marks import MarkFinder
from extraction.reading.plan import Geometry
from extraction.reading.survey import survey
from extraction.reading.template import Template

DEFAULT = "opencv"
NAMES = ("net", "opencv")


class GeometryError(Exception):
    pass


def geometry_name(name: str | None = None) -> str:
    return name or os.environ.get("MUUTTO_GEOMETRY") or DEFAULT


def load_geometry(name: str | None = None, template: Template | None = None) -> Geometry:
    """With a template, pages of its form get its columns."""
    return partial(survey, find_marks=_mark_finder(geometry_name(name)), template=template)


@cache
def _mark_finder(name: str) -> MarkFinder:
    if name == "opencv":
        return rules.find_marks
    path = mark_net.SHIPPED if name == "net" else Path(name)
    if path.suffix != ".onnx" or not path.is_file():
        raise GeometryError(
            f"There is no geometry named {name!r}. Choose from {', '.join(NAMES)}, or a trained marks.onnx."
        )
    try:
        return mark_net.NetMarks(path)
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise GeometryError(f"{path} is not a net that finds marks: {error}") from error
