import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.formats.release import TableName, read_table, settle_sides
from records.domain.cells import Side
from tests.support.inputs import ROWS, csv_text, texts

PADDED = [[*row, "", ""] for row in ROWS] + [[""] * 10]
SAVINGS = {
    "clean": csv_text().encode(),
    "Finnish Excel": csv_text(delimiter=";", newline="\r\n").encode("cp1252"),
    "Excel UTF-8": csv_text(PADDED, ";", "\r\n").encode("utf-8-sig"),
    "Unicode text": csv_text(delimiter="\t", newline="\r\n").encode("utf-16"),
    "Macintosh": csv_text(delimiter=";", newline="\r").encode("mac_roman"),
    "sep line": ("sep=;\r\n" + csv_text(delimiter=";")).encode(),
    "a title above": ("Muuttaneet 1884\n\n" + csv_text()).encode(),
    "pandas floats": csv_text([[f"{t}.0" if t.isdigit() else t for t in row] for row in ROWS]).encode(),
    "pandas header": ("0,1,2,3,4,5,6,7\n" + csv_text()).encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_file_saved_again_gives_the_same_table(saving):
    assert texts(read_table(SAVINGS[saving], None)) == ROWS


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.lists(st.text('aä"1,;', max_size=4), min_size=5, max_size=5), min_size=2, max_size=5),
    st.sampled_from(",;"),
)
def test_any_table_reads_back(rows, delimiter):
    rows = [
        ["Anna", *row, "1", "", "", "Kuopio", "", "", "", "", "", "", "", "", "", "", "", "7"] for row in rows
    ]
    assert texts(read_table(csv_text(rows, delimiter).encode(), None)) == rows


def test_an_empty_row_keeps_its_place_so_that_the_two_pages_line_up():
    assert texts(read_table(b",\na,b\n,\nc,d\n", None)) == [["", ""], ["a", "b"], ["", ""], ["c", "d"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b'1,Anna,"Kuop', "not valid CSV"), (b"PK\x03\x04\0\0", "not a text file"), (b"1,2\n" * 2001, "limit")],
)
def test_bad_files(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content, None)


@pytest.mark.parametrize(
    ("named", "sides"),
    [
        ("left_5 right_6", ["left", "right"]),
        ("left_5 left_6", ["left", "right"]),
        ("left_5", ["left"]),
        ("left_6", [None]),
        ("right_6", ["right"]),
        ("left_5 left_6 left_7", ["left", None, None]),
    ],
)
def test_left_is_not_trusted(named, sides):
    tables = [TableName("a", Side(name[:-2]), int(name[-1])) for name in named.split()]
    assert settle_sides(tables, usual_first=5) == sides


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b",,,,,,,\n" * 2_000_000, "more than 100,000 lines"),
        (b";" * 2_000_000, "more than 1,000,000 fields"),
        (b"1,Anna\n2," + b"a" * 3_000, "a cell of row 2 has more than 2,000 characters"),
        (b"1,Anna\n2," + b"a" * 200_000, "line 2: a cell has more than 2,000 characters"),
    ],
    ids=["lines", "fields", "cell", "huge cell"],
)
def test_input_past_a_limit_is_refused_by_that_limit(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content, None)
