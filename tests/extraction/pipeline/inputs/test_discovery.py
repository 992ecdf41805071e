import json
from contextlib import ExitStack

import pytest

from extraction.pipeline.facts import BookFacts, Layout
from extraction.pipeline.inputs import listing
from extraction.pipeline.inputs.discovery import discover
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.files import FileError
from extraction.pipeline.inputs.formats.pagexml.writing import write_page
from extraction.pipeline.inputs.options import BookOptions, parse_years
from records.domain.cells import Side
from records.domain.directions import Direction
from tests.support import inputs
from tests.support.inputs import BOOK, picture, saved

SCAN = saved(picture(), "JPEG")
PAGE = write_page(inputs.cells())
TABLE = inputs.csv_text()


@pytest.fixture
def bring(tmp_path):
    with ExitStack() as stack:

        def bring(files, *named, **options):
            folder = inputs.write_files(tmp_path / "in", files)
            paths = [folder / name for name in named] or [folder]
            return stack.enter_context(discover(paths, BookOptions(**options)))

        yield bring


def test_sshy_names_give_the_book_its_facts_and_order(bring):
    files = {f"a/{BOOK}_10.jpg": SCAN, f"b/mands-{BOOK}_9.JPG": SCAN, "list.xlsx": inputs.catalogue()}
    (book,) = bring(files).books
    assert (book.slug, book.title, book.image_count) == (BOOK, "Pielavesi 1881–1887 (MKO44-45)", 37)
    assert book.facts == BookFacts("pielavesi", 1881, 1887, layouts=(Layout("print", "17"),))
    assert [opening.number for opening in book.openings] == [9, 10]
    assert book.openings[0].sshy_url.endswith("/pielavesi/muuttaneet_1881-1887_mko44-45/9.htm")


@pytest.mark.parametrize(
    ("name", "parish"),
    [
        ("kuopio_muuttaneet_1891-1901_msrk_mko27_1.jpg", "kuopion-msrk"),
        ("rauma_muuttaneet_1891-1901_msrk_ap_1.jpg", "rauman-msrk"),
        ("rauma_muuttaneet_1891-1901_ksrk_ap_1.jpg", "rauma"),
        ("viipuri_muuttaneet_1891-1901_tksrk_ik1_1.jpg", "viipuri"),
        ("akaa/muuttaneet_1891-1901_ap/kuvat/14.jpg", "akaa"),
        ("Ähtäri 1891-1901/IMG_0001.jpg", "ahtari"),
        ("uskela.jpg", "uskela"),
        ("kuopio.jpg", None),
        ("uskela/letter.jpg", "uskela"),
    ],
)
def test_parish_from_names(bring, name, parish):
    assert bring({name: SCAN}).books[0].facts.parish == parish


def test_direction_from_the_source_is_weaker_than_the_operators(bring):
    facts = bring({"akaa_muuttaneet_1891-1901_ap_ulos_1.jpg": SCAN}).books[0].facts
    assert (facts.direction, facts.layouts[0].direction) == (None, "out")


def test_options_outrank_names(bring):
    found = bring({f"{BOOK}_1.jpg": SCAN}, parish="Ähtäri", years=(1900, 1901), direction=Direction.IN)
    assert found.books[0].facts == BookFacts("ahtari", 1900, 1901, Direction.IN)


def test_bad_options(bring):
    with pytest.raises(InputError, match="did you mean uskela"):
        bring({"a.jpg": SCAN}, parish="uskella")
    with pytest.raises(InputError, match="like 1903-1932"):
        parse_years("1932-1903")


def test_loose_files_are_grouped_by_folder(bring):
    names = ["a/scans/IMG_2.jpg", "a/scans/IMG_10.jpg", "b/scans/IMG_2.jpg", "a/scans/cover.jpg"]
    books = bring(dict.fromkeys(names, SCAN)).books
    assert sorted([opening.number for opening in book.openings] for book in books) == [[1, 2, 3], [2]]
    assert len({book.slug for book in books}) == 2
    (one,) = bring({}, book="Akaa 1900-1910").books
    assert (one.slug, one.facts) == ("akaa-1900-1910", BookFacts("akaa", 1900, 1910))
    assert [opening.number for opening in one.openings] == [1, 2, 3, 4]


@pytest.mark.parametrize("series", [BOOK, "scan"])
def test_single_pages_are_one_book_in_order_with_their_sides(bring, series):
    page = write_page(inputs.cells()).replace(b"side:left", b"side:none")
    (book,) = bring({f"{series}_{end}.xml": page for end in ("2_oikea", "2_vasen", "10_L")}).books
    assert [(o.number, o.cells().tables[0].side) for o in book.openings] == [
        (2, "left"),
        (2, "right"),
        (10, "left"),
    ]


