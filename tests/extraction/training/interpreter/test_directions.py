from itertools import product
from random import Random

import numpy as np
import pytest

from extraction.pipeline.interpretation.entries.direction_features import OWN_FEATURES, TIE_FEATURES
from extraction.pipeline.interpretation.entries.direction_model import DirectionModel, expected_signs
from extraction.training.interpreter.directions.fitting import fit_directions
from extraction.training.interpreter.directions.titles import read_titles


@pytest.mark.parametrize(
    ("other", "own"), [([0, 1, 1, 1, 1], [0, 0, 2, 2, 2]), ([0, 1, 0, 0, 1], [0, 0, 1, 1, 4])]
)
def test_the_means_are_those_of_adding_up_every_way_the_pages_can_go(other, own):
    odds = np.random.default_rng(0).normal(0, 2, (5, 3)) * np.array([[1] * 5, other, own], bool).T
    ways = np.array(list(product((1, -1), repeat=5)))
    signs = np.stack([ways, *(ways * ways[:, np.arange(5) - back] for back in (other, own))], axis=2)
    chances = np.exp((signs * odds).sum(axis=(1, 2)) / 2)
    expected = np.tensordot(chances / chances.sum(), signs, 1)
    assert expected_signs(odds, [5], np.array(own) == 1)[odds != 0] == pytest.approx(expected[odds != 0])


def test_fitting_finds_what_titles_sides_and_running_numbers_tell(tmp_path):
    rng = Random(1)
    fit_directions(read_titles(30, None, rng), 400, rng).save(tmp_path / "weights.json")
    model = DirectionModel.load(tmp_path / "weights.json")
    weights = dict(zip((*OWN_FEATURES, *TIE_FEATURES), [*model.own, *model.ties], strict=True))
    assert weights["title_in_full"] > 3
    assert weights["side"] + weights["side_divided"] > 1
    assert weights["facing counted_on_exactly"] > 0
    assert weights["same_side at_all"] > 1
