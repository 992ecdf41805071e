import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pipeline.interpretation.dates.order import Choice, decode_dates

CHOICES = st.builds(Choice, st.none() | st.integers(1, 12), st.none() | st.integers(1, 31), st.floats(0, 20))


@settings(derandomize=True)
@given(st.lists(st.lists(CHOICES, min_size=1, max_size=4), max_size=12))
def test_every_entry_gets_a_date_and_its_chances(choices):
    decoded = decode_dates(choices)
    assert len(decoded) == len(choices)
    for found, offered in zip(decoded, choices, strict=True):
        assert found.choice.day in [choice.day for choice in offered]
        assert 0 < found.month_chance < 1.001 and 0 < found.day_chance < 1.001


def test_two_equal_readings_share_the_chance_of_the_day_and_not_of_the_month():
    (found,) = decode_dates([[Choice(3, 14), Choice(3, 17)]])
    assert (found.month_chance, found.day_chance) == pytest.approx((1, 0.5))


def test_a_long_series_keeps_its_chances():
    series = [[Choice(month, day, 5.0), Choice(month, 31, 15.0)] for month in range(1, 13) for day in (3, 9)]
    assert min(found.day_chance for found in decode_dates(series * 40)) > 0.99
