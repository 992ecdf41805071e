"""Finnish and Swedish words in real hands, stitched from letters that their writers wrote in other words.

Without them a net can learn that real ink means French or German.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np

from extraction.pipeline.recognition.readers.builtin import LINE_HEIGHT
from extraction.training.handwriting.letter_shapes import letter_shapes
from extraction.training.handwriting.nib import Nib
from extraction.training.handwriting.pen import MARKS, PenHand
from extraction.training.handwriting.writing import X_HEIGHT, Writing, assemble
from extraction.training.reader.inference import line_logits, softmax
from extraction.training.reader.letter_cutting import LONGEST_RUN, Letters, cut_letters
from extraction.training.reader.lines import LabelledLine
from extraction.training.reader.network import Network

FEWEST_SMALL_LETTERS = 17  # different ones, for a page to make a writer
SMALLEST_X_HEIGHT = 6
MOST_PAGES_A_SOURCE = 45  # so that a large source does not drown the others
LENDERS_ASKED = 25
BORROWED_SHARE = 0.75  # of the letters that a writer lacks; the pen writes the rest


def real_writers(network: Network, lines: Sequence[LabelledLine]) -> list[Letters]:
    """One for each page that has enough letters which `network` can find."""
    lines = _of_fullest_pages(lines)
    pages: dict[tuple[str, str], tuple[list[LabelledLine], list[np.ndarray]]] = defaultdict(lambda: ([], []))
    # Crops do not say which page they are from, so a folder of them is taken as one.
    page_sizes = Counter((line.group, line.page) for line in lines)
    for line, logits in zip(lines, line_logits(network, lines, by_shape=True), strict=True):
        of_page, outputs = pages[line.group, line.page if page_sizes[line.group, line.page] > 1 else ""]
        of_page.append(line)
        outputs.append(logits)
    return [letters for of_page, outputs in pages.values() if (letters := _writer(of_page, outputs))]


def _of_fullest_pages(lines: Sequence[LabelledLine]) -> list[LabelledLine]:
    sizes: dict[str, Counter[str]] = defaultdict(Counter)
    for line in lines:
        sizes[line.source][line.page] += len(line.text)
    fullest = {source: dict(pages.most_common(MOST_PAGES_A_SOURCE)) for source, pages in sizes.items()}
    # A crop is a page of its own.
    alone = Counter((line.source, line.page) for line in lines)
    return [line for line in lines if line.page in fullest[line.source] or alone[line.source, line.page] == 1]


def _writer(lines: list[LabelledLine], logits: list[np.ndarray]) -> Letters | None:
    letters = cut_letters(lines, [softmax(frames) for frames in logits])
    if not letters or letters.x_height < SMALLEST_X_HEIGHT:
        return None
    small = sum(len(run) == 1 and run.islower() for run in letters.runs)
    return letters if small >= FEWEST_SMALL_LETTERS else None


class StitchedHand:
    """It writes upright, and then leans the whole. Letters that it lacks come from `lenders` or the pen."""

    def __init__(self, letters: Letters, rng: Random, lenders: Sequence[Letters] = ()) -> None:
        self.letters, self.lenders = letters, lenders
        self.scale = letters.x_height / X_HEIGHT
        self.pen = PenHand(rng)
        self.pen.slant, self.pen.flourishes, self.pen.lead_in = 0, 0, 0.7
        self.pen.ascent = min(self.pen.ascent, (LINE_HEIGHT / 2 / letters.x_height - 0.5) / 1.4)
        stroke = 2 * letters.stroke / self.scale
        self.pen.nib = Nib(max(2, round(stroke * 0.5)), stroke * 0.35, 200, self.pen.nib.roundness)

    def write(self, text: str, rng: Random) -> Writing:
        pieces, x, start = [], 0.0, 0
        while start < len(text):
            if text[start] == " ":
                x, start = x + self.letters.x_height * rng.uniform(0.5, 1.5), start + 1
                continue
            run = self._longest_run(text, start, rng)
            if bare := _without_marks(run):
                piece = _cutting(self.letters, bare, rng)
                pieces += [(x + at, mark) for at, mark in self._marks(run, piece.width, rng)]
            else:
                run = text[start]
                piece = self._borrowed(run, rng) or self._inked(self.pen.write(run, rng))
                x += 0 if run.isalpha() else 2
            pieces.append((x, piece))
            x, start = x + piece.width - (0 if bare else 1), start + len(run)
        slant = self.letters.slant * rng.uniform(0.8, 1.1) + rng.uniform(0, 0.25)
        return assemble(pieces, self.letters.x_height).slanted(slant, 1 / self.scale)

    def _longest_run(self, text: str, start: int, rng: Random) -> str:
        """Or a shorter one now and then, when the writer has few of the longest."""
        for run in (text[start : start + length] for length in range(LONGEST_RUN, 0, -1)):
            count = len(self.letters.runs.get(_without_marks(run), ()))
            if count and (len(run) == 1 or rng.random() < count / (count + 0.4)):
                return run
        return ""

    def _borrowed(self, letter: str, rng: Random) -> Writing | None:
        """A page has few capitals, and a French one has no K or W, so most must come from other writers."""
        if self.lenders and rng.random() < BORROWED_SHARE:
            for lender in rng.choices(self.lenders, k=LENDERS_ASKED):
                if letter in lender.runs:
                    return _cutting(lender, letter, rng).scaled(self.letters.x_height / lender.x_height)
        return None

    def _marks(self, run: str, width: int, rng: Random) -> list[tuple[float, Writing]]:
        marks = []
        for index, character in enumerate(run):
            if character != _without_marks(character):
                shape = rng.choice(letter_shapes()[MARKS[unicodedata.normalize("NFD", character)[1]]])
                mark = self._inked(self.pen.nib.draw(shape.points + 1j * character.isupper(), shape.turns, 0))
                marks.append((width * (index + 0.5) / len(run) - mark.width / 2, mark))
        return marks

    def _inked(self, writing: Writing) -> Writing:
        scaled = writing.scaled(self.scale)
        return Writing((scaled.ink * (self.letters.darkness / 255)).astype(np.uint8), scaled.baseline)


def _cutting(letters: Letters, run: str, rng: Random) -> Writing:
    line, left, right = rng.choice(letters.runs[run])
    return Writing(letters.lines[line][:, left:right], letters.baseline)


def _without_marks(text: str) -> str:
    return text.translate(_BARE_VOWELS)


_BARE_VOWELS = str.maketrans("åäöÅÄÖ", "aaoAAO")
