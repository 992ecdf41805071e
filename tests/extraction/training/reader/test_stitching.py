from random import Random

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

pytest.importorskip("torch")
pytest.importorskip("onnx")

import torch

from extraction.pipeline.recognition.readers import load_reader
from extraction.pipeline.recognition.readers.builtin import (
    FRAME_WIDTH,
    MARGIN,
    MODEL_FILE,
    SHIPPED_FOLDER,
    network_input,
)
from extraction.training.reader.alignment import align
from extraction.training.reader.alphabet import CLASSES, labels_of
from extraction.training.reader.lines import LabelledLine, line_ink
from extraction.training.reader.recover import recover
from extraction.training.reader.stitching import StitchedHand, real_writers


def test_alignment_finds_a_letter_that_the_plain_reading_missed():
    probabilities = np.eye(len(CLASSES))[[0] * 12]
    for frame, label, chance in zip((2, 5, 9), labels_of("ann"), (0.9, 0.2, 0.8), strict=True):
        probabilities[frame, [0, label]] = 1 - chance, chance
    xs, chances = align(probabilities, "ann")
    assert ((xs + MARGIN) // FRAME_WIDTH).tolist() == [2, 5, 9]
    assert chances.tolist() == [0.9, 0.2, 0.8]
    assert align(probabilities[:3], "ann") is None


def test_a_hand_cut_into_letters_writes_words_that_it_never_wrote(clerks_lines):
    lines = [LabelledLine(line_ink(image), text, "source", "book", "page") for image, text in clerks_lines]
    sample = torch.from_numpy(network_input([line.crop for line in lines[:3]], 640))
    (letters,) = real_writers(recover(SHIPPED_FOLDER / MODEL_FILE, sample), lines)
    assert letters.slant == pytest.approx(0.5, abs=0.15)

    rng, words = Random(0), ["Harjavalta", "Hämeenlinna", "Sortavala", "Pietarsaari", "Mäntsälä"] * 2
    inks = [StitchedHand(letters, rng).write(word, rng).ink for word in words]
    read = load_reader("builtin").read([255 - np.pad(ink, 8) for ink in inks])
    edits = sum(Levenshtein.distance(word, line.text) for word, line in zip(words, read, strict=True))
    assert edits < 0.25 * len("".join(words))
