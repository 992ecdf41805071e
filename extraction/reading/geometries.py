"""The ways of finding a scan's layout, by name."""

import os
from functools import cache, partial

from extraction.reading.plan import Geometry
from extraction.reading.rules import find_marks
from extraction.reading.survey import survey

DEFAULT = "opencv"
NAMES = ("opencv",)


class GeometryError(Exception):
    pass


def load_geometry(name: str | None = None) -> Geometry:
    return _load(name or os.environ.get("MUUTTO_GEOMETRY") or DEFAULT)


@cache
def _load(name: str) -> Geometry:
    if name == "opencv":
        return partial(survey, find_marks=find_marks)
    raise GeometryError(f"There is no geometry named {name!r}. Choose from {', '.join(NAMES)}.")
