import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pipeline.inputs.file_names import BookName, parse_image_name, split_number


@pytest.mark.parametrize(
    ("stem", "parish", "source", "number"),
    [
        ("koski_tl_muuttaneet_1880-1890_ap_1_12", "koski_tl", "ap_1", 12),
        ("mands-kuopio_muuttaneet_1880-1890_msrk_mko17-21_7", "kuopio", "msrk_mko17-21", 7),
        ("autods_Ähtäri_muuttaneet_1880-1890_MKO4_016 (1)", "ahtari", "mko4", 16),
    ],
)
def test_sshy_names(stem, parish, source, number):
    assert parse_image_name(stem) == (BookName(parish, "muuttaneet", "1880-1890", source), number)


@settings(derandomize=True, database=None)
@given(
    st.from_regex(r"[b-l]{2,8}(_[a-z]{2})?", fullmatch=True),
    st.from_regex(r"[a-z]{2,4}[0-9]{0,3}(-[0-9]{1,3})?(_[a-z0-9]{1,4})?", fullmatch=True),
    st.integers(0, 9999),
)
def test_a_name_parses_back(parish, source, number):
    book = BookName(parish, "muuttaneet", "1805-1836", source)
    assert parse_image_name(f"autods_{book}_{number}") == (book, number)


@pytest.mark.parametrize(
    ("stem", "expected"),
    [
        ("IMG_0012", ("IMG", 12)),
        ("scan (3)", ("scan", 3)),
        ("14", ("", 14)),
        ("Uskela 1903-1932", ("Uskela 1903-1932", None)),
        ("Uskela 1903-1932 7", ("Uskela 1903-1932", 7)),
    ],
)
def test_series(stem, expected):
    assert split_number(stem) == expected
