import json

import pytest
from PIL import Image

from extraction.evaluation import benchmark, command
from extraction.pipeline.inputs.formats.pagexml.writing import write_page
from extraction.training.openings.samples import BOOKS, sample_openings
from tests.support import inputs
from tests.support.inputs import BOOK, ROWS


@pytest.fixture(scope="module")
def annotated(tmp_path_factory):
    opening = next(sample_openings(BOOKS[0]))
    scan = inputs.saved(Image.fromarray(opening.image), "JPEG", quality=90)
    files = {
        opening.cells.image: scan,
        opening.cells.image.replace(".jpg", ".xml"): write_page(opening.cells),
    }
    return inputs.write_files(tmp_path_factory.mktemp("printed"), files)


def figures(main, tmp_path, *arguments):
    assert main([*map(str, arguments), "--json", str(tmp_path / "figures.json")]) == 0
    return json.loads((tmp_path / "figures.json").read_text())


def test_known_mistakes_give_known_figures(tmp_path):
    misread = [
        [text.replace("Kuopioon", "<b>pioon").replace("Iisalmeen", "") for text in row] for row in ROWS[:4]
    ]
    files = {
        f"truth/handdrawn/{BOOK}_1.png": inputs.saved(inputs.picture(2000, 1500), "PNG"),
        f"truth/handdrawn/{BOOK}_1.xml": write_page(inputs.cells()),
        f"truth/handdrawn/{BOOK}_2.xml": write_page(inputs.cells()),
        "truth/years.jsonl": json.dumps({"book": BOOK, "page": 1, "side": "left", "corrected": "1884"}),
        f"found/{BOOK}_1.xml": write_page(inputs.cells(misread)),
    }
    inputs.write_files(tmp_path, files)
    page = tmp_path / "report.html"
    result = figures(
        command.main, tmp_path, tmp_path / "truth", "--predictions", tmp_path / "found", "--html", page
    )
    assert "1 annotation had no scan" in result["notes"][0]
    assert result["rows"]["handdrawn"] == {
        "accuracy": 80,
        "recall": 80,
        "precision": 100,
        "F1": 88.9,
        "support": 5,
    }
    assert result["columns"]["all"]["F1"] == 100
    assert result["kinds"]["accuracy"]["F1"] == 80  # seven written cells of the lost row, and one more, of 40
    assert result["cells"]["textual"]["exact %"] == pytest.approx(100 * 7 / 12, abs=0.1)
    assert result["years"]["as read"]["recall"] == 0
    assert result["end_to_end"]["rows found, of those annotated"]["%"] == 80
    assert not result["skew"]
    assert "&lt;b&gt;pioon" in page.read_text()


def test_the_pipeline_on_a_synthetic_opening(annotated, tmp_path, capsys):
    result = figures(command.main, tmp_path, annotated, "--reader", "builtin")
    assert result["columns"]["preprinted"]["F1"] > 80
    assert result["lines"]["all"]["CER"] < 0.5
    assert set(result["skew"]) == {"Base", "De-skewed"}
    printed = capsys.readouterr().out
    assert all(f"Table {number}." in printed for number in range(4, 11))
    assert "Not measured" not in printed


def test_nothing_to_measure_is_an_error(tmp_path, capsys):
    assert command.main([str(tmp_path)]) == 1
    assert "no scan has PAGE XML" in capsys.readouterr().err


def test_benchmark_accounts_for_every_stage_and_times_the_papers_way(annotated, tmp_path):
    paper = "--paper", "--paper-reader", "builtin", "--paper-crops", 5
    result = figures(benchmark.main, tmp_path, annotated, "--reader", "builtin", "--repeat", 1, *paper)
    assert list(result["seconds"]) == list(benchmark.STAGES)
    assert min(result["seconds"].values()) > 0
    assert result["paper"]["crops_timed"] == 5
    assert 100 < result["paper"]["lines"] <= result["lines"]
