import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pipeline.interpretation.entries.running_numbers import NumberCell, decode_numbers


def decode(texts, scanned=True, before=()):
    return decode_numbers([NumberCell(text, (), 1.0) for text in texts], scanned, frozenset(before))


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        ("28 29 80 31 3Z", [28, 29, 30, 31, 32]),
        ("x 100 l01 102", [99, 100, 101, 102]),
        ("33 34 35 1 2 3", [33, 34, 35, 1, 2, 3]),
        ("26 27 28 28 29 30 31", [26, 27, 28, 28, 29, 30, 31]),
        ("35 36 37 39 40 41", [35, 36, 37, 39, 40, 41]),
    ],
)
def test_misreadings_are_mended_and_the_clerks_slips_kept(written, numbers):
    assert decode(written.split()) == numbers


def test_a_digit_lost_in_the_gutter_comes_from_the_page_before():
    assert decode(["521", "522", "1523"], before=[1520]) == [1521, 1522, 1523]


@settings(derandomize=True, max_examples=60)
@given(st.integers(1, 3000), st.integers(1, 6), st.integers(1, 9999))
def test_any_one_wrong_number_among_right_ones_is_mended(first, at, wrong):
    numbers = list(range(first, first + 8))
    assert decode([str(wrong if index == at else number) for index, number in enumerate(numbers)]) == numbers
