"""Corners and middles of outlines."""

from collections.abc import Iterable

from records.domain.cells import Outline, bounds

_OUTWARDS = (-1, -1), (-1, 1), (1, 1), (1, -1)


def corner_indexes(outline: Outline) -> list[int]:
    """The places of the top left, bottom left, bottom right and top right corner among the points."""
    left, top, right, bottom = bounds(outline)
    if left == right or top == bottom:
        return [min(index, len(outline) - 1) for index in range(4)]
    reaches = (
        [x * across / (right - left) + y * down / (bottom - top) for x, y in outline]
        for across, down in _OUTWARDS
    )
    return [reach.index(max(reach)) for reach in reaches]


def corners(outline: Outline) -> Outline:
    return tuple(outline[index] for index in corner_indexes(outline))


def middle(outline: Outline) -> tuple[float, float]:
    left, top, right, bottom = bounds(outline)
    return (left + right) / 2, (top + bottom) / 2


def around(outlines: Iterable[Outline]) -> Outline:
    if not (points := tuple(point for outline in outlines for point in outline)):
        return ()
    left, top, right, bottom = bounds(points)
    return (left, top), (right, top), (right, bottom), (left, bottom)


def encloses(outer: Outline, inner: Outline) -> bool:
    """Whether the middle of `inner` lies within the bounds of `outer`."""
    (left, top, right, bottom), (x, y) = bounds(outer), middle(inner)
    return left <= x <= right and top <= y <= bottom
