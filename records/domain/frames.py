"""A line's CTC frames as a confusion network: one frame for each character that may be there."""

from collections.abc import Sequence

from records.domain.cells import Frame

LEAST_CHARACTER = 0.01  # a blank frame with less chance of a character than this is left out


def peaks(frames: Sequence[Frame]) -> list[Frame]:
    """The surest frame of each character, and the blank frames that may hide one."""
    found: list[Frame] = []
    before = ""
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
