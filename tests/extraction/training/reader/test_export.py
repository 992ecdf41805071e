import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("onnx")

import torch

from extraction.pipeline.onnx_sessions import LocalNet
from extraction.pipeline.recognition.ctc_decoding import decode
from extraction.pipeline.recognition.readers import load_reader
from extraction.pipeline.recognition.readers.builtin import MODEL_FILE, SHIPPED_FOLDER, network_input
from extraction.training.reader import export
from extraction.training.reader.alphabet import CLASSES
from extraction.training.reader.inference import line_logits, softmax
from extraction.training.reader.network import Network
from extraction.training.reader.recover import recover
from extraction.training.reader.sources import collect


def test_the_written_graph_computes_what_the_network_does(tmp_path):
    torch.manual_seed(0)
    network, ink = Network("small"), torch.rand(2, 1, 48, 64)
    with torch.no_grad():
        for weight in network.parameters():
            weight += torch.randn_like(weight) * 0.1
        for _ in range(20):  # gives the norms statistics
            network(ink)
        expected = (network.eval()(ink)[0] / 1.5).softmax(2).transpose(0, 1).numpy()
    export.save(export.float_model(network, temperature=1.5), network, tmp_path / MODEL_FILE)
    output = LocalNet(tmp_path / MODEL_FILE, "cpu")(ink.numpy())
    assert expected.max() > 2 * expected.min()
    assert np.allclose(output, expected, rtol=0.02)


def test_the_shipped_reader_comes_back_as_a_network_that_reads_the_same(crops):
    lines = collect([crops]).lines[:4]
    sample = torch.from_numpy(network_input([line.crop for line in lines], 640))
    network = recover(SHIPPED_FOLDER / MODEL_FILE, sample)
    texts = [decode(softmax(logits), CLASSES).text for logits in line_logits(network, lines)]
    shipped = [line.text for line in load_reader("builtin").read([line.crop for line in lines])]
    assert sum(text == other for text, other in zip(texts, shipped, strict=True)) >= 3
