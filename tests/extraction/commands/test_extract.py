import csv

import pytest
from PIL import Image

from extraction.commands import extract
from extraction.pipeline.inputs.formats.pagexml.writing import write_page
from extraction.training.openings.samples import BOOKS, sample_openings
from tests.support import inputs
from tests.support.inputs import BOOK, ROWS

PAGE = write_page(inputs.cells())
PUBLIC = [
    "side",
    "number",
    "year",
    "month",
    "day",
    "direction",
    "name_text",
    "males",
    "females",
    "place_text",
    "place_id",
]


@pytest.fixture
def run(tmp_path):
    def run(files, *options, status=0):
        folder = inputs.write_files(tmp_path / f"in{len(list(tmp_path.iterdir()))}", files)
        out = tmp_path / "out.csv"
        assert extract.main([str(folder), "--out", str(out), *map(str, options)]) == status
        if out.exists():
            with out.open(encoding="utf-8-sig", newline="") as file:
                return list(csv.DictReader(file))
        return None

    return run


def public(records):
    return [[record[column] for column in PUBLIC] for record in records]


def test_page_xml_gives_the_public_columns(run):
    records = run({"a.xml": PAGE}, "--parish", "pielavesi", "--years", "1884", "--direction", "out")
    assert [record["image"] for record in records] == ["a.xml"] * 5
    assert public(records)[0] == [
        *("left", "1", "1884", "1", "3", "out", "Piika Anna Hämäläinen", "0", "1", "Kuopioon"),
        records[0]["place_id"],
    ]
    assert [record["place_id"] for record in records[2:]] == ["maaninka", "maaninka", "karttula"]


def test_the_release_saved_by_excel_and_zipped_gives_the_same_records(run):
    name = f"autods_{BOOK}_1_left_5.csv"
    resaved = inputs.csv_text(delimiter=";", newline="\r\n").encode("cp1252")
    clean = run({name: inputs.csv_text()})
    assert len(clean) == 5
    assert run({"release.zip": inputs.zipped({f"v1/{name}": resaved})}) == clean


def test_a_bad_file_is_named_and_the_others_go_on(run, capsys):
    files = {f"{BOOK}_1.xml": PAGE, f"{BOOK}_2.jpg": inputs.saved(inputs.picture(), "JPEG")[:-100]}
    assert len(run(files, status=1)) == 5
    printed = capsys.readouterr()
    assert f"{BOOK}_2.jpg: the image is cut off" in printed.err
    assert not printed.out


def test_a_failed_run_leaves_the_earlier_output(run, capsys):
    earlier = run({"a.xml": PAGE})
    assert run({"a.xml": PAGE[:300]}, status=1) == earlier
    assert run({"a.png": inputs.saved(inputs.picture(), "PNG")}, "--reader", "no such", status=1) == earlier
    assert "no such" in capsys.readouterr().err


def test_inputs_are_not_overwritten(tmp_path, capsys):
    page = inputs.write_files(tmp_path, {"a.xml": PAGE}) / "a.xml"
    assert extract.main([str(page), "--out", str(page)]) == 1
    assert extract.main([str(page), "--out", "-", "--page-xml", str(tmp_path)]) == 1
    assert page.read_bytes() == PAGE
    assert "Hämäläinen" in capsys.readouterr().out


def test_a_formula_stays_text(run):
    rows = [[*row[:3], f"=1+1 {row[3]}", *row[4:]] for row in ROWS]
    assert run({"@a.xml": write_page(inputs.cells(rows))})[0]["name_text"].startswith("'=1+1")


def test_a_dry_run_writes_nothing(run, capsys):
    assert run({"a.xml": PAGE, "notes.txt": "x"}, "--dry-run") is None
    assert "Would take 1 opening" in capsys.readouterr().out


def test_two_books_with_the_same_file_names_keep_their_page_xml(run, tmp_path):
    run({"a/1.xml": PAGE, "b/1.xml": PAGE}, "--page-xml", tmp_path / "pages")
    assert sorted(path.name for path in (tmp_path / "pages").iterdir()) == ["1.xml", "1~2.xml"]


