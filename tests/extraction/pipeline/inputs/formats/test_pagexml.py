from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.formats.pagexml import read_page
from extraction.pipeline.inputs.formats.pagexml.writing import Dialect, write_page
from records.domain.cells import Cell, CellKind, Heading, Line, OpeningCells, Side, Table
from tests.support import inputs

BOX = '<Coords points="1100,300 1100,340 1900,340 1900,300"/>'


def page(body, prologue="", year=2013):
    return (
        f'{prologue}<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/{year}-07-15">'
        f'<Page imageFilename="a.jpg" imageWidth="2000" imageHeight="1500">{body}</Page></PcGts>'
    ).encode()


def line(text):
    return f"<TextLine>{BOX}<TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine>"


def table(content="", attributes='row="0" col="1"'):
    return (
        f'<TableRegion>{BOX}<TableCell row="0" col="0">{BOX}</TableCell>'
        f"<TableCell {attributes}>{BOX}{content}</TableCell></TableRegion>"
    )


@pytest.mark.parametrize(
    ("stated", "content", "kind", "text"),
    [
        ("same-as", "", CellKind.DITTO, '"'),
        ("same-as", line("Kuopio"), CellKind.LINE, "Kuopio"),
        ("empty", line("7"), CellKind.LINE, "7"),
        ("line", line("Anna") + line("Maria"), CellKind.LINES, "Anna Maria"),
        ("line", "", CellKind.LINE, ""),
        ("misc", "", CellKind.EMPTY, ""),
    ],
)
def test_text_outranks_type(stated, content, kind, text):
    cell = (
        read_page(page(table(content, f'row="0" col="1" custom="structure {{type:{stated};}}"')))
        .tables[0]
        .cells[1]
    )
    assert (cell.kind, cell.text) == (kind, text)


def test_the_standard_dialect_with_text_on_the_region():
    regions = "".join(
        f'<TextRegion>{BOX}<Roles><TableCellRole rowIndex="0" columnIndex="{column}" colSpan="2"/></Roles>'
        f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextRegion>"
        for column, text in ((0, "Anna"), (2, "Kuopio"))
    )
    opening = read_page(page(f"<TableRegion>{BOX}{regions}</TableRegion>", year=2019))
    assert inputs.texts(opening.tables[0]) == [["Anna", "", "Kuopio", ""]]
    assert (opening.tables[0].side, opening.headings) == (Side.RIGHT, ())


def test_a_table_of_one_cell_is_a_heading():
    opening = read_page(
        page(f'<TableRegion>{BOX}<TableCell row="0" col="0">{line(1878)}</TableCell></TableRegion>')
    )
    assert not opening.tables
    assert [(heading.side, heading.line.text) for heading in opening.headings] == [(Side.RIGHT, "1878")]


def test_outlines_follow_a_scan_of_another_size():
    assert read_page(page(table()), size=(1000, 750)).tables[0].outline[0] == (550, 150)


def test_an_entity_reaches_no_file(tmp_path):
    (tmp_path / "private").write_text("not for the records")
    prologue = f'<!DOCTYPE PcGts [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    with pytest.raises(InputError, match="entities"):
        read_page(page(table(line("&e;")), prologue))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (page(table())[:-30], "not well-formed"),
        (page(table(attributes='row="1999" col="199"')), "more than 50,000 cells"),
        (b"<mets/>", "not PAGE XML"),
        (
            page(table(attributes='row="999999999" col="1"')),
            "row is '999999999', not a number from 0 to 2,000",
        ),
        (page(table(attributes='row="0"')), "col is ''"),
        (page(table()).replace(b"1100,300", b"nan,300"), "not a list of x,y points"),
    ],
)
def test_bad_files_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_page(content)


words = st.text('aäÅ<&>"?;{}1', min_size=1, max_size=6)
outlines = st.sampled_from([(), ((1, 2), (1, 9), (7, 9), (7, 2))])
frames = st.sampled_from([(), ((("a", 0.625), ("", 0.3)), (("", 1.0),))])
lines = st.builds(Line, words, st.floats(0, 1), outlines, frames)
sides = st.sampled_from([*Side, None])


@st.composite
def tables(draw):
    cell = st.tuples(
        st.sampled_from(CellKind), st.lists(lines, max_size=2).map(tuple), outlines, st.integers(1, 2)
    )
    cells = [
        Cell(n // 2, n % 2, *parts) for n, parts in enumerate(draw(st.lists(cell, min_size=1, max_size=4)))
    ]
    return Table(draw(sides), tuple(cells), ((0, 1), (5, 1), (5, 8)))


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(tables(), min_size=1, max_size=3),
    st.lists(st.builds(Heading, sides, lines), max_size=2),
    st.sampled_from(Dialect),
)
def test_round_trip(tables, headings, dialect):
    key_points = ((-3, 2), (5, 2), (9, 1), (1, 8), (5, 8), (9, 9))
    opening = OpeningCells("ä b.jpg", tuple(tables), tuple(headings), 10, 10, key_points, "a/b;c")
    assert read_page(write_page(opening, dialect)) == opening


def test_an_edited_line_loses_the_readers_alternatives():
    opening = inputs.cells()
    read = Cell(0, 0, CellKind.DITTO, (Line("11", frames=((("1", 0.9),),)),))
    content = write_page(replace(opening, tables=(replace(opening.tables[0], cells=(read,)),)))
    edited = read_page(content.replace(b">11<", b">Kuopio<")).tables[0].cells[0]
    assert (edited.kind, edited.lines) == (CellKind.LINE, (Line("Kuopio"),))


def test_the_papers_own_output(shared_data):
    opening = read_page(next((shared_data / "release").glob("*.xml")).read_bytes())
    assert [table.side for table in opening.tables] == [Side.LEFT, Side.RIGHT]
    assert sum(len(table.cells) for table in opening.tables) == 516
    assert read_page(write_page(opening)) == opening
