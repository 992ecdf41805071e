from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.publishing.anchors import Anchor, match, successor


def line(top, height=40, left=0, **fields):
    return Anchor(0, top // 40, (left, top, left + 900, top + height), **fields)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-15, 15), min_size=1, max_size=30), st.integers(-100, 100))
def test_rows_found_a_little_elsewhere_are_the_same_rows(shifts, sideways):
    old = [line(40 * row) for row in range(len(shifts))]
    new = [line(40 * row + shift, left=sideways) for row, shift in enumerate(shifts)]
    assert match(old, new) == {row: row for row in range(len(shifts))}


def test_the_facing_page_is_another_place():
    assert match([line(0)], [line(0, left=1000)]) == {}


def test_merged_rows_keep_the_first_id_and_the_second_leads_there():
    old, new = [line(0), line(40)], [line(0, height=80)]
    assert match(old, new) == {0: 0}
    assert successor(old[1], new) == 0


def test_an_id_does_not_wander_to_the_person_above():
    assert match([line(40, name="Anna Tikkanen")], [line(0, height=80, name="Juho Räsänen")]) == {}


def test_an_entry_that_gains_a_first_line_is_known_by_its_name():
    assert match([line(40, name="Anna Tikkanen")], [line(0, height=80, name="Pk Anna Tikkanen")]) == {0: 0}


def test_a_lost_row_does_not_lead_to_its_neighbour():
    assert successor(line(40), [line(2), line(78)]) is None


def test_without_geometry_the_row_decides():
    old, new = [Anchor(0, 1), Anchor(0, 2), Anchor(1, 1)], [Anchor(0, 1), Anchor(1, 1)]
    assert match(old, new) == {0: 0, 1: 2}
    assert successor(old[1], new) == 0
