import numpy as np

from extraction.pipeline.recognition.readers.second_reading import TRIAL_LINES, SecondReading
from records.domain.cells import Line

NAME = "Anna Korhonen"


def reading(text, doubtful=(), confidence=0.2):
    """`doubtful` are the positions at which the reader gives the right letter only a second place."""
    frames = []
    for at, char in enumerate(text):
        frames += [((char, 0.6), (NAME[at], 0.3)) if at in doubtful else ((char, 0.99),), (("", 1.0),)]
    return Line(text, confidence, frames=tuple(frames))


class Scripted:
    version = "1"

    def __init__(self, line):
        self.line, self.asked = line, 0

    def read(self, crops):
        self.asked += len(crops)
        return [self.line] * len(crops)


def read(first, second, count=40):
    """The last line as the two read it, and how many lines the second was asked about."""
    slow = Scripted(second)
    lines = SecondReading("both", Scripted(first), slow).read([np.zeros((4, 4), np.uint8)] * count)
    return lines[-1], slow.asked


def test_sure_lines_figures_dittos_and_blanks_are_left_to_the_first():
    for line in (reading(NAME, confidence=0.9), reading("8/11"), reading('"'), Line("", 0.2)):
        assert read(line, reading("the")) == (line, 0)


def test_each_reader_mends_the_letter_that_the_other_doubts():
    line, asked = read(reading("Anua Korhonen", {2}), reading("Anna Korhoneu", {12}))
    assert (line.text, asked) == (NAME, 40)
    assert "".join(frame[0][0] for frame in line.frames) == NAME


def test_a_better_reader_adds_a_lost_letter_even_without_frames():
    assert read(reading("Anua Kohonen", {2}), Line(NAME, 0.9))[0].text == NAME


def test_a_worse_reader_is_dropped_after_a_trial():
    first = reading(NAME)
    line, asked = read(first, reading("Amma Karhomem", {1, 2, 6, 10, 12}))
    assert line == first and 0 < asked <= TRIAL_LINES


def test_a_second_reader_that_sees_nothing_changes_nothing():
    assert read(reading(NAME), Line("", 1.0))[0] == reading(NAME)
