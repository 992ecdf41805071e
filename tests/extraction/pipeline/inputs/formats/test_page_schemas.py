"""What we write is valid against PRImA's schemas, which come with the package transkribus-to-prima."""

from dataclasses import replace
from importlib.resources import files

import pytest
from lxml import etree

from extraction.pipeline.inputs.formats.pagexml import read_page
from extraction.pipeline.inputs.formats.pagexml.writing import Dialect, write_page
from extraction.pipeline.inputs.formats.release import read_table
from records.domain.cells import Cell, CellKind, Heading, Line, OpeningCells, Side, Table
from tests.support import inputs

XSD = "http://www.w3.org/2001/XMLSchema"
# The rules that TranskribusCore's pagecontent_extension.xsd adds to the schema of 2013 for a table.
CELLS = f"""
<sequence xmlns="{XSD}"><element name="TableCell" minOccurs="0" maxOccurs="unbounded">
  <complexType><complexContent><extension base="pc:TextRegionType">
    <sequence><element name="CornerPts"><simpleType>
      <restriction base="string"><pattern value="([0-9]+ ){{3}}[0-9]+"/></restriction>
    </simpleType></element></sequence>
    <attribute name="row" type="int" use="required"/><attribute name="rowSpan" type="int"/>
    <attribute name="col" type="int" use="required"/><attribute name="colSpan" type="int"/>
  </extension></complexContent></complexType>
</element></sequence>"""
BOX = ((10, 100), (10, 180), (210, 180), (210, 100))
ODD_CELLS = (
    Cell(0, 0, CellKind.LINE, (Line("never sure", 0.0, BOX),), (*BOX, (100, 98))),
    Cell(0, 1, CellKind.LINE, (Line("all but sure", 1 - 1e-12, BOX),), BOX),
    Cell(1, 0, CellKind.LINES, (Line("typed"), Line("twice")), BOX, column_span=2),
)
OPENINGS = {
    "read": inputs.cells(),
    "csv": OpeningCells("a.jpg", (read_table(inputs.csv_text().encode(), Side.LEFT),)),
    "odd": OpeningCells(
        "a.jpg", (Table(None, ODD_CELLS, BOX),), (Heading(None, Line("1884", 1e-60)),), 300, 300
    ),
}


def schema(dialect):
    year = 2013 if dialect == Dialect.TRANSKRIBUS else 2019
    root = etree.fromstring((files("transkribus_to_prima") / f"page{year}.xsd").read_bytes())
    if dialect == Dialect.TRANSKRIBUS:
        root.find("{*}complexType[@name='TableRegionType']//{*}extension").insert(0, etree.fromstring(CELLS))
        for bound in root.find("{*}complexType[@name='TextEquivType']").iter(
            "{*}minInclusive", "{*}maxInclusive"
        ):
            bound.tag = bound.tag.replace("Inclusive", "Exclusive")
    return etree.XMLSchema(root)


@pytest.mark.parametrize("dialect", Dialect)
@pytest.mark.parametrize("name", OPENINGS)
def test_each_dialect_is_valid(name, dialect):
    schema(dialect).assertValid(etree.fromstring(write_page(OPENINGS[name], dialect)))


@pytest.mark.parametrize(
    ("right", "wrong"), [(b'conf="0.75"', b'conf="0.0"'), (b"<CornerPts>0 1 2 3</CornerPts>", b"")]
)
def test_the_schema_refuses_what_transkribus_does(right, wrong):
    content = write_page(inputs.cells()).replace(right, wrong)
    assert not schema(Dialect.TRANSKRIBUS).validate(etree.fromstring(content))


def test_each_line_has_a_baseline_and_a_typed_one_borrows_its_cells_outline():
    content = write_page(replace(OPENINGS["odd"], headings=()), Dialect.FLAT)
    lines = etree.fromstring(content).findall("{*}Page/{*}TextRegion/{*}TextLine")  # where kraken looks
    assert [line.find("{*}Baseline").get("points") for line in lines] == [
        *["10,158 210,158"] * 2,
        "10,129 210,129",
        "10,169 210,169",
    ]
    assert read_page(content).tables[0].cells == ODD_CELLS
