"""The pages of a PDF as pictures, each at the resolution at which it was scanned."""

import io
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO, Any, BinaryIO, cast

import pikepdf
import pypdfium2 as pdfium
from PIL import Image

from records.domain.scan_errors import MAX_PIXELS, ScanError, check_pixels

DRAWN_DPI = 200  # for a page that holds no picture to take the resolution from
PICTURE_SHARE = 0.1  # of a page: pictures that cover less are logos and stamps on a drawn page
FINEST_SHARE = 0.01  # of a page, that pictures of some resolution must cover for the page to get it
OBLONG = 1.05  # pixels that are less out of square are so by rounding
# PDFium rounds sizes and edges outwards, and would then blur a picture by resampling it.
A_HAIR_LESS = 1 - 2e-5
INSET = 0.2  # pixels
HEADER_BYTES = 2048  # PDFium looks for the header in the first half of these
_STATED_LENGTH = re.compile(rb"/Linearized\b[^>]*?/L\s+(\d{1,15})")

Size = tuple[int, int]

_lock = threading.Lock()  # PDFium is not thread-safe, and the web server has threads


def count_pages(file: IO[bytes]) -> int:
    with _document(file) as document:
        return len(document)


def measure(file: IO[bytes], frame: int) -> Size:
    masks = _mask_sizes(file, frame)
    with _page(file, frame) as page:
        return _size(page, _scale(page, masks))


def render(file: IO[bytes], frame: int, longest_side: float = math.inf) -> Image.Image:
    masks = _mask_sizes(file, frame)
    with _page(file, frame) as page:
        scale = _scale(page, masks)
        scale *= min(1, longest_side / max(_size(page, scale)))
        for picture in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE], max_depth=1):
            left, bottom, right, top = picture.get_bounds()
            x, y = (left + right) / 2, (bottom + top) / 2
            less = (1 - 2 * INSET / max(side * scale, 1) for side in (right - left, top - bottom))
            picture.transform(pdfium.PdfMatrix().translate(-x, -y).scale(*less).translate(x, y))
        with closing(page.render(scale=scale, draw_annots=False)) as bitmap:
            return bitmap.to_pil().convert("RGB")


@contextmanager
def _document(file: IO[bytes]) -> Iterator[pdfium.PdfDocument]:
    length = file.seek(0, io.SEEK_END)
    file.seek(0)
    # One that is laid out for the web opens without its end, with blanks for the pictures that it lacks.
    if (stated := _STATED_LENGTH.search(file.read(HEADER_BYTES))) and length < int(stated[1]):
        raise ScanError("the PDF is cut off")
    try:
        with _lock, closing(pdfium.PdfDocument(file)) as document:
            yield document
    except pdfium.PdfiumError as error:
        cause = "needs a password" if "password" in str(error) else "is damaged or cut off"
        raise ScanError(f"the PDF {cause}") from error


@contextmanager
def _page(file: IO[bytes], frame: int) -> Iterator[pdfium.PdfPage]:
    with _document(file) as document:
        if not 0 <= frame < len(document):
            raise ScanError(f"it has no page {frame + 1}")
        yield document[frame]


def _mask_sizes(file: IO[bytes], frame: int) -> dict[Size, Size]:
    """For the size of each masked picture of a page, that of its mask, which PDFium does not tell.

    Compact scans keep the ink as a sharp mask over small pictures of its colour and of the paper.
    """
    masks: dict[Size, Size] = {}
    file.seek(0)
    # Whether the file can be used is for PDFium to say.
    unusable = (pikepdf.PdfError, pikepdf.PasswordError, AttributeError, LookupError, TypeError, ValueError)
    with suppress(*unusable, RuntimeError), pikepdf.open(cast(BinaryIO, file)) as document:
        waiting: list[Any] = [document.pages[frame].obj]
        seen = set()
        while waiting:
            holder = waiting.pop()
            for mask in (holder.get("/Mask"), holder.get("/SMask")):
                if isinstance(mask, pikepdf.Stream):
                    own, size = (int(holder.Width), int(holder.Height)), (int(mask.Width), int(mask.Height))
                    masks[own] = max(masks.get(own, own), size, key=math.prod)
            for _, held in holder.get("/Resources", {}).get("/XObject", {}).items():
                if isinstance(held, pikepdf.Stream) and held.objgen not in seen:
                    seen.add(held.objgen)
                    waiting.append(held)
    return masks


def _scale(page: pdfium.PdfPage, masks: dict[Size, Size]) -> float:
    """Pixels a point, such that the finest pictures on the page keep their own resolution."""
    area, covered, finest = page.get_width() * page.get_height(), 0.0, 0.0
    for scale, size in sorted(_pictures(page, masks), reverse=True):
        covered += size
        if covered > PICTURE_SHARE * area:
            return (finest or scale) * A_HAIR_LESS
        # A fine stamp must not take its page over the limit.
        if covered > FINEST_SHARE * area and area * scale**2 < MAX_PIXELS:
            finest = finest or scale
    return max(finest, DRAWN_DPI / 72) * A_HAIR_LESS


def _pictures(page: pdfium.PdfPage, masks: dict[Size, Size]) -> Iterator[tuple[float, float]]:
    """Each picture's pixels a point, and its area in points."""
    for picture in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        own = picture.get_px_size()
        width, height = masks.get(own, own)
        check_pixels(width, height)
        matrix, form = picture.get_matrix(), picture.container
        while form is not None:
            matrix, form = matrix.multiply(form.get_matrix()), form.container
        if area := abs(matrix.a * matrix.d - matrix.b * matrix.c):
            coarse, fine = sorted(
                (width / math.hypot(matrix.a, matrix.b), height / math.hypot(matrix.c, matrix.d))
            )
            yield fine if fine > OBLONG * coarse else coarse, area


def _size(page: pdfium.PdfPage, scale: float) -> Size:
    width, height = math.ceil(page.get_width() * scale), math.ceil(page.get_height() * scale)
    check_pixels(width, height)
    return width, height
