"""PAGE's `custom` attribute: `structure {type:line;} muutto {side:left;}`.

The `muutto` group holds what PAGE has no place for, so that a round trip gives the same records.
"""

import base64
import re
import zlib
from collections.abc import Mapping
from typing import Any

import msgspec

from records.domain.cells import CellKind, Line
from records.domain.frames import Frame, unpacked
from records.domain.marks import Mark

CELL_TYPES = {
    CellKind.EMPTY: "empty",
    CellKind.DITTO: "same-as",
    CellKind.LINE: "line",
    CellKind.LINES: "multi-line",
}
MAX_FRAMES_BYTES = 100_000  # of one line, unpacked
CONFIDENCE_MARGIN = 0.0001


def parse(custom: str | None, group: str) -> dict[str, str]:
    match = re.search(rf"\b{group}\s*\{{([^{{}}]*)\}}", custom or "")
    pairs = (item.partition(":") for item in match[1].split(";")) if match else ()
    return {key.strip(): value.strip() for key, _, value in pairs if value}


def write(**groups: Mapping[str, object]) -> str:
    bodies = {
        name: "".join(f"{k}:{v};" for k, v in group.items() if v != "") for name, group in groups.items()
    }
    return " ".join(f"{name} {{{body}}}" for name, body in bodies.items() if body)


def pack_frames(line: Line) -> str:
    return _pack((line.text, line.frames)) if line.frames else ""


def unpack_frames(packed: str, text: str) -> tuple[Frame, ...]:
    """The reader's alternatives, unless somebody has since changed the text in an editor."""
    read_text, frames = _unpack(packed, tuple[str, tuple[Frame, ...]]) or ("", ())
    return frames if read_text.split() == text.split() else ()


def pack_lines(lines: tuple[Line, ...]) -> str:
    return _pack(lines) if lines else ""


def unpack_lines(packed: str, now: tuple[Line, ...]) -> tuple[Line, ...]:
    """A confirmed cell's lines as read, unless somebody has since changed the text in an editor."""
    lines = _unpack(packed, tuple[Line, ...]) or ()
    return lines if [line.text for line in lines] == [line.text for line in now] else ()


def _pack(value: object) -> str:
    return base64.b64encode(zlib.compress(msgspec.json.encode(value, enc_hook=unpacked))).decode()


def _unpack(packed: str, kind: Any) -> Any:
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(packed), MAX_FRAMES_BYTES)
        return msgspec.json.decode(content, type=kind)
    except (ValueError, zlib.error, msgspec.DecodeError):
        return None


def pack_mark(mark: Mark | None) -> str:
    return base64.b64encode(msgspec.json.encode(mark)).decode() if mark else ""


def unpack_mark(packed: str) -> Mark | None:
    try:
        return msgspec.json.decode(base64.b64decode(packed), type=Mark)
    except (ValueError, msgspec.DecodeError):
        return None


def text_mark(lines: tuple[Line, ...]) -> str:
    """Written beside a cell's type, which holds for as long as nobody has edited the text."""
    return f"{zlib.crc32(' '.join(line.text for line in lines).encode(errors='replace')):08x}"


def schema_confidence(confidence: float) -> float:
    """The nearest that Transkribus's schema takes: it refuses 0 and 1."""
    return min(max(float(confidence), CONFIDENCE_MARGIN), 1 - CONFIDENCE_MARGIN)
