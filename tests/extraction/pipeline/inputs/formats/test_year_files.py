import pytest

from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.formats.year_files import read_years
from records.domain.cells import Heading, Line, Side


def test_what_pandas_and_windows_write():
    line = '{"book": "a", "page": 12.0, "side": "Left", "original": "18/3#1884", "corrected": NaN}\r\n'
    (year,) = read_years((line + "\r\n").encode("utf-8-sig"))
    assert (year.number, year.heading) == (12, Heading(Side.LEFT, Line("18/3#1884")))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"book": "a"}', "line 2 is not a page's year"),
        ('{"book": "a", "page": "n/a"}', "line 2: the page 'n/a' has no number"),
        ('{"book": "a", "page": 1, "side": "top"}', "neither left nor right"),
    ],
)
def test_a_bad_line_is_named(line, cause):
    with pytest.raises(InputError, match=cause):
        list(read_years(f"\n{line}".encode()))
