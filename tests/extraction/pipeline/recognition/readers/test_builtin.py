from random import Random

import cv2
import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from extraction.pipeline.recognition.readers import ReaderError, load_reader, settle_reader
from extraction.pipeline.recognition.readers.builtin import MODEL_FILE, SHIPPED_FOLDER
from extraction.pipeline.recognition.readers.choosing import SHIPPED
from extraction.training.handwriting import CellTexts, Penmanship
from extraction.training.handwriting.writing import stamp


@pytest.fixture(scope="module", params=SHIPPED)
def reader(request):
    return load_reader(request.param)


def written(text, seed):
    rng = Random(seed)
    writing = Penmanship().hand(rng).write(text, rng)
    ink = np.zeros((64, writing.width + 20), np.uint8)
    stamp(ink, writing.ink, 10, round(41 - writing.baseline))
    return 255 - ink


def test_the_shipped_files_are_small():
    assert sum((folder / MODEL_FILE).stat().st_size for folder in SHIPPED.values()) <= 15_000_000


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_reader_keeps_its_name_beside_a_folder_of_that_name(name, tmp_path, monkeypatch):
    (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path)
    assert settle_reader(name) == (name, None)


def test_it_reads_synthetic_names(reader):
    names = [CellTexts(Random(seed)).name() for seed in range(20)]
    lines = reader.read([written(name, seed) for seed, name in enumerate(names)])
    edits = sum(Levenshtein.distance(name, line.text) for name, line in zip(names, lines, strict=True))
    assert edits < 0.1 * sum(map(len, names))


@pytest.mark.parametrize(
    ("text", "least"), [('"', 95), ("1", 95), ("11", 70), ("8/11", 80), ("23/5 1874", 55)]
)
def test_it_reads_the_marks_of_a_table(reader, text, least):
    lines = reader.read([written(text, seed) for seed in range(100)])
    assert sum(line.text == text for line in lines) >= least


def test_rules_and_blank_paper_are_no_text(reader):
    ruled = np.full((60, 90), 255, np.uint8)
    cv2.line(ruled, (8, 0), (8, 60), 40, 2)
    cv2.line(ruled, (0, 44), (90, 45), 90, 1)
    odd_shapes = [np.full(shape, 255, np.uint8) for shape in ((0, 0), (1, 1), (400, 2), (2, 3000))]
    assert [line.text for line in reader.read([ruled, *odd_shapes])] == [""] * 5
    assert reader.read([]) == []


def test_a_line_reads_the_same_in_any_company(reader):
    crops = [written(CellTexts(Random(seed)).place(), seed) for seed in range(12)]
    one_thread = load_reader(reader.name, threads=1)
    alone = [one_thread.read([crop])[0] for crop in crops]
    together = reader.read(crops)
    assert [line.text for line in together] == [line.text for line in alone]
    assert [line.confidence for line in together] == pytest.approx(
        [line.confidence for line in alone], abs=1e-3
    )


def test_a_cut_off_file_is_named(tmp_path):
    (tmp_path / MODEL_FILE).write_bytes((SHIPPED_FOLDER / MODEL_FILE).read_bytes()[:5000])
    with pytest.raises(ReaderError, match=f"the reader {tmp_path} cannot be used"):
        load_reader(str(tmp_path))


@pytest.mark.parametrize(("device", "cause"), [("gpu", "not cpu, cuda or cuda:N"), ("cuda:63", "CUDA")])
def test_a_missing_device_is_an_error_and_not_the_cpu(device, cause):
    with pytest.raises(ReaderError, match=cause):
        load_reader("builtin", device)
