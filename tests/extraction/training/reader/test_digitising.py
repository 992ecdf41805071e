from random import Random

import cv2
import numpy as np

from extraction.training.reader.digitising import digitised


def test_a_poor_scan_changes_a_line_but_keeps_its_size_and_its_writing():
    ink = cv2.putText(np.zeros((48, 200), np.uint8), "Inflyttade", (5, 32), 0, 1, 255, 2, cv2.LINE_AA)
    for seed in range(40):
        poor = digitised(ink, 14, Random(seed))
        assert poor.shape == ink.shape and not np.array_equal(poor, ink)
        assert np.corrcoef(poor.ravel(), ink.ravel())[0, 1] > 0.6


def test_bare_paper_stays_bare():
    assert not any(digitised(np.zeros((48, 9), np.uint8), 14, Random(seed)).any() for seed in range(20))
