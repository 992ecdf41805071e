"""Memory that a server's processes share, for pages that one has made and the others may send."""

import mmap
import struct
from hashlib import blake2b

_NUMBER = struct.Struct("Q")
_PLACE = struct.Struct("II")  # a page's start and length
_SEAL_BYTES = 16


class Shelf:
    """Make it before forking. New pages overwrite the oldest.

    There is no lock for a killed process to hold. A page is sealed with a hash of its key and its bytes,
    so one that was overwritten, even halfway, is simply not found.
    """

    def __init__(self, size: int, places: int) -> None:
        self._pages = mmap.mmap(-1, size)
        self._places = mmap.mmap(-1, places * _PLACE.size)
        self._written = mmap.mmap(-1, _NUMBER.size)

    def put(self, key: bytes, page: bytes) -> None:
        sealed, (start,) = _seal(key, page) + page, _NUMBER.unpack(self._written)
        if len(sealed) > len(self._pages):
            return
        start = start if start + len(sealed) <= len(self._pages) else 0
        _NUMBER.pack_into(self._written, 0, start + len(sealed))
        self._pages[start : start + len(sealed)] = sealed
        _PLACE.pack_into(self._places, self._place_of(key), start, len(sealed))

    def get(self, key: bytes) -> bytes | None:
        start, length = _PLACE.unpack_from(self._places, self._place_of(key))
        sealed = self._pages[start : start + length]
        page = sealed[_SEAL_BYTES:]
        return page if sealed[:_SEAL_BYTES] == _seal(key, page) else None

    def _place_of(self, key: bytes) -> int:
        return int.from_bytes(key[:8]) % (len(self._places) // _PLACE.size) * _PLACE.size


def _seal(key: bytes, page: bytes) -> bytes:
    return blake2b(page, key=key, digest_size=_SEAL_BYTES).digest()
