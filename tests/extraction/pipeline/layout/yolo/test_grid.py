from itertools import pairwise

import numpy as np
import pytest

from extraction.pipeline.layout.yolo.grid import dbscan, find_edges
from extraction.pipeline.layout.yolo.key_points import Patch

XS, YS = [20, 50, 75, 300, 330, 520], list(range(100, 700, 30))


def test_dbscan_chains_dense_values_and_drops_noise():
    clusters = dbscan(np.array([9.0, 1, 2, 3, 4, 20, 20.5, 21, 40]), reach=1, least=3)
    assert [cluster.tolist() for cluster in clusters] == [[1, 2, 3, 4], [20, 20.5, 21]]


@pytest.mark.parametrize("seed", range(10))
def test_the_grid_is_whole_though_a_third_of_the_cells_are_missed(seed):
    rng = np.random.default_rng(seed)
    cells = np.array([(a, c, b, d) for a, b in pairwise(XS) for c, d in pairwise(YS)], float)
    outer = (cells[:, 1] == YS[0]) | (cells[:, 3] == YS[-1])
    cells = cells[outer | (rng.random(len(cells)) > 1 / 3)]
    cells = np.vstack([cells + rng.normal(0, 0.7, cells.shape), (150, 400, 230, 430)])  # and one is false
    assert find_edges(cells, 0) == pytest.approx(XS, abs=2.5)
    assert find_edges(cells, 1) == pytest.approx(YS, abs=2.5)


@pytest.mark.parametrize("index", [0, 2, 3, 5])
def test_every_corner_looks_like_the_top_left_one(index):
    scan = np.zeros((1000, 2000), np.uint8)
    scan[200:800, 200:1800] = 255
    corner = np.array([(200, 1000, 1799)[index % 3], (200, 799)[index // 3]])
    patch = Patch.around(index, corner + np.array([20, -10]), scan.shape)
    ys, xs = np.nonzero(patch.cut(scan))
    assert (xs.max(), ys.max()) == (299, 149)
    assert patch.to_scan(np.array([xs.min(), ys.min()])) == pytest.approx(corner, abs=1)
