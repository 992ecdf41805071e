import itertools
from collections import Counter

import numpy as np
import pytest

from extraction.pipeline.recognition.ctc_decoding import CHOICES_A_FRAME, decode, decode_all

CLASSES = ["", "a", "b", " "]


def collapsed(path):
    return "".join(character for character, _ in itertools.groupby(path))


def sure(*labels):
    return np.eye(len(CLASSES), dtype=np.float32)[list(labels)]


def test_repeats_merge_unless_a_blank_parts_them():
    line = decode(sure(3, 1, 1, 0, 1, 3, 0, 3, 2, 2, 3), CLASSES)
    assert (line.text, line.confidence) == ("aa b", 1)


def test_a_run_of_sure_blanks_is_one_frame():
    blank, a = (("", 1.0),), (("a", 1.0),)
    assert tuple(decode(sure(0, 0, 0, 1, 0, 0, 1), CLASSES).frames) == (blank, a, blank, a)


@pytest.mark.parametrize("seed", range(25))
def test_confidence_is_the_sum_over_every_path_to_the_text(seed):
    classes = CLASSES[:3]
    probabilities = np.random.default_rng(seed).dirichlet([0.6] * 3, size=1 + seed % 6)
    totals = Counter()
    for path in itertools.product(range(3), repeat=len(probabilities)):
        totals[collapsed(classes[label] for label in path)] += probabilities[range(len(path)), path].prod()
    line = decode(probabilities, classes)
    assert line.confidence == pytest.approx(totals[line.text], abs=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_the_kept_frames_give_the_same_text(seed):
    classes = ["", *"abcdefghijkl"]
    line = decode(np.random.default_rng(seed).dirichlet([0.5] + [0.05] * 12, size=40), classes)
    assert collapsed(frame[0][0] for frame in line.frames) == line.text
    for frame in line.frames:
        chances = [chance for _, chance in frame]
        assert chances == sorted(chances, reverse=True)
        assert len(frame) <= CHOICES_A_FRAME


@pytest.mark.parametrize("seed", range(10))
def test_a_line_decodes_the_same_in_any_company(seed):
    batch = np.random.default_rng(seed).dirichlet([0.4, 0.05, 0.05, 0.05], size=(5, 9))
    batch[seed % 5] = sure(*[0] * 9)
    assert decode_all(batch, CLASSES) == [decode(line, CLASSES) for line in batch]
