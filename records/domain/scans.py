"""Decoding a scan: one image, or one page of a PDF or of a multi-page TIFF.

The pipeline and the web pages both decode here, so outlines always fit the picture.
"""

import io
import math
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import numpy as np
import pillow_heif
import simplejpeg
from PIL import ExifTags, Image, TiffImagePlugin, UnidentifiedImageError

from records.domain import pdf_scans
from records.domain.scan_errors import MAX_PIXELS, ScanError, check_pixels
from records.domain.tiff_pages import page_frames

MAX_FRAMES = 5_000
IMAGE_FORMATS = ("JPEG", "PNG", "TIFF", "JPEG2000", "WEBP", "BMP", "GIF", "AVIF", "HEIF")
SUFFIXES = frozenset((".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".heic", ".heif", ".hif",
                      ".jp2", ".j2k", ".jpf", ".jpx", ".webp", ".bmp", ".gif", ".avif", ".pdf"))  # fmt: skip
LEAST_DRAFT = 0.75  # of a preview's size: a JPEG is decoded at half size or less, if that leaves so much
STRIP_HEIGHT = 128  # pixels
END_OF_IMAGE = b"\xff\xd9"  # in JPEG and in JPEG 2000
IMAGE_STARTS = (b"\xff\xd8", b"\x89PNG", b"II*\0", b"MM\0*")  # their metadata may mention a PDF
# Bytes to spare before a header's marker, or zeros before the last one, are only padding.
_JPEG_DAMAGE = re.compile(
    r"Premature end|Corrupt JPEG data: (?!bad ICC|\d+ extra.* 0x(?:c.|d[abd]|e.|fe))(?:(\d+) extra.* 0xd9)?"
)
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

DECODING_ERRORS = (
    OSError, SyntaxError, ValueError, TypeError, EOFError, LookupError, RuntimeError, struct.error
)  # fmt: skip

ScanFile = Path | bytes | IO[bytes]

_open_image = Image.open  # ultralytics replaces Image.open with one that may run pip
pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def decode(scan: ScanFile, frame: int = 0, *, grey: bool = False) -> np.ndarray:
    """The upright picture as uint8: height x width where it has no colour, else BGR."""
    with _opened(scan) as file:
        picture = pdf_scans.render(file, frame) if _is_pdf(file) else _load_image(file, frame, grey)
    pixels = _eight_bit(picture, grey=grey)
    if pixels.ndim == 2:
        return pixels
    # Grey microfilm is often saved as colour, and must be read as if it were not.
    if all(np.array_equal(pixels[..., 0], pixels[..., channel]) for channel in (1, 2)):
        return np.ascontiguousarray(pixels[..., 0])
    return np.ascontiguousarray(pixels[..., ::-1])


def preview(scan: ScanFile, frame: int, longest_side: int) -> Image.Image:
    """The upright picture in grey or RGB, shrunk to fit. It takes a fraction of the memory of `decode`."""
    with _opened(scan) as file:
        if _is_pdf(file):
            return pdf_scans.render(file, frame, longest_side)
        with _image(file) as image:
            _seek(image, frame)
            _check(image, file)
            turn = TURNS.get(_pending_turn(image))
            least = LEAST_DRAFT * longest_side / max(image.size)
            image.draft(None, (math.ceil(image.width * least), math.ceil(image.height * least)))
            picture = _shrunk(image, longest_side)
            del image
    return picture if turn is None else picture.transpose(turn)


def _shrunk(image: Image.Image, longest_side: int) -> Image.Image:
    """Shrinks a picture strip by strip, so that it is in memory at full size only once."""
    image.load()
    scale = min(1, longest_side / max(image.size))
    width, height = (max(1, round(side * scale)) for side in image.size)
    strips = [
        (0, top, image.width, min(top + STRIP_HEIGHT, image.height))
        for top in range(0, image.height, STRIP_HEIGHT)
    ]
    deep = _is_deep(image)
    brightest = max(float(_levels(image.crop(strip)).max()) for strip in strips) if deep else None
    small = Image.new("L" if deep or image.mode in ("1", "L") else "RGB", (width, height))
    step = image.height / height
    for top in range(0, height, STRIP_HEIGHT):
        bottom = min(top + STRIP_HEIGHT, height)
        first, last = top * step, min(bottom * step, image.height)
        strip = Image.fromarray(_eight_bit(image, (0, int(first), image.width, math.ceil(last)), brightest))
        area = (0, first - int(first), image.width, last - int(first))
        small.paste(strip.resize((width, bottom - top), Image.Resampling.HAMMING, area), (0, top))
    return small


def measure(scan: ScanFile, frame: int = 0) -> tuple[int, int]:
    """Upright width and height. Refuses an oversized or cut-off scan, and a damaged JPEG."""
    with _opened(scan) as file:
        if _is_pdf(file):
            return pdf_scans.measure(file, frame)
        with _image(file) as image:
            _seek(image, frame)
            _check(image, file)
            if image.format in ("JPEG", "MPO"):
                _check_jpeg(file)
            sideways = _pending_turn(image) in (5, 6, 7, 8)
            return (image.height, image.width) if sideways else image.size


