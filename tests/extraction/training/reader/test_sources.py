import cv2
import numpy as np
import pyarrow
import pyarrow.parquet
import pytest

from extraction.training.reader.sources import collect

PAGE = """<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2013-07-15">
<Page imageFilename="page.png" imageWidth="900" imageHeight="600"><TableRegion id="t">
<TableCell id="a" row="0" col="0"><Coords points="0,90 900,90 900,200 0,200"/><TextLine id="l">
<Coords points="20,100 {right},100 {right},160 20,160"/><TextEquiv><Unicode>{text}</Unicode></TextEquiv>
</TextLine></TableCell>
<TableCell id="b" row="1" col="0"><Coords points="0,200 900,200 900,300 0,300"/>
<TextEquiv><Unicode>J?han</Unicode></TextEquiv></TableCell>
<TableCell id="c" row="2" col="0"><Coords points="0,300 900,300 900,400 0,400"/>
<TextEquiv><Unicode>two lines
in one outline</Unicode></TextEquiv></TableCell>
</TableRegion></Page></PcGts>"""


def test_crops_are_grouped_by_folder_and_flattened(crops, clerks_lines):
    found = collect([crops])
    assert not found.refused
    assert {line.text for line in found.lines} == {text for _, text in clerks_lines[:8]}
    assert {line.group for line in found.lines} == {"first", "second"}
    for line in found.lines:
        assert len(line.ink) == 48 and np.median(line.ink) == 0 and line.ink.max() > 200


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_label_from_windows_is_the_same_label(crops, encoding):
    (crops / "first" / "line.0.gt.txt").write_bytes("Väinö \r\n".encode(encoding))
    (crops / "first" / "._line.0.gt.txt").write_bytes(b"\xff")
    found = collect([crops])
    assert (found.lines[0].text, found.refused) == ("Väinö", [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("line.0.gt.txt", b"V\xc3\xa4in\xf6", "in UTF-8"),
        ("line.0.gt.txt", b"Anna\nMaria", "several lines"),
        ("orphan.gt.txt", b"Anna", "no image"),
        ("line.0.png", b"not a picture", ""),
        ("lines.parquet", b"not a table", "Parquet"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(crops, name, content, cause):
    (crops / "first" / name).write_bytes(content)
    (refusal,) = collect([crops]).refused
    assert refusal.path.endswith(name) and cause in refusal.cause


def test_parquet_rows_keep_their_group_and_foreign_text_is_counted(tmp_path, clerks_lines):
    jpeg = cv2.imencode(".jpg", clerks_lines[0][0])[1].tobytes()
    rows = [{"jpeg": jpeg, "text": text, "page": "p1", "group": "g"} for text in ("Anna", "Анна")]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "lines.parquet")
    found = collect([tmp_path / "lines.parquet"])
    assert [(line.text, line.group, line.page) for line in found.lines] == [("Anna", "g", "p1")]
    assert found.foreign == ["Анна"]


def test_page_xml_gives_only_the_lines_that_are_both_located_and_legible(tmp_path, clerks_lines, crops):
    image, text = clerks_lines[0]
    scan = np.full((600, 900), 220, np.uint8)
    scan[100:160, 20 : 20 + image.shape[1]] = image
    (book := tmp_path / "book").mkdir()
    (book / "page.xml").write_text(PAGE.format(right=20 + image.shape[1], text=text), encoding="utf-8")
    assert "scan is not among" in collect([book]).refused[0].cause
    cv2.imwrite(str(book / "page.png"), scan)
    (line,) = collect([book]).lines
    assert line.text == text
    assert np.array_equal(line.ink, collect([crops]).lines[0].ink)


def test_a_path_with_nothing_to_learn_is_refused(tmp_path):
    causes = [refusal.cause for refusal in collect([tmp_path, tmp_path / "missing"]).refused]
    assert "holds no" in causes[0] and causes[1] == "not found"


@pytest.fixture
def outlined(tmp_path, clerks_lines):
    """A table of outlines, and the folder of its scan."""
    image, text = clerks_lines[0]
    scan, right = np.full((600, 900), 220, np.uint8), 20 + image.shape[1]
    scan[100:160, 20:right] = image
    (folder := tmp_path / "scans").mkdir()
    cv2.imwrite(str(folder / "page.png"), scan)
    row = f'page.png\tclerk\t20,100 {right},100 {right},160 20,160\t" {text}'
    (table := tmp_path / "own.lines.tsv").write_text(f"scan\tgroup\toutline\ttext\n{row}\n", encoding="utf-8")
    return table, folder


def test_a_table_of_outlines_cuts_its_lines_from_scans_in_another_folder(outlined, clerks_lines, crops):
    found = collect(outlined)
    (line,) = found.lines
    assert (line.text, line.group, found.refused) == (f'" {clerks_lines[0][1]}', "clerk", [])
    assert np.array_equal(line.ink, collect([crops]).lines[0].ink)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("page.png", "other.png", "other.png is not among"),
        ("20,100", "20", "not an outline"),
        ("group", "g", "no column group"),
    ],
)
def test_a_bad_table_of_outlines_is_named_with_its_cause(outlined, right, wrong, cause):
    table, _ = outlined
    table.write_text(table.read_text(encoding="utf-8").replace(right, wrong, 1), encoding="utf-8")
    (refusal,) = collect(outlined).refused
    assert refusal.path == str(table) and cause in refusal.cause
