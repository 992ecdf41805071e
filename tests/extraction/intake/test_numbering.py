import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.intake.numbering import renumbered


@pytest.mark.parametrize(
    ("numbers", "moved", "number", "own", "expected"),
    [
        ([1, 2, 3, 4], [2], 1, True, [2, 3, 1, 4]),
        ([1, 2, 3, 4], [0], 3, True, [3, 1, 2, 4]),
        ([1, 2, 3, 4], [0, 1], 4, True, [3, 4, 1, 2]),
        ([1, 2, 9, 4], [2], 3, True, [1, 2, 3, 4]),
        ([1, 2, 3], [0], None, True, [4, 2, 3]),
        ([1, 2, 3, 9, 50], [4], 2, False, [1, 3, 4, 9, 2]),
    ],
)
def test_others_give_way_only_where_they_must(numbers, moved, number, own, expected):
    pages = [(at, pk) for pk, at in enumerate(numbers, 1)]
    coming = [pages[at] for at in moved]
    placed = renumbered([page for page in pages if page not in coming], coming, number, own=own)
    assert [placed[pk] for _, pk in pages] == expected


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 9), st.booleans())), st.none() | st.integers(0, 12), st.booleans())
def test_the_moved_stand_together_and_both_keep_their_order(marked, number, own):
    staying, coming = (
        sorted((at, pk) for pk, (at, moves) in enumerate(marked, 1) if moves == wanted)
        for wanted in (False, True)
    )
    placed = renumbered(staying, coming, number, own=own)
    order = sorted(placed, key=lambda pk: (placed[pk], pk))
    start = order.index(coming[0][1]) if coming else 0
    assert order == [pk for _, pk in (*staying[:start], *coming, *staying[start:])]
