"""Pairing the items of two sequences, in order."""

from collections.abc import Sequence


def align(gains: Sequence[Sequence[float]]) -> list[tuple[int, int]]:
    """The pairs (i, j), rising in both, whose `gains[i][j]` sum to the most."""
    width = len(gains[0]) if len(gains) else 0
    best = [[0.0] * (width + 1)]
    for of_item in gains:
        above, row = best[-1], [0.0]
        for j, gain in enumerate(of_item):
            row.append(max(row[j], above[j + 1], above[j] + gain))
        best.append(row)
    pairs, i, j = [], len(gains), width
    while i and j:
        if best[i][j] == best[i][j - 1]:
            j -= 1
        elif best[i][j] == best[i - 1][j]:
            i -= 1
        else:
            i, j = i - 1, j - 1
            pairs.append((i, j))
    return pairs[::-1]
