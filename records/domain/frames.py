"""A line's CTC frames: how they are kept in memory, and those that stand for a character."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

# One CTC frame: its few likeliest characters with their probabilities, likeliest first.
# The blank is "". A run of frames that are surely blank is kept as one frame.
Frame = tuple[tuple[str, float], ...]

LEAST_CHARACTER = 0.01  # a blank frame with less chance of a character than this is left out


class _Packed(Sequence[Frame]):
    """Frames as bytes, in a tenth of the memory of tuples. Each look unpacks them all."""

    __slots__ = ("content", "length")

    def __init__(self, frames: Sequence[Frame]) -> None:
        self.content = msgspec.msgpack.encode(frames, enc_hook=float)  # for NumPy's numbers
        self.length = len(frames)

    def __iter__(self) -> Iterator[Frame]:
        return iter(_unpack(self.content))

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: Any) -> Any:
        return _unpack(self.content)[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Packed) and self.content == other.content

    def __hash__(self) -> int:
        return hash(self.content)

    def __repr__(self) -> str:
        return repr(_unpack(self.content))


_unpack = msgspec.msgpack.Decoder(tuple[Frame, ...]).decode


def packed(frames: Sequence[Frame]) -> Sequence[Frame]:
    return frames if type(frames) is _Packed else _Packed(frames) if frames else ()


def unpacked(frames: _Packed) -> tuple[Frame, ...]:
    """The `enc_hook` of whatever holds lines."""
    return _unpack(frames.content)


def peaks(frames: Sequence[Frame]) -> list[Frame]:
    """The surest frame of each character, and the blank frames that may hide one."""
    found: list[Frame] = []
    before, frames = "", tuple(frames)
    for index, frame in enumerate(frames):
        best, probability = frame[0]
        if best and best == before:
            if probability > found[-1][0][1]:
                found[-1] = frame
        elif best:
            found.append(frame)
        else:
            # Beside a character, the same one is only its own width.
            after = frames[index + 1][0][0] if index + 1 < len(frames) else ""
            others = tuple(choice for choice in frame[1:] if choice[0] not in (before, after))
            if others and others[0][1] >= LEAST_CHARACTER:
                found.append((frame[0], *others))
        before = best
    return found
