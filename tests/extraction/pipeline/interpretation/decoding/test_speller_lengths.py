import random

import numpy as np
import pytest

from extraction.pipeline.interpretation.decoding.speller import Speller, Writing


def test_a_pair_gets_the_same_odds_in_any_company():
    rng = random.Random(0)
    words = ["".join(rng.choices("aeiklnst", k=rng.randint(2, 18))) for _ in range(60)]
    writings = [Writing(word[: rng.randint(2, 18)], stopped=rng.random() < 0.3) for word in words[:8]]
    speller, (which, word) = Speller(words), np.indices((len(writings), len(words))).reshape(2, -1)
    together = speller.odds(writings, which, word, 0.1)
    for pair in rng.sample(range(len(word)), 40):
        alone = speller.odds([writings[which[pair]]], np.zeros(1, int), word[[pair]], 0.1)
        assert alone[0] == pytest.approx(together[pair], abs=1e-3)