def test_a_pdf_is_a_book(bring):
    pdf = saved(picture(), "PDF", save_all=True, append_images=[picture(60, 40)])
    (book,) = bring({f"{BOOK}.pdf": pdf}).books
    assert book.slug == BOOK
    assert [(o.stem, o.decode().shape) for o in book.openings] == [
        (f"{BOOK}_1", (90, 120)),
        (f"{BOOK}_2", (40, 60)),
    ]


@pytest.mark.parametrize("page_name", ["x/page/a.xml", "elsewhere/a.xml", "x/renamed.xml"])
def test_page_xml_joins_its_image_and_is_scaled_to_it(bring, page_name):
    (book,) = bring({"x/a.jpg": SCAN, page_name: write_page(inputs.cells(image="a.jpg"))}).books
    (opening,) = book.openings
    cells = opening.cells()
    assert (cells.image, cells.width, cells.tables[0].outline[0]) == ("a.jpg", 120, (3, 12))


def test_page_xml_of_another_shape_is_refused(bring):
    opening = bring({"a.jpg": saved(picture(90, 120), "JPEG"), "a.xml": PAGE}).books[0].openings[0]
    with pytest.raises(FileError, match=r"a\.xml: it describes an image of 2000 x 1500"):
        opening.cells()


def test_outlines_are_not_laid_over_another_copy_of_the_scan(bring):
    found = bring({f"{BOOK}_1.jpg": SCAN, f"mands-{BOOK}_1.xml": PAGE})
    (opening,) = found.books[0].openings
    assert opening.scan is None
    assert "another copy of the scan" in found.unrecognised[0].cause


def test_outlines_without_text_leave_the_scan_to_be_read(bring):
    found = bring({"a.jpg": SCAN, "a.xml": write_page(inputs.cells([["", ""]]))})
    assert found.books[0].openings[0].cells() is None


def test_an_opening_brought_in_several_forms_is_taken_once(bring):
    stem = f"autods_{BOOK}_1"
    files = {
        f"pageText/{stem}.xml": PAGE,
        f"pageTextClassified/{stem}.xml": PAGE,
        f"{stem}_left_5.csv": TABLE,
    }
    found = bring(files, ".", f"{stem}_left_5.csv")
    (opening,) = found.books[0].openings
    assert "Classified" in opening.page.path
    assert ["the same opening" in other.cause for other in found.unrecognised] == [True, True]


@pytest.mark.parametrize(
    "where",
    [
        {"book": BOOK, "page": 2},
        {"book": "pielavesi/muuttaneet_1881-1887_mko44-45", "page": "2"},
        {"book": "muuttaneet_1881-1887_mko44-45", "page": 2},
        {"book": "pielavesi", "year_range": "1881-1887", "page": 2},
        {"book": "?", "page": f"autods_{BOOK}_2.jpg"},
    ],
)
def test_the_release_with_its_years(bring, where):
    lines = [
        where | {"side": "right", "original": "18/3", "corrected": "1883#1884"},
        {"book": "akaa_muuttaneet_1881-1887_ap", "page": 2, "side": "left", "corrected": "1885"},
    ]
    tables = {f"v1/pielavesi/autods_{BOOK}_2_left_{n}.csv": TABLE for n in (5, 6)}
    found = bring({"release.zip": inputs.zipped(tables), "years.jsonl": "\n".join(map(json.dumps, lines))})
    cells = found.books[0].openings[0].cells()
    assert [table.side for table in cells.tables] == [Side.LEFT, Side.RIGHT]
    assert [(heading.side, heading.line.text) for heading in cells.headings] == [(Side.RIGHT, "1883#1884")]
    assert "akaa_muuttaneet" in found.notices[0]


def test_a_foreign_file_is_an_error_only_when_it_is_named(bring):
    files = {"notes.txt": "x", "mets.xml": "<mets/>", "download": SCAN}
    among = bring(files)
    assert (len(among.refused), len(among.unrecognised)) == (0, 3)
    named = bring({}, *files, "missing.jpg")
    assert (len(named.refused), len(named.unrecognised), len(named.books)) == (3, 0, 1)


def test_a_dry_run_checks_every_file(bring):
    found = bring({"1.jpg": SCAN, "2.jpg": SCAN[:-200], "3.xml": PAGE[:500], "notes.txt": "x"})
    report = "\n".join(listing.dry_run(found))
    assert "Would take 1 opening in 1 book." in report
    assert "2.jpg: the image is cut off" in report
    assert "3.xml: it is not well-formed" in report
    assert "notes.txt: not a scan" in report
