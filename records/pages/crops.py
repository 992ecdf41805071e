"""Rows cut from scans, and whole scans, as JPEG for browsers.

Nothing here asks who may look: the views do, before every call.
"""

import hashlib
from io import BytesIO

from django.core.cache import caches
from PIL import Image, ImageOps, ImageStat

from records import scans
from records.cells import Box
from records.models import Opening

JPEG_QUALITY = 85
KEPT_SECONDS = 30 * 24 * 3600
# Tall letters and added lines reach past their row, so a cut takes in a little of the neighbours.
MARGIN = 0.012  # of the scan's width
VEIL = 0.55  # how far the margin is faded, so that the row stands out
PAPER, INK = (236, 226, 205), (24, 18, 12)
DARKEST_PAPER = 50  # anything darker is not paper, and is left dark
LONGEST_SIDE = 6000  # pixels; phones refuse much larger images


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


def version(opening: Opening, box: Box | None = None) -> str:
    """Changes whenever the picture would: the key in the cache, and the ETag."""
    facts = (opening.sha256, opening.scan.name, opening.frame, box, MARGIN, VEIL, PAPER, JPEG_QUALITY)
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]


def cut(opening: Opening, box: Box) -> bytes:
    """The box, made easy to read, with a faded margin."""
    frame = with_margin(opening, box)
    if frame is None:
        raise ValueError(f"{box} is not on the scan of {opening}")
    key = version(opening, box)
    jpeg: bytes | None = caches["crops"].get(key)
    if jpeg is None:
        piece = _brightened(_upright(opening).crop(frame))
        left, top = frame[:2]
        row = (box[0] - left, box[1] - top, box[2] - left, box[3] - top)
        veiled = piece.point(lambda level: round(level + VEIL * (255 - level)))
        veiled.paste(piece.crop(row), row)
        jpeg = _jpeg(veiled)
        caches["crops"].set(key, jpeg, KEPT_SECONDS)
    return jpeg


def whole(opening: Opening) -> bytes:
    """The upright scan. Browsers cannot show TIFF or PDF, and could turn a JPEG differently.

    Only browsers keep it: the cache is bounded by its number of files, and these would make it gigabytes.
    """
    scan = _upright(opening)
    scan.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return _jpeg(scan)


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


def _upright(opening: Opening) -> Image.Image:
    with opening.scan.open("rb") as file:
        pixels = scans.decode(file, opening.frame)
    return Image.fromarray(pixels if pixels.ndim == 2 else pixels[..., ::-1])


def _jpeg(picture: Image.Image) -> bytes:
    encoded = BytesIO()
    picture.save(encoded, "JPEG", quality=JPEG_QUALITY)
    return encoded.getvalue()
