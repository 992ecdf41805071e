import pickle

import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("transformers")

import torch
from safetensors.torch import load_file

from extraction.pipeline.recognition.readers import ReaderError, load_reader
from extraction.pipeline.recognition.readers.proof import printed_line
from extraction.pipeline.recognition.readers.trocr import TrOcrReader
from tests.extraction.pipeline.recognition.readers.tiny_trocr import write_tiny_trocr

CROPS = [printed_line(text) for text in ("Anna Maria Korhonen", "7", "Turku", "1875 8/11")]


@pytest.mark.parametrize(
    "layout", [{}, {"learned_positions": False}, {"size": (16, 64), "processor": "processor"}], ids=str
)
def test_a_batch_reads_as_its_lines_do_alone(tmp_path, layout):
    reader = TrOcrReader("tiny", write_tiny_trocr(tmp_path, **layout), threads=1)
    lines = reader.read(CROPS)
    assert lines == [reader.read([crop])[0] for crop in CROPS]
    assert len({line.text for line in lines}) > 1


def test_long_texts_are_not_cut_at_twenty_tokens_and_blank_paper_is_not_read(tmp_path):
    *lines, blank = TrOcrReader("tiny", write_tiny_trocr(tmp_path), threads=1).read(
        [*CROPS, np.full((40, 90), 250, np.uint8)]
    )
    assert max(len(line.text) for line in lines) > 20
    assert blank.text == ""


def test_a_model_that_reads_nonsense_is_refused_even_as_a_second_reader(tmp_path):
    with pytest.raises(ReaderError, match="known lines"):
        load_reader(f"builtin+{write_tiny_trocr(tmp_path)}", threads=1)


def test_pickled_weights_read_the_same_and_may_hold_nothing_else(tmp_path):
    expected = TrOcrReader("tiny", write_tiny_trocr(tmp_path), threads=1).read(CROPS)
    weights = {name: tensor.clone() for name, tensor in load_file(tmp_path / "model.safetensors").items()}
    (tmp_path / "model.safetensors").unlink()
    torch.save(weights, tmp_path / "pytorch_model.bin")
    assert TrOcrReader("tiny", tmp_path, threads=1).read(CROPS) == expected
    torch.save(weights | {"not a tensor": tmp_path}, tmp_path / "pytorch_model.bin")
    with pytest.raises(pickle.UnpicklingError):
        TrOcrReader("tiny", tmp_path, threads=1)
