"""The image numbers of a book's openings, when some are put in at a number."""

from bisect import bisect_left
from collections.abc import Sequence

Page = tuple[int, int]  # number and id, which is the order of a book


def renumbered(
    staying: Sequence[Page], coming: Sequence[Page], number: int | None, *, own: bool
) -> dict[int, int]:
    """Each page's number, by id. The `coming` keep their order, and start at `number` or else go last.

    Others give way only if those numbers are taken. A book's `own` pages then trade numbers, so that
    none is gained or lost.
    """
    staying, coming = sorted(staying), sorted(coming)
    numbers = [page[0] for page in staying]
    number = max(numbers, default=0) + 1 if number is None else number
    wanted = range(number, number + len(coming))
    if own and any(taken in wanted for taken in numbers):
        numbers = sorted(page[0] for page in (*staying, *coming))
        at = min(bisect_left(numbers, number), len(staying))
    else:
        at = bisect_left(numbers, number)
        numbers[at:at] = wanted
    placed, above, lowest = {}, None, 0
    for new, page in zip(numbers, [*staying[:at], *coming, *staying[at:]], strict=True):
        # A leaf's two sides, or 12 and 12a, may go on sharing a number.
        shares = (
            above is not None
            and above[0] == page[0]
            and above < page
            and (above in coming) == (page in coming)
        )
        placed[page[1]] = max(new, lowest - shares)
        above, lowest = page, placed[page[1]] + 1
    return placed
