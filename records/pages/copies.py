"""The viewing copy of a scan: made once, on first use, and kept in the scans' storage until its book goes.

A copy is a zip of JPEG files: the whole picture, and the same in bands, so that cutting a row decodes
only the bands that it touches. Copies have no address, and nothing here asks who may look: the views do.
"""

import fcntl
import hashlib
import logging
import math
import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from io import BytesIO
from typing import IO, Any, TypeVar
from zipfile import BadZipFile, ZipFile

import numpy as np
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction
from django.http import HttpRequest
from PIL import Image

from records.api.limits import Busy
from records.domain import scans
from records.domain.cells import Box
from records.domain.orientation import Orientation
from records.models import Book, Opening
from records.pages.waiting import standing_aside
from records.store import disk

log = logging.getLogger(__name__)

LONGEST_SIDE = 6000  # pixels; phones refuse much larger images
THUMBNAIL_SIDE = 480
BAND_HEIGHT = 256  # pixels, in whole JPEG blocks
JPEG_QUALITY = 85
MOST_QUEUED = 100  # requests that wait for a copy in one process, each on a thread of the web server
WHOLE = "whole.jpg"

Found = TypeVar("Found")

# One thread, so that each decoding uses the memory that the last one gave back.
_maker = ThreadPoolExecutor(1, "copies")
_queue = threading.Semaphore(MOST_QUEUED)
_unstored: dict[str, bytes] = {}  # the last copy that the storage had no room for


def version(opening: Opening) -> str:
    """A hash that changes whenever the copy would."""
    facts = (opening.sha256, opening.scan.name, opening.frame, LONGEST_SIDE, BAND_HEIGHT, JPEG_QUALITY)
    turned = (opening.orientation,) if opening.orientation else ()
    return hashlib.sha256(repr(facts + turned).encode()).hexdigest()[:32]


def whole(request: HttpRequest, opening: Opening) -> bytes:
    """The upright scan as JPEG. Browsers cannot show TIFF or PDF, and could turn a JPEG differently."""
    return _from_copy(request, opening, lambda copy: copy.read(WHOLE))


def thumbnail(request: HttpRequest, opening: Opening) -> bytes:
    picture = Image.open(BytesIO(whole(request, opening)))
    picture.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE), reducing_gap=1)
    return jpeg(picture)


def part(request: HttpRequest, opening: Opening, box: Box) -> Image.Image:
    """What lies in a box of the scan, at the copy's resolution."""

    def assemble(copy: ZipFile) -> Image.Image:
        with copy.open(WHOLE) as file, Image.open(file) as header:
            across, down = header.width / opening.width, header.height / opening.height
            left, top = int(box[0] * across), int(box[1] * down)
            right = min(math.ceil(box[2] * across), header.width)
            bottom = min(math.ceil(box[3] * down), header.height)
            piece = Image.new(header.mode, (right - left, bottom - top))
        for band_top in range(top - top % BAND_HEIGHT, bottom, BAND_HEIGHT):
            piece.paste(Image.open(BytesIO(copy.read(f"{band_top}.jpg"))), (-left, band_top - top))
        return piece

    return _from_copy(request, opening, assemble)


def jpeg(picture: Image.Image) -> bytes:
    encoded = BytesIO()
    picture.save(encoded, "JPEG", quality=JPEG_QUALITY)
    return encoded.getvalue()


def discard_with_book(instance: Book, **_signal: Any) -> None:
    """Deletes a book's viewing copies, on `post_delete`."""
    transaction.on_commit(partial(_discard, instance.pk), robust=True)


def discard(opening: Opening) -> None:
    """Deletes one copy, as when its opening has left the book."""
    default_storage.delete(_name(opening))


def _discard(book_id: int) -> None:
    folder = _folder(book_id)
    _unstored.clear()
    with suppress(FileNotFoundError):
        if isinstance(default_storage, FileSystemStorage):
            shutil.rmtree(default_storage.path(folder))
        else:
            for name in default_storage.listdir(folder)[1]:
                default_storage.delete(f"{folder}/{name}")


def _folder(book_id: int) -> str:
    return f"copies/{book_id}"


def _name(opening: Opening) -> str:
    return f"{_folder(opening.book_id)}/{version(opening)}.zip"


def _from_copy(request: HttpRequest, opening: Opening, take: Callable[[ZipFile], Found]) -> Found:
    name = _name(opening)
    with suppress(FileNotFoundError, BadZipFile), _open(name) as file, ZipFile(file) as copy:
        return take(copy)
    if not _queue.acquire(blocking=False):
        raise Busy
    try:
        with standing_aside(request):
            content = _maker.submit(_make_once, opening, name).result()
    finally:
        _queue.release()
    if not Book.objects.filter(pk=opening.book_id).exists():  # deleted meanwhile
        _discard(opening.book_id)
    with ZipFile(BytesIO(content)) as copy:
        return take(copy)


def _open(name: str) -> IO[bytes]:
    return BytesIO(kept) if (kept := _unstored.get(name)) else default_storage.open(name)


def _make_once(opening: Opening, name: str) -> bytes:
    with _one_at_a_time():
        with suppress(FileNotFoundError, BadZipFile), _open(name) as file:
            content = file.read()
            if ZipFile(BytesIO(content)).testzip() is None:  # another request made it meanwhile
                return content
        content = _make(opening)
        if not _store(name, content):
            _unstored.clear()
            _unstored[name] = content
        return content


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Locks out this machine's other web processes: a decoded scan can take half a gigabyte."""
    with ExitStack() as stack:
        with suppress(OSError):  # a full disk may have no room even for the lock
            lock = stack.enter_context((settings.DATA_FOLDER / "copies.lock").open("a"))
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _make(opening: Opening) -> bytes:
    with default_storage.open(str(opening.scan)) as file:
        picture = scans.preview(file, opening.frame, LONGEST_SIDE)
    if opening.orientation:
        picture = Image.fromarray(Orientation(opening.orientation).upright(np.asarray(picture)))
    content = BytesIO()
    with ZipFile(content, "w") as copy:
        copy.writestr(WHOLE, jpeg(picture))
        for top in range(0, picture.height, BAND_HEIGHT):
            band = picture.crop((0, top, picture.width, min(top + BAND_HEIGHT, picture.height)))
            copy.writestr(f"{top}.jpg", jpeg(band))
    return content.getvalue()


def _store(name: str, content: bytes) -> bool:
    """Stores a copy if there is room to spare, and tells whether it did."""
    if isinstance(default_storage, FileSystemStorage) and not disk.has_room_to_spare(settings.MEDIA_ROOT):
        return False
    try:
        default_storage.delete(name)  # one that was cut short or damaged
        if (stored := default_storage.save(name, ContentFile(content))) != name:
            default_storage.delete(stored)  # another machine was quicker
    except Exception as error:  # each storage has its own, and the picture can be shown all the same
        log.warning("The viewing copy %s cannot be stored: %s", name, error)
        return False
    return True