def count_frames(scan: ScanFile) -> int:
    with _opened(scan) as file:
        if _is_pdf(file):
            count = pdf_scans.count_pages(file)
        else:
            with _image(file) as image:
                count = len(_pages(image, MAX_FRAMES + 1))
    if count > MAX_FRAMES:
        raise ScanError(f"it has more than {MAX_FRAMES:,} pages, which is the limit")
    return count


@contextmanager
def _opened(scan: ScanFile) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        if isinstance(scan, Path):
            file: IO[bytes] = stack.enter_context(scan.open("rb"))
        else:
            file = io.BytesIO(scan) if isinstance(scan, bytes) else scan
        if not file.seek(0, io.SEEK_END):
            raise ScanError("the file is empty")
        yield file


def _is_pdf(file: IO[bytes]) -> bool:
    file.seek(0)
    start = file.read(pdf_scans.HEADER_BYTES)
    file.seek(0)
    return b"%PDF-" in start and not start.startswith(IMAGE_STARTS)


@contextmanager
def _image(file: IO[bytes]) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # bad EXIF, and a size warning below our own limit
            yield _open_image(file, formats=IMAGE_FORMATS)
    except ScanError:
        raise
    except Image.DecompressionBombError:
        raise ScanError(f"the image is over the limit of {MAX_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        raise ScanError(
            "it is cut off, or not a JPEG, PNG, TIFF, JPEG 2000, WebP, HEIC or PDF file"
        ) from None
    except DECODING_ERRORS as error:
        raise ScanError(f"the image is damaged or cut off ({error})") from error


def _pages(image: Image.Image, most: int) -> list[int]:
    return page_frames(image, most) if isinstance(image, TiffImagePlugin.TiffImageFile) else [0]


def _seek(image: Image.Image, frame: int) -> None:
    pages = _pages(image, frame + 1)
    if not 0 <= frame < len(pages):
        raise ScanError(f"it has no page {frame + 1}")
    if image.format == "TIFF":
        image.seek(pages[frame])


def _check(image: Image.Image, file: IO[bytes]) -> None:
    check_pixels(*image.size)
    position = file.tell()
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        tags = image.tag_v2
        starts = tags.get(TiffImagePlugin.STRIPOFFSETS) or tags.get(TiffImagePlugin.TILEOFFSETS) or ()
        sizes = tags.get(TiffImagePlugin.STRIPBYTECOUNTS) or tags.get(TiffImagePlugin.TILEBYTECOUNTS) or ()
        whole = max(map(sum, zip(starts, sizes, strict=False)), default=0) <= file.seek(0, io.SEEK_END)
    elif image.format in ("JPEG", "MPO", "JPEG2000"):
        # From here on, so past the EXIF thumbnail, which has an end of its own.
        whole = END_OF_IMAGE in file.read()
    else:
        whole = image.format != "PNG" or b"\0\0\0\0IEND" in file.read()
    file.seek(position)
    if not whole:
        raise ScanError("the image is cut off: the file ends before the picture does")


def _check_jpeg(file: IO[bytes]) -> None:
    """Pillow hides what libjpeg reports, and fills the rest of the picture with whatever it makes of it."""
    file.seek(0)
    content = file.read()
    try:
        simplejpeg.decode_jpeg(content, "GRAY", min_height=1, min_width=1, min_factor=8, strict=True)
    except ValueError as report:
        damage = _JPEG_DAMAGE.search(str(report))
        if damage and not (damage[1] and bytes(int(damage[1])) + END_OF_IMAGE in content):
            raise ScanError(f"the image is damaged ({report})") from report


def _pending_turn(image: Image.Image) -> int:
    if image.format == "TIFF":  # Pillow turns these itself
        return 1
    if image.format == "PNG" and "exif" not in image.info:  # asking would decode the picture
        return 1
    return image.getexif().get(ExifTags.Base.Orientation, 1)


def _load_image(file: IO[bytes], frame: int, grey: bool) -> Image.Image:
    with _image(file) as image:
        _seek(image, frame)
        _check(image, file)
        turn = TURNS.get(_pending_turn(image))
        if grey:
            image.draft("L", None)  # a JPEG's colours are then never decoded
        image.load()
        return image if turn is None else image.transpose(turn)


def _is_deep(picture: Image.Image) -> bool:
    return picture.mode.startswith(("I", "F"))


def _levels(picture: Image.Image) -> np.ndarray:
    return np.nan_to_num(np.asarray(picture, dtype=np.float32)).clip(min=0)


def _eight_bit(
    whole: Image.Image,
    part: tuple[int, int, int, int] | None = None,
    brightest: float | None = None,
    grey: bool = False,
) -> np.ndarray:
    """A picture, or a part, as 8-bit pixels. A part of a deeper one needs the whole's `brightest`."""
    picture = whole.crop(part) if part else whole
    if _is_deep(picture):  # Pillow would clip these to white
        deep = _levels(picture)
        brightest = float(deep.max()) if brightest is None else brightest
        # Scanners keep 10, 12 or 14 bits in a file of 16.
        white = next((w for w in (1, 255, 1023, 4095, 16383, 65535) if brightest <= w), brightest)
        pixels = np.rint(deep * (255 / white)).astype(np.uint8)
        zero_is_white = getattr(whole, "tag_v2", {}).get(TiffImagePlugin.PHOTOMETRIC_INTERPRETATION) == 0
        return 255 - pixels if zero_is_white else pixels
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return np.array(picture.convert("L" if grey or picture.mode in ("1", "L") else "RGB"))
