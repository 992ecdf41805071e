from records.domain.counterparts import cell_counterparts
from tests.support.tables import PLAIN, opening

ROWS = PLAIN.strip().splitlines()


def counterparts(rows):
    return dict(cell_counterparts(opening(PLAIN), opening("\n".join(rows))))


def test_a_row_that_one_filming_lacks_has_no_counterpart():
    found = counterparts(row.replace("nen", "men") for row in ROWS[:1] + ROWS[2:])
    assert {row: there[1] for (_, row, _), there in found.items()} == {0: 0, 2: 1, 3: 2, 4: 3}
    assert found[0, 2, 4] == (0, 1, 4)


def test_two_columns_that_one_filming_has_as_one_have_no_counterpart():
    merged = ([cell.strip() for cell in row.split("|")] for row in ROWS)
    found = counterparts("|".join([*row[:2], f"{row[2]} {row[3]}", *row[4:]]) for row in merged)
    assert {column: there[2] for (_, _, column), there in found.items()} == {0: 0, 1: 1, 4: 3, 5: 4}
