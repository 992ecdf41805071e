import numpy as np

from extraction.pipeline.recognition.readers.remembering import remembering
from extraction.pipeline.recognition.readers.second_reading import SecondReading, first_of
from records.domain.cells import Line


class Measuring:
    name, version = "measuring", "1"

    def __init__(self):
        self.asked = 0

    def read(self, crops):
        self.asked += len(crops)
        return [Line(f"{crop.shape} {crop.sum()}") for crop in crops]


def test_a_crop_that_won_a_trial_is_not_read_again():
    wide, tall, dark = np.ones((2, 6), np.uint8), np.ones((6, 2), np.uint8), np.zeros((2, 6), np.uint8)
    reader = remembering(SecondReading("both", first := Measuring(), Measuring()))
    first_of(reader).read([wide])
    crops = [tall, wide.copy(), dark, tall]
    assert reader.read(crops) == Measuring().read(crops)
    assert first.asked == 3
