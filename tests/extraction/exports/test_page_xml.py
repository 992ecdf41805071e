"""The portal's PAGE XML, through `muutto extract`."""

import base64
import csv
import io
import re
import zipfile
from dataclasses import replace

import pytest
from lxml import etree

from extraction.commands import extract
from extraction.jobs.runs import facts_changed
from extraction.jobs.waiting import work_here
from extraction.pipeline.facts import BookFacts
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.formats.pagexml import read_head, read_page
from extraction.pipeline.inputs.formats.pagexml.origin import Origin
from extraction.pipeline.inputs.formats.pagexml.writing import Dialect, write_page
from extraction.publishing.removing import remove_book
from extraction.review.correcting import correct
from records.domain.cells import Cell, CellKind, Heading, Line, OpeningCells, Table
from records.models import Book, Opening
from records.store.corrections import HEADINGS
from tests.extraction.pipeline.inputs.formats.test_page_schemas import schema
from tests.extraction.review.test_repairs import MERGED, OTHER_PEOPLE, act, edit
from tests.factories import make_book
from tests.support.faulty_pages import PLACE, publish_page, reading, top_of
from tests.support.operating import add

pytestmark = pytest.mark.django_db
COMPARED = (
    *("number", "year", "month", "day", "direction", "name_text", "given_names", "surname", "persons"),
    *("place_text", "place_id", "place_confidence", "village", "inferred", "doubtful"),
)


def compared(text):
    """The portal writes the last two as JSON, and `extract` as pairs."""
    rows = [{name: row[name] for name in COMPARED} for row in csv.DictReader(io.StringIO(text))]
    for row in rows:
        row["place_confidence"] = round(float(row["place_confidence"] or 0), 3)
        for name in COMPARED[-2:]:
            row[name] = dict(re.findall(r'(\w+)"?: ?"?(\w+)', row[name]))
    return rows


def on_site(client, book):
    return compared(client.get(f"/api/v1/records.csv?book={book.pk}&order=id").getvalue().decode())


def extracted(path):
    out = path.with_name("out.csv")
    assert extract.main([str(path), "--out", str(out)]) == 0
    return compared(out.read_text())


def in_order(records):
    return sorted(records, key=lambda record: (record["year"], int(record["number"])))


def test_an_opening_gives_its_corrected_records_again(admin_client, admin_user, client, tmp_path):
    opening = publish_page(reading(MERGED))
    act(admin_client, opening, "split", 5, at=(500, top_of(6)))
    act(admin_client, opening, "strike", 1)
    work_here()
    edit(admin_client, opening, 6, {f"cell-0-{PLACE}": "Turkuun", "surname": "Korhola", "males": 2})
    correct(opening.published_document(), (HEADINGS, 0, 0), "Vuonna 1895", author=admin_user, version=0)
    work_here()
    expected = in_order(on_site(client, opening.book))
    assert ("Korhola", "turku", "1895") in [
        (one["surname"], one["place_id"], one["year"]) for one in expected
    ]

    for dialect in Dialect:
        content = client.get(f"/api/v1/openings/{opening.pk}/page.xml?dialect={dialect}").content
        schema(dialect).assertValid(etree.fromstring(content))
        (tmp_path / "page.xml").write_bytes(content)
        assert in_order(extracted(tmp_path / "page.xml")) == expected


def test_a_book_comes_with_its_facts_and_order_and_without_its_young_pages(client, admin_client, tmp_path):
    book = make_book(direction="in", first_year=1880, last_year=1881)
    publish_page(reading(entries=OTHER_PEOPLE, year="1881"), book, number=2, image="a.jpg")
    publish_page(reading(), book, number=1, image="z.jpg")
    book.column_roles = {"left": ["number", "date", "name", "village", "males", "females"]}
    book.save()
    facts_changed(book)
    young = publish_page(reading(entries=OTHER_PEOPLE[::-1], year="1881"), book, number=3)
    young.records.update(latest_year=1990)
    expected = in_order(on_site(client, book))
    assert (len(expected), expected[0]["village"], expected[0]["direction"]) == (16, "Kuopioon", "in")

    assert client.get(f"/api/v1/openings/{young.pk}/page.xml").status_code == 404
    assert "private" in admin_client.get(f"/api/v1/openings/{young.pk}/page.xml")["Cache-Control"]
    (path := tmp_path / "download.zip").write_bytes(
        client.get(f"/api/v1/books/{book.pk}/pages.zip").getvalue()
    )
    assert zipfile.ZipFile(path).namelist() == [f"{book.slug}/z.xml", f"{book.slug}/a.xml"]
    assert extracted(path) == expected

    remove_book(book)
    add(path)
    again = Book.objects.get()
    assert (again.title, again.column_roles, again.scans_public) == (book.title, book.column_roles, False)
    assert on_site(client, again) == expected
    assert list(Opening.objects.values_list("number", flat=True)) == [1, 2]


def test_a_file_keeps_which_lines_were_typed_and_which_confirmed():
    read = Line("Juho", 0.5, frames=((("J", 0.5), ("", 0.5)),))
    typed = Line("Juho", typed=True)
    cells = (
        Cell(0, 0, CellKind.LINES, (read, Line("Aho", typed=True)), corrected=True),
        Cell(0, 1, CellKind.LINE, (typed,), corrected=True, confirmed=(read,)),
    )
    content = write_page(OpeningCells("a.jpg", (Table(None, cells),), (Heading(None, typed),)))
    assert (read_page(content).tables[0].cells, read_page(content).headings[0].line) == (cells, typed)
    assert read_page(content.replace(b">Juho<", b">Jaakko<")).tables[0].cells[1].confirmed == ()


@pytest.mark.parametrize(
    "facts", [BookFacts(last_year=5), BookFacts(column_roles={"left": ("x",)}), BookFacts(parish="a\0"), None]
)
def test_a_damaged_note_of_the_book_is_refused(facts):
    origin = Origin("a", "A", facts or BookFacts(), 1, "a")
    content = write_page(replace(reading(), image="a.jpg"), origin=origin)
    with pytest.raises(InputError, match="what it says of its book is damaged"):
        read_head(content if facts else content.replace(origin.pack().encode(), base64.b64encode(b"[]")))
