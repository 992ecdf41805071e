import numpy as np
import pytest

from extraction.pipeline.interpretation.columns.assignment import INDEX, assign
from records.domain.roles import Role


def assigned(*columns):
    chances = np.zeros((len(columns), len(Role)))
    for column, own in enumerate(columns):
        for role, chance in own.items():
            chances[column, INDEX[Role(role)]] = chance
    return assign(chances)


def test_a_role_goes_to_one_column_and_the_other_takes_its_second_best():
    roles, chances = assigned({"name": 1}, {"place": 0.6, "village": 0.4}, {"place": 0.9, "notes": 0.1})
    assert (roles, chances) == (("name", "village", "place"), (1, 0.4, 0.9))


def test_notes_may_repeat_and_some_column_has_the_names():
    assert assigned({"notes": 1}, {"notes": 0.9, "name": 0.1}, {"notes": 1})[0] == ("notes", "name", "notes")


def test_columns_are_for_both_directions_or_for_neither():
    assert assigned({"name": 1}, {"males_in": 1}, {"males_out": 1})[0] == ("name", "males_in", "males_out")
    roles, chances = assigned({"name": 1}, {"males_in": 0.6, "males": 0.3, "other": 0.1}, {"females": 1})
    assert (roles, chances) == (("name", "males", "females"), pytest.approx((1, 0.9, 1)))
