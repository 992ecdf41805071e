import pytest

pytest.importorskip("torch")
pytest.importorskip("onnx")

import onnx
from onnx import numpy_helper

from extraction.pipeline.recognition.readers import load_reader
from extraction.pipeline.recognition.readers.builtin import MODEL_FILE, SHIPPED_FOLDER
from extraction.training.reader.command import main
from extraction.training.reader.session import split
from extraction.training.reader.sources import collect
from extraction.training.reader.trainer import Trainer


def test_a_stopped_run_resumes_and_ends_in_a_working_reader(crops, tmp_path, monkeypatch, capsys):
    folder = tmp_path / "own"
    command = [str(crops), "--out", str(folder), "--hold-out", "second", "--device", "cpu", "--rows", "1"]
    step, steps_before = Trainer.step, []

    def two_steps_a_sitting(trainer, *arguments):
        steps_before.append(trainer.steps)
        if len(steps_before) == 3:
            raise KeyboardInterrupt
        trainer.seconds += 3600 * (len(steps_before) == 5)
        return step(trainer, *arguments)

    monkeypatch.setattr(Trainer, "step", two_steps_a_sitting)
    assert main(command) == 130
    assert [path.name for path in folder.iterdir()] == ["checkpoint.pt"]
    assert main(command) == 0
    assert steps_before == [0, 1, 2, 2, 3]
    assert [path.name for path in folder.iterdir()] == ["reader.onnx"]
    assert load_reader(str(folder)).version != load_reader("builtin").version
    assert "Training on 4 lines, on cpu; 4 are held out" in capsys.readouterr().err

    assert main(command) == 1
    assert "already holds a reader" in capsys.readouterr().err


def test_the_average_of_two_readers_has_the_mean_of_their_weights(crops, tmp_path):
    def bias(model):
        return next(tensor for tensor in model.graph.initializer if tensor.name == "by_context.bias")

    shipped = onnx.load(SHIPPED_FOLDER / MODEL_FILE)
    before = numpy_helper.to_array(bias(shipped))
    bias(shipped).CopyFrom(numpy_helper.from_array(before + 2, "by_context.bias"))
    (other := tmp_path / "other").mkdir()
    onnx.save(shipped, other / MODEL_FILE)
    assert (
        main([str(crops), "--out", str(tmp_path / "mean"), "--average", str(other), "--device", "cpu"]) == 0
    )
    after = numpy_helper.to_array(bias(onnx.load(tmp_path / "mean" / MODEL_FILE)))
    assert after == pytest.approx(before + 1, abs=4e-3)  # stored in half precision


def test_measuring_reports_each_group(crops, capsys):
    assert main([str(crops), "--measure", "builtin"]) == 0
    _, *rows = (row.split() for row in capsys.readouterr().out.splitlines())
    assert [row[:2] for row in rows] == [["first", "4"], ["second", "4"], ["all", "8"]]
    assert float(rows[-1][4]) < 0.1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--hold-out", "third"], "there are: first, second"),
        (["--hold-out", "first", "--hold-out", "second"], "nothing to train on"),
        (["--from", "nowhere"], "'nowhere' is not"),
        (["--average", "builtin", "--from", "scratch"], "needs a reader"),
        (["--fonts", "nowhere"], "holds no font"),
        (["--text", "nowhere"], "nowhere"),
        (["--digits", "nowhere"], "nowhere: not found"),
    ],
)
def test_a_mistake_stops_it_before_anything_is_written(crops, tmp_path, capsys, options, cause):
    assert main([str(crops), "--out", str(tmp_path / "own"), *options]) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "own").exists()


def test_a_page_is_wholly_on_one_side_of_the_split(crops):
    line = collect([crops]).lines[0]
    lines = [type(line)(line.ink, "a", "source", "book", f"page {index % 100}") for index in range(300)]
    trained, held_out = split(lines, [])
    assert 10 < len(held_out) < 70
    assert not {line.page for line in trained} & {line.page for line in held_out}
