from itertools import pairwise, product

import numpy as np

from extraction.pipeline.interpretation.people.chain import forward_backward

STATES = 3


def test_marginals_are_those_of_adding_up_every_path():
    rng = np.random.default_rng(0)
    lengths = [2, 4, 1, 3, 4]
    scores, weights = rng.normal(0, 2, (sum(lengths), STATES)), np.exp(rng.normal(size=(STATES + 1,) * 2))
    states, transitions, start = np.zeros_like(scores), np.zeros_like(weights), 0
    for length in lengths:
        rows = np.arange(start, start + length)
        paths = {
            path: np.exp(scores[rows, path].sum()) * np.prod([weights[s] for s in pairwise((-1, *path, -1))])
            for path in product(range(STATES), repeat=length)
        }
        for path, weight in paths.items():
            states[rows, path] += weight / sum(paths.values())
            for step in pairwise((-1, *path, -1)):
                transitions[step] += weight / sum(paths.values())
        start += length

    found = forward_backward(scores, lengths, weights, count_transitions=True)
    assert np.allclose(found.states, states)
    assert np.allclose(found.transitions, transitions)
