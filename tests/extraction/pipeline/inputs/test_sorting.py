"""Which files make a book, by the names that phones, scanners and exports give them."""

import pytest

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.inputs import listing
from extraction.pipeline.inputs.discovery import discover
from extraction.pipeline.inputs.formats.pagexml.writing import write_page
from extraction.pipeline.inputs.sides import split_side
from tests.support import inputs
from tests.support.inputs import picture, saved

SCAN, OTHER_SCAN = saved(picture(), "JPEG"), saved(picture(121, 90), "JPEG")
FOLDER, SSHY = "Akaa 1880-1890", "akaa_muuttaneet_1880-1890_ap"
AKAA = BookFacts("akaa", 1880, 1890)


@pytest.fixture
def sort(tmp_path):
    def sort(names, folder=FOLDER):
        files = names if isinstance(names, dict) else dict.fromkeys(names, SCAN)
        with discover([inputs.write_files(tmp_path / folder, files)]) as found:
            return found

    return sort


def images(book):
    return [opening.image for opening in book.openings]


@pytest.mark.parametrize(
    "names",
    [
        ["9.jpg", "12.jpg", "12a.jpg", "13.jpg"],
        ["PXL_20240312_101501123.jpg", "PXL_20240312_101533456.MP.jpg", "PXL_20240313_081602789.jpg"],
        ["scan_001_1L.tif", "scan_001_2R.tif", "scan_002_1L.tif", "scan_010.tif"],
        [f"WhatsApp Image 2024-03-12 at {time}.jpeg" for time in ("10.15.01", "10.15.01 (2)", "10.16.33")],
        [f"WhatsApp Image 2024-03-12 at {time}.jpeg" for time in ("9.15.01 AM", "12.05.00 PM", "1.16.33 PM")],
        ["IMG-20240312-WA0009.jpg", "IMG-20240312-WA0010.jpg", "IMG-20240313-WA0001.jpg"],
        ["20240312_101501.jpg", "20240312_101501(0).jpg", "20240312_235959.heic"],
        ["Scan.jpeg", "Scan 2.jpeg", "Scan 10.jpeg"],
        ["akaa_1.jpg", "cover.jpg", "DSC_0001.JPG", "IMG_0001.jpg"],
        ["0001_IMG_7.jpg", "0002_IMG_3.jpg"],
        ["1880-1881.jpg", "1881-1883.jpg"],
        ["12_vasen.jpg", "12_oikea.jpg", "12a.jpg"],
        [f"{SSHY}_{end}.jpg" for end in ("9", "12", "12a", "13_1L", "13_2R")],
        [f"000{page}_{SSHY}_{page + 8}.jpg" for page in (1, 2, 3)],
    ],
    ids=lambda names: names[-1],
)
def test_a_folder_of_pages_is_one_book_in_order(sort, names):
    (book,) = sort({name: SCAN + name.encode() for name in names}).books
    assert (book.facts, images(book)) == (AKAA, names)
    numbers = [opening.number for opening in book.openings]
    assert numbers == sorted(numbers)
    assert numbers[-1] < 20


def test_photographs_in_a_folder_with_sshys_name_get_no_link_to_a_wrong_page(sort):
    names = ["PXL_20240312_101501123.jpg", "PXL_20240312_101533456.MP.jpg"]
    (book,) = sort(names, SSHY).books
    assert (book.slug, images(book)) == (SSHY, names)
    assert [(opening.number, opening.sshy_url) for opening in book.openings] == [(1, ""), (2, "")]


def test_a_transkribus_export_is_the_book_that_its_names_say(sort):
    files = {f"page/000{n}_{SSHY}_{n + 2}.xml": write_page(inputs.cells()) for n in (1, 2)}
    (book,) = sort(files, "2879785/Muuttokirja").books
    assert (book.slug, book.facts, [opening.number for opening in book.openings]) == (SSHY, AKAA, [3, 4])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("akaa_{}.jpg", "urjala_{}.jpg"),
        ("Akaa sivu {}.jpg", "Koski Tl sivu {}.jpg"),
        ("Akaa 1880-1890 {}.jpg", "Akaa 1891-1900 {}.jpg"),
        ("kirja1_{}.jpg", "kirja2_{}.jpg"),
        ("sisään_{}.jpg", "ulos_{}.jpg"),
        ("IMG_{}.jpg", "urjala_{}.jpg"),
    ],
)
def test_names_that_plainly_say_so_make_several_books(sort, one, other):
    wanted = [[name.format(number) for number in (1, 2)] for name in (one, other)]
    books = sort([*wanted[0], *wanted[1]], "scans").books
    assert sorted(map(images, books)) == sorted(wanted)
    assert len({book.slug.partition("_")[0] for book in books}) == 2


def test_the_folders_facts_apply_to_a_pdf_but_not_to_another_parishs_files(sort):
    pdf = saved(picture(), "PDF", save_all=True, append_images=[picture()])
    books = sort({"scan.pdf": pdf, "Urjala sivu 1.jpg": SCAN, "Urjala sivu 2.jpg": SCAN}).books
    assert {book.openings[0].image: book.facts for book in books} == {
        "scan.pdf": AKAA,
        "Urjala sivu 1.jpg": BookFacts(),
    }


def test_the_next_days_photographs_have_the_same_books_name(sort, tmp_path):
    (first,) = sort(["PXL_20240312_101501123.jpg", "PXL_20240312_101533456.jpg"]).books
    for path in (tmp_path / FOLDER).iterdir():
        path.unlink()
    assert sort(["PXL_20240313_091501123.jpg"]).books[0].slug == first.slug


@pytest.mark.parametrize(
    ("taken", "left_out"),
    [
        (["0001.tif", "0002.tif"], ["0001.jpg", "0002.JPG"]),
        (["tif/1.tif"], ["jpg/1.jpg"]),
        ([f"{SSHY}_1.jpg", f"{SSHY}_2.jpg"], [f"{SSHY}_1 (1).jpg"]),
        (["IMG_1.jpg", "IMG_2.jpg"], ["IMG_1 - Kopio.jpg", "IMG_2(1).jpg", "IMG_2 copy 2.jpg"]),
    ],
)
def test_a_page_that_was_brought_twice_is_taken_once_with_a_notice(sort, taken, left_out):
    found = sort(taken + left_out)
    (book,) = found.books
    assert images(book) == [name.rpartition("/")[2] for name in taken]
    assert not found.refused
    assert all(name in "\n".join(listing.remarks(found)) for name in left_out)


def test_another_picture_with_a_copys_name_is_another_page(sort):
    (book,) = sort({"scan.jpg": SCAN, "scan (1).jpg": OTHER_SCAN}).books
    assert images(book) == ["scan.jpg", "scan (1).jpg"]


@pytest.mark.parametrize(
    ("stem", "side"),
    [
        ("a_12_1L", "left"),
        ("a_12_2R", "right"),
        ("12_right (1)", "right"),
        ("12_ho\u0308ger", "right"),
        ("12a", None),
    ],
)
def test_sides(stem, side):
    assert split_side(stem)[1] == side
