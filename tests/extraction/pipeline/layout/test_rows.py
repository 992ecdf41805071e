import numpy as np
import pytest

from extraction.pipeline.layout.regions import TextLine
from extraction.pipeline.layout.rows import line_up

PITCH = 20


@pytest.mark.parametrize("offset", [-0.58, -0.3, 0, 0.3, 0.58])
def test_a_column_that_sits_between_the_lines_keeps_to_its_own_entries(offset):
    ys = 40 + np.cumsum(np.random.default_rng(0).uniform(0.85, 1.25, 24)) * PITCH
    names = [TextLine(10, 200, y) for y in ys]
    places = [TextLine(210, 280, y + offset * PITCH) for y in ys]
    rows = line_up([names, places], np.zeros((700, 300), np.float32), PITCH)
    assert [row.lines for row in rows] == [list(entry) for entry in zip(names, places, strict=True)]
