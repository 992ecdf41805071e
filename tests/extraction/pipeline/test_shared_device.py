"""What a GPU would run, on the processor."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random
from threading import Event

import numpy as np
import onnxruntime
import pytest

from extraction.pipeline import batching
from extraction.pipeline.layout.analysis import analyse_layout
from extraction.pipeline.layout.net import segmenter
from extraction.pipeline.onnx_sessions import LocalNet
from extraction.pipeline.opening import read_opening
from extraction.pipeline.recognition.ctc_decoding import decode_all
from extraction.pipeline.recognition.readers import builtin, load_reader
from extraction.pipeline.recognition.readers.ctc import scale_to_height
from extraction.pipeline.shared_device import SharedDevice
from extraction.training.handwriting import Penmanship
from records.domain import scans

READER = builtin.SHIPPED_FOLDER / builtin.MODEL_FILE
TEXTS = ["Renki Juho Tikkanen", "Kuopioon", "Piika Anna Korhonen", "128", "Torppari Matti Oja"]


@pytest.fixture(scope="module")
def crops():
    rng = Random(0)
    return [255 - np.pad(Penmanship().print(rng).write(text, rng).ink, 6) for text in TEXTS]


class Doubling:
    """Holds its first batch until it is let go, so that calls pile up."""

    facts, shape = {}, ["lines", "width"]

    def __init__(self):
        self.shapes, self.begun, self.go = [], Event(), Event()

    def __call__(self, batch):
        self.shapes.append(batch.shape)
        self.begun.set()
        self.go.wait()
        if (batch < 0).any():
            raise ValueError("below zero")
        return 2 * batch


def test_calls_of_one_shape_fill_batches_of_a_fixed_size_and_get_their_own_answers(monkeypatch):
    monkeypatch.setattr(batching, "VALUES_A_BATCH", 24)
    inner, rng = Doubling(), np.random.default_rng(0)
    net = batching.BatchedNet(lambda: inner)
    first, *others = (rng.random(shape) for shape in ((1, 4), (2, 4), (5, 4), (3, 4), (1, 8)))
    with ThreadPoolExecutor(5) as threads:
        answers = [threads.submit(net, first)]
        inner.begun.wait()
        answers += [threads.submit(net, batch) for batch in others]
        while net._lane((4,))._waiting.qsize() < 3:
            time.sleep(0.01)
        inner.go.set()
    assert sorted(inner.shapes) == [(3, 8), (6, 4), (6, 4), (6, 4)]
    for batch, answer in zip([first, *others], answers, strict=True):
        assert (answer.result() == 2 * batch).all()


def test_a_batch_that_fails_leaves_the_net_working():
    (inner := Doubling()).go.set()
    net = batching.BatchedNet(lambda: inner)
    with pytest.raises(ValueError, match="below zero"):
        net(-np.ones((1, 4)))
    assert net(np.ones((1, 4))).tolist() == [[2] * 4]


def test_an_opening_reads_the_same_on_a_shared_device(sample_scan):
    scan = scans.decode(sample_scan, grey=True)
    alone = read_opening(scan, "scan.jpg", load_reader("builtin"))
    with SharedDevice("cpu"):
        analyser = partial(analyse_layout, segment=segmenter.NetSegmenter(), template=None)
        assert read_opening(scan, "scan.jpg", load_reader("builtin"), analyser) == alone
    assert alone.tables


def test_a_shared_device_reads_the_same_and_outlives_a_crash(crops):
    alone = load_reader("builtin").read(crops)
    with SharedDevice("cpu") as device:
        reader = load_reader("builtin")
        assert reader.read(crops) == alone
        device.process.kill()
        device.process.wait()
        with pytest.raises((EOFError, OSError)):
            reader.read(crops)
        device.mend()
        assert reader.read(crops) == alone
    assert device.process.poll() is not None


def halved(path, batch):
    session = onnxruntime.InferenceSession(
        pytest.importorskip("extraction.pipeline.half_precision").in_half_precision(path)
    )
    return session.run(None, {session.get_inputs()[0].name: batch})[0]


def test_half_precision_has_no_int8_and_reads_alike(crops):
    model = pytest.importorskip("onnx").load_from_string(
        pytest.importorskip("extraction.pipeline.half_precision").in_half_precision(READER)
    )
    assert not any("uantize" in node.op_type for node in model.graph.node)
    reader, lines = load_reader("builtin"), [scale_to_height(crop, 48, 4096) for crop in crops]
    batch = builtin.network_input(lines, builtin.padded_width(max(line.shape[1] for line in lines)))
    half, int8 = (
        [line.text for line in decode_all(read, reader.classes)]
        for read in (halved(READER, batch), reader.net(batch))
    )
    assert half == int8 != [""] * len(crops)


def test_half_precision_segments_alike(sample_scan):
    image = scans.decode(sample_scan, grey=True)[None, None, 256:640, 256:768] / np.float32(255)
    assert halved(segmenter.SHIPPED, image) == pytest.approx(
        LocalNet(segmenter.SHIPPED, "cpu")(image), abs=0.05
    )
