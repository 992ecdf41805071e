from hypothesis import given, settings
from hypothesis import strategies as st

from records.domain.cells import Cell, CellKind, OpeningCells, Table
from records.models import Correction
from records.pages.grid import grids
from tests.factories import make_book, make_opening

PARISHES = "//section[@class = 'letter']//li/a"


def test_from_the_index_to_a_record(scanned, visit):
    record = scanned(title="Muuttaneet")[2]
    parish = visit(visit("/parishes/").link("Pielavesi"))
    book = visit(parish.link("Muuttaneet"))
    opening = visit(book.link("3 departures"))
    assert opening.link(record.name_text) == f"/records/{record.pk}/"
    assert opening.texts("//table//th") == ["Entry", "Running number", "Name", "Other end of the move"]


def test_parishes_are_in_the_alphabet_and_names_of_the_visitors_language(db, visit, client):
    for parish in ("aanekoski", "turku", "vaasa"):
        make_book(parish)
    assert visit("/parishes/").texts(PARISHES) == ["Turku", "Vaasa", "Äänekoski"]
    client.cookies["django_language"] = "sv"
    assert visit("/parishes/").texts(PARISHES) == ["Vasa", "Åbo", "Äänekoski"]


def test_a_parish_is_found_by_any_of_its_names(db, visit):
    make_book("turku")
    make_book("vaasa")
    assert visit("/parishes/", name="abo").texts(PARISHES) == ["Turku"]
    assert visit("/parishes/", name="Wasa").texts(PARISHES) == ["Vaasa"]
    assert "No place has that name" in visit("/parishes/", name="Atlantis\0").text


def test_openings_lead_to_their_neighbours_even_when_numbers_repeat(db, visit):
    book = make_book()
    last, first, second = (make_opening(book, number=number) for number in (10, 2, 2))
    page = visit(f"/openings/{second.pk}/")
    assert page.link("Previous") == f"/openings/{first.pk}/"
    assert page.link("Next") == f"/openings/{last.pk}/"
    assert "has not been read yet" in page.text


def test_the_table_shows_corrections_but_not_suggestions(scanned, visit):
    opening = scanned()[0].opening
    for row, state in enumerate((Correction.State.STANDING, Correction.State.SUGGESTED)):
        box = [700, 200 + 100 * row, 950, 300 + 100 * row]
        Correction.objects.create(
            opening=opening, table=0, row=row, column=2, box=box, text="Maaninka", state=state
        )
    page = visit(f"/openings/{opening.pk}/")
    assert page.texts("//td[@class = 'corrected-cell']") == ["Maaninka"]
    assert page.texts("//td[@data-cell = '0-1-2']") == ["Iisalmeen"]


def test_the_scan_is_served_upright(scanned, client, row_shown):
    opening = scanned(turned=True)[0].opening
    assert row_shown(client.get(f"/openings/{opening.pk}/scan.jpg").content, (100, 300, 950, 400)) == 1


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 5), st.integers(0, 5), st.integers(1, 3), st.integers(1, 3)), min_size=1
    )
)
def test_a_browser_puts_every_cell_in_its_own_column(spans):
    cells = [
        Cell(row, column, CellKind.LINE, row_span=high, column_span=wide) for row, column, high, wide in spans
    ]
    (grid,) = grids(OpeningCells("a", (Table(None, tuple(cells)),)), [])
    taken, shown = set(), set()
    for row, grid_row in enumerate(grid.rows):
        column = 0
        for cell in (item.cell for item in grid_row.cells):
            while (row, column) in taken:
                column += 1
            assert (cell.row, cell.column) == (row, column)
            taken |= {
                (row + down, column + across)
                for down in range(cell.row_span)
                for across in range(cell.column_span)
            }
            shown.add((row, column))
    assert shown >= {(cell.row, cell.column) for cell in cells}


def test_a_tile_counts_the_entries_that_have_no_direction(scanned, visit):
    book = scanned({"direction": "in"}, {"direction": "in"}, {"direction": ""})[0].book
    assert "2 arrivals 1 with no direction" in visit(f"/books/{book.slug}/").text


def test_a_book_whose_scans_are_all_closed_is_not_said_to_have_scans(scanned, visit):
    scanned({"year": 2000, "latest_year": 2000})
    assert "With scans" not in visit("/books/").text
    scanned(paper="ivory")
    assert "With scans" in visit("/books/").text


def test_a_heading_and_a_citation_give_the_whole_name(scanned, visit):
    record = scanned(
        {"name_text": '" Johanna.', "title": "Piika", "given_names": "Johanna", "surname": "Borg"}
    )[0]
    shown = visit(f"/records/{record.pk}/")
    assert shown.texts("//h1") == ["Piika Johanna Borg"]
    assert ": Piika Johanna Borg. " in shown.texts("//*[@id='citation']")[0]


def test_signing_in_from_a_closed_record_returns_to_it(scanned, visit, client, admin_user):
    address = f"/records/{scanned({'year': 2000, 'latest_year': 2000})[0].pk}/"
    (sign_in,) = visit(address, status=404).tree.xpath("//a[.='Sign in']/@href")
    assert client.post(sign_in, {"username": "admin", "password": "password"}).url == address
