import pytest

from extraction.pipeline.facts import Layout
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.file_names import parse_book_name
from extraction.pipeline.inputs.formats.catalogue import parse_layouts, read_catalogue
from tests.support import inputs


def test_layouts_with_ranges_in_mixed_case():
    assert parse_layouts("halfbook:1-10, Handrawn out/in:11-20,Print 13a:21-80, free text in") == (
        Layout("halfbook", "", "", 1, 10),
        Layout("handdrawn", "", "out/in", 11, 20),
        Layout("print", "13a", "", 21, 80),
        Layout("free text", "", "in"),
    )


def test_a_book_is_found_by_parish_years_and_source():
    catalogue = read_catalogue(
        inputs.catalogue(
            ("akaa", 9, "1880-1890", "AP", "print 1"), ("akaa", 7, "1880-1890", "AP_ULOS", "print 17")
        )
    )
    assert catalogue.find(parse_book_name("akaa_muuttaneet_1880-1890_ap_ulos")).image_count == 7
    assert catalogue.find(parse_book_name("akaa_muuttaneet_1880-1891_ap")) is None


@pytest.mark.parametrize("content", [b"parish,years", inputs.zipped({"a": "b"}), inputs.catalogue()[:900]])
def test_what_is_no_workbook(content):
    with pytest.raises(InputError, match="not a readable"):
        read_catalogue(content)


def test_the_real_catalogue(shared_data):
    catalogue = read_catalogue(next((shared_data / "release").glob("*.xlsx")).read_bytes())
    assert len(catalogue.books) == 2781
    assert sum(book.image_count for book in catalogue.books) == 200_734
    assert all(book.layouts for book in catalogue.books)
    assert catalogue.find(parse_book_name("paltamo_muuttaneet_1879-1921_ap_sis")).years == "p"
