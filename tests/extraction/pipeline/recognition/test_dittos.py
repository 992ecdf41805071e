import numpy as np
import pytest

from extraction.pipeline.layout.regions import CellLayout, TableLayout, TextLine
from extraction.pipeline.recognition.crops.cutting import Crop
from extraction.pipeline.recognition.dittos import dittos_by_height
from records.domain.cells import DITTO, Line

LOW, TALL = 8, 20


def mended(mark, column=0, ditto_height=LOW):
    """What becomes of a mark under a column of sure days and dittos, or beside it under sure counts."""
    marks = [(0, DITTO, 0.95, ditto_height), (0, "7", 0.95, TALL), (1, "1", 0.95, TALL)] * 6 + [
        (column, *mark)
    ]
    cells, crops, read = [], {}, {}
    for row, (at, text, confidence, height) in enumerate(marks):
        line, image = TextLine(0, 10, row), np.full((48, 40), 255, np.uint8)
        image[24 - height // 2 : 24 + height // 2, [16, 17, 22, 23]] = 0
        image[:, 30] = image[40] = 0  # rules
        cells.append(CellLayout(row, at, (0, 0, 0, 0), (line,)))
        crops[line] = Crop(image, np.zeros((4, 2)))
        read[line] = Line(text, confidence, frames=tuple(((char, confidence),) for char in text))
    found = dittos_by_height(TableLayout(tuple(cells), 48), crops, read)
    assert found.keys() <= {line}
    return (read | found)[line].text


@pytest.mark.parametrize(
    ("read", "height", "meant"),
    [("11", LOW, DITTO), ("4", LOW, DITTO), ("11", TALL, "11"), (DITTO, TALL, "11"), (DITTO, LOW, DITTO)],
)
def test_two_strokes_are_what_their_height_says(read, height, meant):
    assert mended((read, 0.6, height)) == meant


def test_a_small_count_is_no_ditto():
    assert mended(("1", 0.6, LOW), column=1) == "1"


def test_height_says_nothing_where_dittos_are_as_tall_as_figures():
    assert mended(("11", 0.6, TALL), ditto_height=TALL) == "11"
