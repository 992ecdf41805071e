"""Rows and cells cut from scans, as JPEG for browsers.

Nothing here asks who may look: the views do, before every call.
"""

import hashlib

from django.http import HttpRequest
from PIL import Image, ImageOps, ImageStat

from records.domain.cells import Box
from records.models import Opening, Record
from records.pages import copies

# Tall letters and added lines reach past their row, so a cut takes in a little of the neighbours.
MARGIN = 0.012  # of the scan's width
VEIL = 0.55  # how far the margin is faded, so that the row stands out
PAPER, INK = (236, 226, 205), (24, 18, 12)
DARKEST_PAPER = 50  # anything darker is not paper, and is left dark


def with_margin(opening: Opening, box: Box) -> Box | None:
    """The part of the scan that is shown for a box; None if the box is not on the scan."""
    left, top, right, bottom = box
    if min(right, opening.width) <= max(left, 0) or min(bottom, opening.height) <= max(top, 0):
        return None
    margin = round(MARGIN * opening.width)
    return (
        max(left - margin, 0),
        max(top - margin, 0),
        min(right + margin, opening.width),
        min(bottom + margin, opening.height),
    )


def cuts_of(record: Record) -> list[dict[str, int]]:
    """The number and size of each picture of a record."""
    frames = (with_margin(record.opening, box) for box in record.boxes)
    return [
        {"part": part, "width": frame[2] - frame[0], "height": frame[3] - frame[1]}
        for part, frame in enumerate(frames, start=1)
        if frame
    ]


def version(opening: Opening, box: Box) -> str:
    """A hash that changes whenever the cut would."""
    facts = (copies.version(opening), box, MARGIN, VEIL, PAPER)
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]


def cut(request: HttpRequest, opening: Opening, box: Box) -> bytes:
    """The box, made easy to read, with a faded margin."""
    frame = with_margin(opening, box)
    if frame is None:
        raise ValueError(f"{box} is not on the scan of {opening}")
    piece = _brightened(copies.part(request, opening, frame))
    scale = piece.width / (frame[2] - frame[0])
    left, top, right, bottom = (round((edge - frame[side % 2]) * scale) for side, edge in enumerate(box))
    veiled = piece.point(lambda level: round(level + VEIL * (255 - level)))
    veiled.paste(piece.crop((left, top, right, bottom)), (left, top))
    return copies.jpeg(veiled)


def _brightened(piece: Image.Image) -> Image.Image:
    """Brings the paper to one colour: many photographs are too dark and brown to read."""
    grey = piece.convert("L")
    level = max(ImageStat.Stat(grey).median[0], DARKEST_PAPER)
    if level >= min(PAPER):
        return piece
    ink = int(ImageStat.Stat(grey).extrema[0][0])
    return ImageOps.colorize(
        grey,
        INK,
        "white",
        PAPER,
        blackpoint=min(ink, level // 2),
        midpoint=level,
        whitepoint=min(2 * level, 255),
    )
