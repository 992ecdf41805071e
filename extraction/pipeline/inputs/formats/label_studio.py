"""Label Studio's JSON export: an opening's six key points, and boxes round its years."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

import msgspec

from extraction.pipeline.inputs import file_names as names
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.text import file_text

# An upload gets a hash before its name, and one batch of the paper's also a serial number.
_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-(\d{4}_(?=[a-z].*_muutt))?")

Share = tuple[float, float]  # of the image's width and height


class _Value(msgspec.Struct):
    x: float | None = None
    y: float | None = None
    width: float = 0
    height: float = 0
    rectanglelabels: list[str] = []


class _Result(msgspec.Struct):
    type: str = ""
    value: _Value = msgspec.field(default_factory=_Value)


class _Annotation(msgspec.Struct):
    result: list[_Result] = []
    was_cancelled: bool = False


class _Task(msgspec.Struct):
    annotations: list[_Annotation]
    data: dict[str, object]


@dataclass(frozen=True, slots=True)
class Labels:
    stem: str  # of the image
    key_points: tuple[Share, ...]  # in the order of `OpeningCells.key_points`, or none
    year_boxes: tuple[tuple[Share, Share], ...]  # top left, bottom right


def read_labels(content: bytes) -> Iterator[Labels]:
    try:
        tasks = msgspec.json.decode(file_text(content), type=list[_Task])
    except msgspec.DecodeError as error:
        raise InputError(f"it is not a Label Studio export in its JSON format ({error})") from error
    for task in tasks:
        done = [annotation for annotation in task.annotations if not annotation.was_cancelled]
        image = next((value for value in task.data.values() if isinstance(value, str)), "")
        if not done or not image:
            continue
        points, boxes = [], []
        for result in done[-1].result:
            value = result.value
            if value.x is None or value.y is None:
                continue
            corner = value.x / 100, value.y / 100
            if result.type == "keypointlabels":
                points.append(corner)
            elif any(re.search("year|vuosi", label.lower()) for label in value.rectanglelabels):
                boxes.append((corner, (corner[0] + value.width / 100, corner[1] + value.height / 100)))
        yield Labels(_UPLOAD_PREFIX.sub("", names.stem(unquote(image))), _in_order(points), tuple(boxes))


def _in_order(points: list[Share]) -> tuple[Share, ...]:
    """By position, since a few points carry the wrong label."""
    top, bottom = (sorted(point for point in points if (point[1] > 0.5) == low) for low in (False, True))
    return (*top, *bottom) if len(top) == len(bottom) == 3 else ()
