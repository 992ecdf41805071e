import numpy as np
import pytest

from extraction.pipeline.recognition.readers.second_reading import SecondReading
from records.domain.cells import Line

FRAMES = ((("A", 0.6),),)


class Scripted:
    version = "1"

    def __init__(self, line):
        self.line, self.asked = line, 0

    def read(self, crops):
        self.asked += len(crops)
        return [self.line] * len(crops)


@pytest.mark.parametrize(
    ("first", "second", "expected", "asked"),
    [
        (Line("Anna", 0.9), Line("Aina", 1.0), Line("Anna", 0.9), 0),
        (Line("", 0.2), Line("the", 1.0), Line("", 0.2), 0),
        (Line("Anua", 0.2, frames=FRAMES), Line("Anna", 0.8), Line("Anna", 0.8), 1),
        (Line("Anna", 0.2, frames=FRAMES), Line("Anna", 0.8), Line("Anna", 0.8, frames=FRAMES), 1),
        (Line("Anna", 0.2), Line("Army", 0.4), Line("Anna", 0.2), 1),
        (Line("Anna", 0.2), Line("", 1.0), Line("Anna", 0.2), 1),
    ],
)
def test_only_a_sure_second_reading_replaces_a_doubtful_first(first, second, expected, asked):
    slow = Scripted(second)
    assert SecondReading("both", Scripted(first), slow).read([np.zeros((4, 4), np.uint8)]) == [expected]
    assert slow.asked == asked
