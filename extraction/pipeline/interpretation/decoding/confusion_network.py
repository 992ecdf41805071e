"""Turns a line's CTC frames into a confusion network: a slot for each character that may be there."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from heapq import nlargest
from operator import itemgetter
from typing import TypeVar

from records.domain.cells import Line
from records.domain.frames import Frame, peaks

T = TypeVar("T", bound=Hashable)

Slot = Frame  # characters with their probabilities, likeliest first; "" is no character

# CTC models are too sure of themselves: probabilities are raised to this power, and summed to one again.
SOFTENING = 0.7
READINGS = 16
_TWO_I: Frame = (("i", 0.9), ("", 0.06), ("u", 0.04))
_SPACE: Slot = ((" ", 1.0),)


def confusion_network(lines: Iterable[Line]) -> list[Slot]:
    slots: list[Slot] = []
    for line in lines:
        if slots:
            slots.append(_SPACE)
        slots += _line_network(line.frames) if line.frames else [((char, 1.0),) for char in line.text]
    return slots


def _line_network(frames: Sequence[Frame]) -> list[Slot]:
    # Cursive ii reads as ü, which neither language has.
    slots = [twice for peak in peaks(frames) for twice in ([_TWO_I] * 2 if peak[0][0] == "ü" else [peak])]
    return [_softened(peak) for peak in slots]


def _softened(frame: Frame) -> Slot:
    weights = [probability**SOFTENING for _, probability in frame]
    total = sum(weights) or 1.0
    return tuple((char, weight / total) for (char, _), weight in zip(frame, weights, strict=True))


def values(lines: Iterable[Line], parse: Callable[[str], T | None]) -> dict[T, float]:
    """What the likeliest readings of a short cell mean, each meaning with its probability."""
    readings = {"": 1.0}
    for slot in confusion_network(lines):
        longer: dict[str, float] = {}
        for start, probability in readings.items():
            for char, chance in slot:
                longer[start + char] = longer.get(start + char, 0.0) + probability * chance
        readings = dict(nlargest(READINGS, longer.items(), key=itemgetter(1)))
    meanings: dict[T, float] = {}
    for text, probability in readings.items():
        if (meaning := parse(text.strip())) is not None:
            meanings[meaning] = meanings.get(meaning, 0.0) + probability
    return meanings


def one_line(lines: Sequence[Line]) -> Line:
    """Lines side by side, as the pieces of a title that a table's columns have cut up."""
    if len(lines) == 1:
        return lines[0]
    frames = [frame for line in lines for frame in (_SPACE, ((".", 1.0),), _SPACE, *_frames_of(line))][3:]
    whole = any(line.frames for line in lines) and all(line.frames or line.typed for line in lines)
    return Line(
        " . ".join(line.text for line in lines),
        frames=tuple(frames) if whole else (),
        typed=bool(lines) and all(line.typed for line in lines),
    )


def _frames_of(line: Line) -> Sequence[Frame]:
    """A text without frames is certain."""
    return line.frames or [((char, 1.0),) for written in line.text for char in (written, "")]


def cut_line(line: Line, length: int) -> tuple[Line, Line]:
    """The line's first `length` characters and the rest, each with its own frames."""
    head, tail = line.text[:length].strip(), line.text[length:].strip()
    frames = tuple(line.frames)
    wanted, before, cut = len(head.replace(" ", "")), "", len(frames)
    for index, frame in enumerate(frames):
        best = frame[0][0]
        if best.strip() and best != before:
            if wanted == 0:
                cut = index
                break
            wanted -= 1
        before = best
    return replace(line, text=head, frames=frames[:cut]), replace(line, text=tail, frames=frames[cut:])
