"""PAGE XML and ALTO as other tools write them give the table that Transkribus's dialect does."""

import random
from xml.sax.saxutils import escape, quoteattr

import pytest

from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.formats.pagexml import read_head, read_page
from tests.support.inputs import ROWS, texts

EDGES = [50, 90, 220, 260, 680, 720, 760, 900, 960]
TOP, ROW, LETTER = 200, 44, 9
TITLE = "Muuttaneet vuonna 1884"


def points(left, top, right, bottom, slope=0.0):
    corners = (left, top), (left, bottom), (right, bottom), (right, top)
    return " ".join(f"{round(x - slope * y)},{round(y + slope * x)}" for x, y in corners)


def coords(*box):
    return f'<Coords points="{points(*box)}"/>'


def cell_box(row, column):
    return EDGES[column], TOP + ROW * row, EDGES[column + 1], TOP + ROW * (row + 1)


def line_box(row, column):
    left, top, _, bottom = cell_box(row, column)
    return left + 5, top + 8, left + 8 + LETTER * len(ROWS[row][column]), bottom - 6


def said(text):
    return f"<TextEquiv><Unicode>{escape(text)}</Unicode></TextEquiv>"


def line(row, column, slope=0.0):
    text = ROWS[row][column]
    return f"<TextLine>{coords(*line_box(row, column), slope)}{said(text)}</TextLine>" if text else ""


def baseline_only(row, column):
    left, _, right, y = line_box(row, column)
    text = ROWS[row][column]
    return f'<TextLine><Baseline points="{left},{y} {right},{y}"/>{said(text)}</TextLine>' if text else ""


def whole_row(row):
    words = [
        f"<Word>{coords(*line_box(row, c))}{said(text)}</Word>" for c, text in enumerate(ROWS[row]) if text
    ]
    return (
        f"<TextLine>{coords(55, TOP + ROW * row + 8, 950, TOP + ROW * row + 38)}{''.join(words)}</TextLine>"
    )


def role(row, column):
    return f'<Roles><TableCellRole rowIndex="{row}" columnIndex="{column}"/></Roles>'


def cell(row, column, content, slope=0.0):
    return f"<TextRegion>{coords(*cell_box(row, column), slope)}{content}</TextRegion>"


def each(write):
    """In no order, since the outlines must tell it."""
    parts = [write(row, column) for row in range(len(ROWS)) for column in range(len(ROWS[0]))]
    random.Random(0).shuffle(parts)
    return "".join(parts)


def rows(write):
    return "".join(map(write, range(len(ROWS))))


def region(content, tag="TextRegion"):
    return f"<{tag}>{coords(50, TOP, 960, TOP + ROW * len(ROWS))}{content}</{tag}>"


def table(content):
    return region(content, "TableRegion")


def page(body, title=TITLE):
    heading = f"<TextRegion><TextLine>{coords(300, 100, 700, 140)}{said(title)}</TextLine></TextRegion>"
    return (
        '<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">'
        f'<Page imageFilename="a.jpg" imageWidth="2000" imageHeight="1500">'
        f"{heading * bool(title)}{body}</Page></PcGts>"
    ).encode()


def alto(body):
    title = f'<TextLine HPOS="300" VPOS="100" WIDTH="400" HEIGHT="40"><String CONTENT="{TITLE}"/></TextLine>'
    return (
        '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description><sourceImageInformation>'
        "<fileName>scans/a.jpg</fileName></sourceImageInformation></Description>"
        f'<Layout><Page WIDTH="2000" HEIGHT="1500.0"><PrintSpace><TextBlock>{title}</TextBlock>{body}'
        "</PrintSpace></Page></Layout></alto>"
    ).encode()


def placed(left, top, right, bottom):
    return f'HPOS="{left}" VPOS="{top}" WIDTH="{right - left}" HEIGHT="{bottom - top}"'


def alto_line(row, column):
    shape = f'<Shape><Polygon POINTS="{points(*line_box(row, column)).replace(",", " ")}"/></Shape>'
    words = "<SP/>".join(
        f'<String CONTENT={quoteattr(word)} WC="0.5"/>' for word in ROWS[row][column].split()
    )
    return f"<TextLine>{shape}{words}</TextLine>" if words else ""


def alto_row(row):
    words = (
        f"<String CONTENT={quoteattr(t)} {placed(*line_box(row, c))}/>" for c, t in enumerate(ROWS[row]) if t
    )
    return (
        f"<TextLine {placed(55, TOP + ROW * row + 8, 950, TOP + ROW * row + 38)}>{''.join(words)}</TextLine>"
    )


