"""Decodes a column of running numbers. They rise by one, so the whole says more than any cell.

Costs are minus the log of a probability.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nsmallest

from rapidfuzz.distance import Levenshtein

from extraction.pipeline.interpretation.decoding.confusion_network import values
from extraction.pipeline.interpretation.words.dittos_and_numbers import misread_integer
from extraction.pipeline.interpretation.words.text import UNREAD
from records.domain.cells import DITTO, Line

REPEAT, SKIP, RESTART, JUMP = 4.5, 4.5, 4.5, 9.0
MISREAD, EACH_DIGIT, UNRELATED = 1.0, 2.2, 6.5
TRANSCRIBED = 3.0  # people misread less than models do
UNWRITTEN = 3.5  # an entry's number left out, or not seen
ILLEGIBLE = 2.5  # writing that is no number: a number misread, or a speck
STRAY = 4.5  # figures on a row that starts no entry
FRESH = 3.0  # a page whose numbers go on from no page before it
CUT_OFF = 2.4  # the first digit is beyond the rule or in the gutter; shared by the digits that were read
ADDED = 1.5  # more than the cost of a wrong digit, since digits are more often lost
LOOK_AHEAD = 3
BEAM = 8
LARGEST = 99_999
ROWS_AN_ENTRY, LONGEST_SKIP = 4, 4
_NOT_DIGITS = re.compile(r"[^0-9]")


@dataclass(frozen=True, slots=True)
class NumberCell:
    text: str
    lines: tuple[Line, ...]  # where it has frames
    starts: float  # the log odds, from the rest of the row, that an entry starts here
    typed: bool = False

    @property
    def blank(self) -> bool:
        return self.text in ("", DITTO)


def decode_numbers(
    cells: Sequence[NumberCell], scanned: bool, before: frozenset[int] = frozenset()
) -> list[int | None]:
    """The running number of each row, or None. The first may follow one of `before`."""
    plain = [None if cell.blank else misread_integer(cell.text) for cell in cells]
    written = [number for number, cell in zip(plain, cells, strict=True) if not cell.blank]
    if not any(written):
        return [None] * len(cells)
    first = written[0]
    if first and not (scanned and before) and written == list(range(first, first + len(written))):
        return plain

    Path = tuple[float, tuple[int | None, ...]]
    paths: dict[int, Path] = {0: (0.0, ())}  # by the last number so far; 0 before the first
    for index, cell in enumerate(cells):
        readings = values(cell.lines, misread_integer) if cell.lines and not cell.blank else {}
        targets = set() if cell.blank else _targets(plain, cells, index) | set(readings)
        targets |= {number + 1 for number in before} if index < LOOK_AHEAD else set()
        misread = scanned and not cell.typed
        costs = {n: _cost(n, cell, plain[index], readings, misread) for n in targets | {n + 1 for n in paths}}
        unnumbered = max(cell.starts, 0) / 2 + (0 if cell.blank else STRAY if plain[index] else ILLEGIBLE)
        longer = {last: (cost + unnumbered, (*path, None)) for last, (cost, path) in paths.items()}
        for last, (cost, path) in paths.items():
            for number in (*targets, last + 1) if last else targets:
                step = _step(last, number) if last else FRESH * (bool(before) and number - 1 not in before)
                total = cost + step + costs[number] + max(-cell.starts, 0) / 2
                if 0 < number <= LARGEST and (number not in longer or total < longer[number][0]):
                    longer[number] = total, (*path, number)
        unstarted = {0: longer[0]} if 0 in longer else {}
        paths = dict(nsmallest(BEAM, longer.items(), key=lambda item: item[1][0])) | unstarted
    if len(paths) > 1:
        paths.pop(0, None)
    return list(min(paths.values(), key=lambda path: path[0])[1])


def _targets(plain: list[int | None], cells: Sequence[NumberCell], index: int) -> set[int]:
    """What this row's number would be if it, or one of the next few, was read right."""
    ahead = [
        plain[at]
        for at in range(index, min(index + ROWS_AN_ENTRY * LOOK_AHEAD, len(cells)))
        if not cells[at].blank
    ]
    return {number - rows for rows, number in enumerate(ahead[: LOOK_AHEAD + 1]) if number and number > rows}


def _step(last: int, number: int) -> float:
    if number == last + 1:
        return 0.0
    if number == 1:
        return RESTART
    return (
        REPEAT if number == last else SKIP + number - last - 2 if 1 < number - last <= LONGEST_SKIP else JUMP
    )


def _cost(
    number: int, cell: NumberCell, plain: int | None, readings: dict[int, float], scanned: bool
) -> float:
    if cell.blank:
        return UNWRITTEN + (0 if scanned else TRANSCRIBED)
    if cell.text == UNREAD:
        return 1.0
    digits = _NOT_DIGITS.sub("", cell.text) if plain is None else str(plain)
    errors = Levenshtein.distance(digits, str(number))
    cost = min(MISREAD + EACH_DIGIT * errors, UNRELATED) if errors else 0.0
    if scanned and errors == 1 and len(digits) != len(str(number)):
        cut_off = digits and str(number).endswith(digits)
        cost = CUT_OFF / len(digits) if cut_off else cost + ADDED * (len(digits) > len(str(number)))
    if plain is None:
        cost = min(cost, ILLEGIBLE)
    elif errors and not scanned:
        cost += TRANSCRIBED
    return min(cost, -math.log(readings[number])) if readings.get(number) else cost
