import pytest

from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.formats.year_files import read_years
from records.domain.cells import Heading, Line, Side


def test_what_pandas_and_windows_write():
    line = '{"book": "a", "page": 12.0, "side": "Left", "original": "18/3#1884", "corrected": NaN}\r\n'
    (year,), _ = read_years((line + "\r\n").encode("utf-8-sig"))
    assert (year.number, year.heading) == (12, Heading(Side.LEFT, Line("18/3#1884")))


GOOD = '{"book": "a", "page": 1, "original": "1884"}\n'


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"book": "a"}', "not a page's year"),
        ('{"book": "a", "page": 1, "orig', "not a page's year"),
        ("[" * 5000, "not a page's year"),
        ('{"book": "a", "page": 1, "year": 1884}', "neither `corrected` nor `original`"),
        (GOOD.replace(": 1,", ': "n/a",'), "the page 'n/a' has no number"),
        (GOOD.replace("{", '{"side": "top", '), "neither left nor right"),
        (GOOD.replace("1884", "1884 " * 500), "more than 2,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_and_costs_only_itself(line, cause):
    years, (fault,) = read_years(f"{GOOD}{line}\n{GOOD}".encode())
    assert len(years) == 2
    assert fault.startswith("line 2: ") and cause in fault


def test_many_bad_lines_are_counted():
    years, faults = read_years((GOOD + "x\n" * 50).encode())
    assert (len(years), len(faults), faults[-1]) == (1, 21, "30 more of its lines cannot be read")


def test_a_file_of_another_kind_is_refused_once():
    with pytest.raises(InputError, match="not one JSON object a line"):
        read_years(b"x\n" * 50)