GRID = table(each(lambda r, c: cell(r, c, role(r, c))))
FILLED = table(each(lambda r, c: cell(r, c, role(r, c) + line(r, c))))
BLOCKS = each(lambda r, c: f"<TextBlock {placed(*cell_box(r, c))}>{alto_line(r, c)}</TextBlock>")
FORMS = {
    "nested": page(table(each(lambda r, c: cell(r, c, role(r, c) + cell(r, c, cell(r, c, line(r, c))))))),
    "a region a row": page(
        table(rows(lambda r: region("".join(cell(r, c, role(r, c) + line(r, c)) for c in range(8)))))
    ),
    "lines beside": page(GRID + region(each(line) + said("all the text again"))),
    "lines inside the table": page(GRID.replace("</TableRegion>", region(each(line)) + "</TableRegion>")),
    "lines twice": page(FILLED + region(each(line))),
    "baselines beside": page(GRID + region(each(baseline_only))),
    "a line a row, beside": page(GRID + region(rows(whole_row))),
    "no roles": page(table(each(lambda r, c: cell(r, c, line(r, c))))),
    "no roles, skewed": page(table(each(lambda r, c: cell(r, c, line(r, c, 0.05), 0.05)))),
    "no roles, no empty cells": page(table(each(lambda r, c: line(r, c) and cell(r, c, line(r, c))))),
    "no roles, lines beside": page(table(each(lambda r, c: cell(r, c, ""))) + region(each(line))),
    "some roles": page(table(each(lambda r, c: cell(r, c, role(r, c) * (r != 2) + line(r, c))))),
    "no table": page(each(lambda r, c: cell(r, c, line(r, c)))),
    "roles but no table": page(each(lambda r, c: cell(r, c, role(r, c) + line(r, c)))),
    "bare lines": page(region(each(line))),
    "bare lines, skewed": page(region(each(lambda r, c: line(r, c, -0.03)))),
    "a table of bare lines": page(table(region(each(line)))),
    "ALTO lines": alto(f"<TextBlock>{each(alto_line)}</TextBlock>"),
    "ALTO, a line a row": alto(f"<TextBlock>{rows(alto_row)}</TextBlock>"),
    "ALTO, a block a cell": alto(BLOCKS),
    "ALTO table": alto(f'<ComposedBlock TYPE="table">{BLOCKS}</ComposedBlock>'),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_table_and_its_title(form):
    opening = read_page(FORMS[form])
    assert [(texts(table), table.side) for table in opening.tables] == [(ROWS, "left")]
    assert [heading.line.text for heading in opening.headings] == [TITLE]
    assert (read_head(FORMS[form]).scan_name, opening.remark) == ("a.jpg", "")


def test_alto_keeps_its_confidences_and_says_what_it_was():
    opening = read_page(FORMS["ALTO lines"])
    assert (opening.reader, opening.tables[0].cells[3].confidence) == ("ALTO", 0.5)


def test_a_cell_without_a_role_may_span_columns():
    across = f"<TextRegion>{coords(EDGES[1], TOP - ROW, EDGES[4], TOP)}{said('Nimi')}</TextRegion>"
    first = read_page(page(table(across + each(lambda r, c: cell(r, c, line(r, c)))))).tables[0].cells[0]
    assert (first.text, first.row, first.column, first.row_span, first.column_span) == ("Nimi", 0, 1, 1, 3)


def test_a_year_written_across_a_table_stays_a_heading():
    year = f"<TextRegion><TextLine>{coords(400, 290, 480, 320)}{said('1885')}</TextLine></TextRegion>"
    opening = read_page(page(FILLED + year))
    assert (texts(opening.tables[0]), opening.headings[-1].line.text) == (ROWS, "1885")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (page(GRID), "hold no text"),
        (page("", title=""), "neither a table nor any text"),
        (page(region(rows(lambda row: line(row, 1)))), "do not stand in rows and columns"),
    ],
    ids=["untranscribed", "empty", "one column"],
)
def test_a_file_that_yields_nothing_says_why(content, reason):
    assert reason in read_page(content).remark


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (page(FILLED, "1884 " * 20_000), "a line has more than 2,000 characters"),
        (page(FILLED + region(said("1884 " * 20_000))), "a heading has more than 2,000 characters"),
        (page(FILLED + region(said("1884\n" * 20_000))), "more than 20,000 characters outside its tables"),
        (page(table(cell(0, 0, role(0, 0) + line(2, 3) * 60))), "a cell has more than 2,000 characters"),
        (alto("<TextBlock WIDTH='wide'/>"), "WIDTH is 'wide'"),
        (alto("</PrintSpace></Page><Page><PrintSpace>"), "one ALTO file for each image"),
    ],
    ids=range(6),
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_page(content)
