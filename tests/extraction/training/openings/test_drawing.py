from datetime import date
from itertools import islice, pairwise
from random import Random

import numpy as np
import pytest

from extraction.pipeline.layout.segmentation import NAMES
from extraction.training.handwriting import Language, Penmanship
from extraction.training.openings.assorted import random_sheet
from extraction.training.openings.camera import photograph
from extraction.training.openings.forms import Ruling
from extraction.training.openings.moves import moves
from extraction.training.openings.truth import true_cells
from extraction.training.segmentation.targets import draw_maps

ACROSS = Ruling(((0.05, 0.4, 0.1), (0.2, 0.04, 0.04, 0.3)), rows=22, across=True)


@pytest.mark.parametrize("seed", range(3))
def test_the_truth_lies_on_the_ink(seed):
    rng = Random(seed)
    sheet = random_sheet(rng, Penmanship(), 1e6, [ACROSS])
    scan = photograph(sheet, (1216, 896), rng)
    maps = dict(zip(NAMES, draw_maps(scan.shapes, (1216, 896)) > 127, strict=True))
    small = scan.image[::2, ::2]
    assert small[maps["writing"]].mean() < 0.97 * np.median(small[maps["body"]])
    assert true_cells(sheet, scan, "a.jpg").tables
    points = np.array([[(0, 0), (sheet.width / 3, sheet.height)]], np.float32)
    assert scan.warp.to_sheet(scan.warp.to_scan(points)[None]) == pytest.approx(points, abs=0.5)


def test_numbers_rise_and_restart_at_new_year():
    made = list(islice(moves(Random(0), Language.FINNISH, "hollola", date(1890, 10, 1), 10), 40))
    assert made[0].day.year < made[-1].day.year
    for before, move in pairwise(made):
        assert move.number == (before.number + 1 if move.day.year == before.day.year else 1)