def test_a_scan_in_other_formats_and_through_page_xml_gives_the_same_records(run, tmp_path):
    opening = next(sample_openings(BOOKS[0]))
    stem, scan = opening.cells.image.removesuffix(".jpg"), Image.fromarray(opening.image)
    pages = tmp_path / "pages"
    clean = run({f"{stem}.png": inputs.saved(scan, "PNG")}, "--reader", "builtin", "--page-xml", pages)
    assert len(clean) > 0.8 * len(opening.arrivals + opening.departures)

    exif = Image.Exif()
    exif[0x112] = 6
    turned = inputs.saved(scan.convert("CMYK").transpose(Image.ROTATE_90), "TIFF", exif=exif)
    assert public(run({f"{stem}.TIF": turned}, "--reader", "builtin")) == public(clean)
    assert public(run({f"{stem}.xml": (pages / f"{stem}.xml").read_bytes()})) == public(clean)


def test_two_processes_give_the_records_of_one_and_name_a_bad_scan(run, capsys):
    files = {
        one.cells.image: inputs.saved(Image.fromarray(one.image), "JPEG") for one in sample_openings(BOOKS[0])
    }
    files = dict(list(files.items())[:2])
    name, content = next(iter(files.items()))
    files[name.replace("_1.jpg", "_9.jpg")] = content[: len(content) // 2]
    one, two = (run(files, "--reader", "builtin", "--processes", count, status=1) for count in (1, 2))
    assert one == two != []
    assert capsys.readouterr().err.count("_9.jpg") == 2


def test_books_that_are_interpreted_side_by_side_keep_their_order(run, tmp_path):
    table = "1,3/1,Piika Anna {0},Kuopio\n2,9/1,Torppari Matti {0},Maaninka\n3,2/2,Renki Juho {0},Kuopio\n"
    surnames = {"iisalmi": "Oja", "kiuruvesi": "Remes", "lapinlahti": "Tikkanen", "pielavesi": "Laukkanen"}
    files = {
        f"{BOOK.replace('pielavesi', parish)}_5_left_1.csv": table.format(surname).encode()
        for parish, surname in surnames.items()
    }
    one, two = (run(files, "--processes", count, "--page-xml", tmp_path / str(count)) for count in (1, 2))
    assert one == two
    assert [(row["parish"], row["surname"]) for row in two[::3]] == list(surnames.items())
    assert len(list((tmp_path / "2").rglob("*.xml"))) == len(surnames)


def test_persons_have_a_row_each_and_point_at_their_records(run, tmp_path):
    table = (
        "1,3/1,Piika Anna Laukkanen,Kuopio\n"
        "2,9/1,Torppari Matti Oja ja vaimo Liisa sekä 3 lasta,Maaninka\n"
        "3,2/2,Renki Juho Tikkanen,Kuopio\n"
        ",,Poika Kalle,\n"
    )
    records = run({f"{BOOK}_5_left_1.csv": table.encode()}, "--persons", tmp_path / "persons.csv")
    with (tmp_path / "persons.csv").open(encoding="utf-8-sig", newline="") as file:
        persons = list(csv.DictReader(file))
    assert records[1]["persons"] == "5"
    assert [(p["household"], p["relation"], p["given_names"], p["surname"], p["sex"]) for p in persons] == [
        ("1", "head", "Anna", "Laukkanen", "female"),
        ("2", "head", "Matti", "Oja", "male"),
        ("2", "wife", "Liisa", "Oja", "female"),
        ("3", "head", "Juho", "Tikkanen", "male"),
        ("3", "child", "Kalle", "Tikkanen", "male"),
    ]
    assert all(p["given_names"] in records[int(p["record"]) - 1]["name_text"] for p in persons)
    assert "surname:household" in persons[2]["inferred"]


def test_records_and_persons_cannot_share_a_file(run, tmp_path):
    with pytest.raises(SystemExit):
        run({f"{BOOK}_1.xml": PAGE}, "--persons", tmp_path / "out.csv")
