"""A name as its record shows it, put back on the lines that it is written on."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from rapidfuzz.distance import Levenshtein

from extraction.pipeline.interpretation.words.text import join_lines


def on_lines(decoded: str, lines: Sequence[str]) -> list[str]:
    """`decoded`, cut where the `lines` that it was decoded from end. A word cut in two keeps its hyphen.

    >>> on_lines("Taavet Albrekt", ["Saanet Al-", "brekl"])
    ['Taavet Al-', 'brekt']
    """
    plain = join_lines(lines)
    starts = [
        len(whole) - len(line)
        for whole, line in zip(accumulate(lines, lambda a, b: join_lines([a, b])), lines, strict=True)
    ]
    steps = Levenshtein.opcodes(plain, decoded)

    def there(position: int) -> int:
        step = next((step for step in steps if step.src_start <= position < step.src_end), None)
        return min(step.dest_start + position - step.src_start, step.dest_end) if step else len(decoded)

    cuts = [0, *map(there, starts[1:]), len(decoded)]
    return [
        decoded[start:end].strip()
        + "-" * (start < end < len(decoded) and decoded[end - 1 : end + 1].isalpha())
        for start, end in pairwise(cuts)
    ]
