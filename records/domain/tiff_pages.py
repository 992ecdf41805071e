"""Which frames of a TIFF are pages, and not thumbnails, masks or the lower levels of a pyramid."""

from itertools import count

import numpy as np
from PIL import ExifTags, Image, TiffImagePlugin

from records.domain.scan_errors import check_pixels

NO_PAGE = 0b101  # in NewSubfileType: a reduced copy, or a mask
MOST_LEVELS = 16  # frames a page
LEVEL_SHRINKS = 0.75  # a level is at most so wide for its page
COMPARED_SIDE = 256  # pixels
LEAST_COMPARED = 32  # a picture with a shorter side is no page of its own
SAME_EDGES = 0.35  # two pictures' edges differ by less than this share of them
GRAIN = 0.5  # grey levels


def page_frames(image: TiffImagePlugin.TiffImageFile, most: int) -> list[int]:
    """The first `most` frames that are pages."""
    pages: list[int] = []
    page_size = (0, 0)
    for frame in count():
        if len(pages) == most or frame > MOST_LEVELS * (len(pages) + 1):
            break
        try:
            image.seek(frame)
        except EOFError:
            break
        flagged = image.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & NO_PAGE
        size = image.size
        if not flagged and not (_is_shrunk(size, page_size) and _repeats(image, frame, pages[-1])):
            pages.append(frame)
            page_size = size
    return pages or [0]


def _is_shrunk(size: tuple[int, int], page: tuple[int, int]) -> bool:
    """Whether `size` is the page's, scaled down and rounded either way."""
    return size[0] <= LEVEL_SHRINKS * page[0] and abs(size[0] * page[1] - size[1] * page[0]) <= sum(page)


def _repeats(image: TiffImagePlugin.TiffImageFile, frame: int, page: int) -> bool:
    """Whether a frame shows its page again. Not every program flags the levels that it writes."""
    if TiffImagePlugin.TILEWIDTH in image.tag_v2 or min(image.size) < LEAST_COMPARED:
        return True
    # Otherwise it may be another page, scanned more coarsely.
    scale = min(COMPARED_SIDE / max(image.size), 0.5)
    size = round(image.width * scale), round(image.height * scale)
    one, other = (_edges(image, index, size) for index in (page, frame))
    return bool(np.abs(one - other).mean() < SAME_EDGES * (np.abs(one) + np.abs(other)).mean() + GRAIN)


def _edges(image: Image.Image, frame: int, size: tuple[int, int]) -> np.ndarray:
    image.seek(frame)
    check_pixels(*image.size)
    return np.diff(np.asarray(image.convert("F").resize(size, Image.Resampling.BILINEAR)))
