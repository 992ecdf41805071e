import importlib.util
import subprocess
import sys
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from extraction.evaluation import structure
from extraction.evaluation.pages import AnnotatedPage
from extraction.pipeline.inputs.formats.pagexml.annotation import Annotation
from extraction.pipeline.layout.methods import LayoutError, load_analyser
from extraction.pipeline.layout.yolo import networks
from extraction.pipeline.layout.yolo.networks import CELLS, OPENING, PATCHES, STAGES, TABLES
from extraction.pipeline.opening import read_opening
from extraction.training.openings.samples import BOOKS, sample_openings
from extraction.training.yolo import command, dataset, examples
from records.domain.cells import Line

SILENT_READER = SimpleNamespace(name="none", version="", read=lambda crops: [Line("x")] * len(crops))
NO_NETWORK = """
import sys
from extraction.training.yolo.command import main
def refuse(event, details):
    installs = event == "subprocess.Popen" and " pip " in str(details[1])
    if installs or event in ("socket.getaddrinfo", "socket.gethostbyname"):
        print("REACHED OUT", event, details[:2])
        raise OSError("no network in this test")
sys.addaudithook(refuse)
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture(scope="module")
def page():
    opening = next(sample_openings(BOOKS[0]))
    cells = [cell for table in opening.cells.tables for cell in table.cells]
    headings = frozenset(cell.outline for cell in cells if cell.row == 0)
    annotation = Annotation(opening.cells, frozenset(cell.outline for cell in cells) - headings, headings)
    return AnnotatedPage("a.jpg", opening.image, annotation, opening.cells.key_points)


class PerfectSession:
    """Answers with the labels of the likest training picture, laid out as ultralytics' ONNX files do."""

    def __init__(self, stage, taught):
        self.stage, self.taught = stage, [example for example in taught if example.stage is stage]

    def __call__(self, batch):
        stage = self.stage
        if stage is CELLS:
            return np.eye(4)[[stage.classes.index("line")] * len(batch)]
        example = min(self.taught, key=lambda example: np.abs(example.picture - 255 * batch[0, 0]).mean())
        labels = np.array([line.split() for line in example.labels], float)
        scores = np.eye(len(stage.classes))[labels[:, 0].astype(int)]
        if stage is TABLES:
            scores[5::4, stage.classes.index("cell")] = 0  # for the clustering to fill
        return np.hstack([labels[:, 1:5] * stage.size, scores, labels[:, 5:] * stage.size]).T[None]


def test_networks_that_learn_their_labels_give_the_true_layout(page, monkeypatch, tmp_path):
    monkeypatch.setattr(examples, "STAGE_I_ERROR", 0)
    monkeypatch.setattr(examples, "STAGE_II_ERROR", 0)
    taught = list(examples.examples(page, Random(0)))
    sessions = {stage.file: PerfectSession(stage, taught) for stage in STAGES}
    monkeypatch.setattr(networks, "LocalNet", lambda path, *_: sessions[path.name])
    found = read_opening(page.grey, page.name, SILENT_READER, load_analyser(str(tmp_path)))
    assert np.abs(np.subtract(found.key_points, page.key_points)).max() <= 1
    result = structure.compare(page.annotation, found)
    assert (result.verdict, result.columns.counts.f1) == ("right", 1)
    assert result.rows.counts.f1 > 0.95


def test_a_folder_without_the_networks(tmp_path):
    with pytest.raises(LayoutError, match="muutto train layout"):
        load_analyser(str(tmp_path))


def test_the_data_is_laid_out_for_ultralytics(page, tmp_path):
    assert set(dataset.missing(tmp_path)) == set(STAGES)
    written = dataset.write_page(tmp_path, page)
    assert (written["opening"], written["patches"], written["tables"]) == (1, 12, 2)
    assert not {OPENING, PATCHES, TABLES} & set(dataset.missing(tmp_path))
    assert "kpt_shape" in dataset.describe(tmp_path, OPENING).read_text()
    for path in tmp_path.glob("*/labels/train/*.txt"):
        assert (path.parents[2] / "images" / "train" / f"{path.stem}.jpg").exists()
        numbers = np.loadtxt(path, ndmin=2)[:, 1:]
        assert numbers.min() >= 0 and numbers.max() <= 1


def test_somebody_elses_data_folder_is_not_replaced(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "mine").touch()
    assert command.main(["--out", str(tmp_path), "--data-only"]) == 1
    assert (tmp_path / "data" / "mine").exists()


@pytest.mark.skipif(not importlib.util.find_spec("ultralytics"), reason="needs the yolo extra, of over 5 GB")
def test_training_reaches_no_network_and_its_files_run(page, tmp_path):
    arguments = ["--out", str(tmp_path), "--synthetic", "12", "--minutes", "0.02"]
    done = subprocess.run([sys.executable, "-c", NO_NETWORK, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    assert "REACHED OUT" not in done.stdout
    assert load_analyser(str(tmp_path))(page.grey).pages
