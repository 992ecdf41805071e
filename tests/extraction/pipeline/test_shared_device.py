"""What a GPU would run, on the processor."""

from concurrent.futures import Future
from random import Random

import numpy as np
import onnxruntime
import pytest

from extraction.pipeline.layout.net import segmenter
from extraction.pipeline.onnx_sessions import LocalNet
from extraction.pipeline.recognition.ctc_decoding import decode_all
from extraction.pipeline.recognition.readers import builtin, load_reader
from extraction.pipeline.recognition.readers.ctc import scale_to_height
from extraction.pipeline.shared_device import Model, Request, SharedDevice, run_together
from extraction.training.handwriting import Penmanship
from records.domain import scans

READER = builtin.SHIPPED_FOLDER / builtin.MODEL_FILE
TEXTS = ["Renki Juho Tikkanen", "Kuopioon", "Piika Anna Korhonen", "128", "Torppari Matti Oja"]


@pytest.fixture(scope="module")
def crops():
    rng = Random(0)
    return [255 - np.pad(Penmanship().print(rng).write(text, rng).ink, 6) for text in TEXTS]


def test_requests_of_one_shape_make_one_batch_and_get_their_own_answers():
    net, sizes, rng = LocalNet(READER, "cpu"), [], np.random.default_rng(0)

    def counting(batch):
        sizes.append(len(batch))
        return net(batch)

    counting.shape = net.shape
    batches = [rng.random((lines, 1, 48, width), np.float32) for lines, width in ((2, 64), (1, 96), (3, 64))]
    requests = [Request(Model(READER, False), batch, Future()) for batch in batches]
    run_together(requests, lambda _: counting)
    assert sizes == [5, 1]
    for request in requests:
        assert request.answer.result() == pytest.approx(net(request.batch), abs=1e-5)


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
