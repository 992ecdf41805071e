"""A made-up clerk: a choice of letter shapes, bent in his own way, and his habits with the pen."""

import re
import unicodedata
from random import Random

import numpy as np

from extraction.training.handwriting.letter_shapes import LIFT, SMOOTH, LetterShape, letter_shapes
from extraction.training.handwriting.nib import Nib
from extraction.training.handwriting.writing import Writing, assemble
from records.domain.cells import DITTO

MARKS = {"\u0308": "¨", "\u030a": "˚", "\u0301": "´"}
FRACTION = r"\d{1,2}/(?:\d{1,2}(?!\d)|[IVX]+\b)"
ROMAN_NUMERALS = str.maketrans("IVX", "ⅠⅤⅩ")  # plain strokes, unlike the letters
RAISED_ENDING = r"(?:(?<=\w:)[a-zä]{1,3}|(?<=\ws)dr|(?<=\ws)son|(?<=\wn)tr|(?<=\b[DNHSP])[orun])\b"
PIECES = re.compile(f"(?P<fraction>{FRACTION})|.")
PIECES_WITH_ENDINGS = re.compile(f"(?P<fraction>{FRACTION})|(?P<ending>{RAISED_ENDING})|.")
DIGIT_HEIGHT = 1.6  # in the shapes, in x-heights
CAPITAL_HEIGHT = 2.4

Path = tuple[np.ndarray, np.ndarray]  # points and turns


class PenHand:
    def __init__(self, rng: Random) -> None:
        self.slant = rng.triangular(-0.15, 1.15, 0.6)
        self.breadth = rng.triangular(0.75, 1.75, 1.1)
        self.ascent = rng.triangular(0.55, 1.6, 0.95)
        self.descent = rng.triangular(0.5, 1.4, 0.9)
        self.capital_breadth = rng.uniform(0.8, 1.3)
        self.digit_size = rng.uniform(0.85, 1.3)
        self.letter_gap = rng.uniform(0.14, 0.48) * rng.choice((1, 1, 1, 1.4, 2.2))
        self.word_gap = rng.uniform(0.5, 1.5)
        self.lifting = rng.choice((0, 0.03, 0.1, 0.25, 0.5))
        self.tuck = rng.uniform(0.1, 0.7)
        self.lead_in = rng.random()
        self.quirk = rng.uniform(0.02, 0.085)  # how far his letters are from the copybook's
        self.tremor = rng.uniform(0.01, 0.05)  # and from each other
        self.haste = rng.choice((0, 0, 0.1, 0.2, 0.35, 0.45))  # shrinks small letters towards a word's end
        self.scrawl = rng.choice((0, 0.3, 0.6, 0.8, 1, 1))  # how far each letter is left unfinished
        self.bows_u = rng.random() < 0.12
        self.long_s = rng.random() < 0.3
        self.pieces = PIECES_WITH_ENDINGS if rng.random() < 0.4 else PIECES
        self.corner_cutting = rng.choice((0, 0, 0.08, 0.15, 0.22, 0.32))
        self.flourishes = rng.choice((0, 0, 0.2, 0.6))
        self.runs_on = rng.choice((0, 0, 0, 0.4))  # from one word into the next
        self.fraction_rise = rng.choice((0, 0.3, 0.6, 0.8, 1, 1, 1))
        self.fraction_bar = rng.random() < 0.35
        self.nib = Nib(
            width=rng.choice((2, 2, 2, 3, 3, 3, 4)),
            shade=rng.choice((0.5, 1, 1, 2, 2, 3, 4)),
            hairline_ink=rng.randint(90, 255),
            roundness=rng.uniform(0.7, 1.15),
        )
        self._rng = Random(rng.random())
        self._noise = np.random.default_rng(rng.getrandbits(32))
        self._letters: dict[str, list[LetterShape]] = {}

    def write(self, text: str, rng: Random) -> Writing:
        paths, _ = self._ditto(rng) if text == DITTO else self._lay_out(text, rng)
        if not paths:
            return assemble([])
        points, turns = (np.concatenate(part) for part in zip(*paths, strict=True))
        noise = np.random.default_rng(rng.getrandbits(32))
        within = (turns[:-2] != LIFT) & (turns[1:-1] != LIFT)
        points[1:-1] += np.diff(points, 2) / 2 * within * self.corner_cutting
        points = points + noise.normal(0, self.tremor, 2 * len(points)).view(complex) * 0.7
        points += 0.07j * np.sin(points.real * rng.uniform(0.2, 0.9) + rng.uniform(0, 7))
        return self.nib.draw(points, turns, self.slant + rng.gauss(0, 0.04))

    def _lay_out(self, text: str, rng: Random) -> tuple[list[Path], float]:
        """The pen's paths in the order written, and their width."""
        paths: list[Path] = []
        marks: list[Path] = []
        x, joining, place_in_word = 0.0, False, 0
        for match in self.pieces.finditer(text):
            piece = match[0]
            if piece == " ":
                x += self.word_gap * rng.uniform(0.7, 1.4 if rng.random() < 0.9 else 4)
                joining, place_in_word = joining and rng.random() < self.runs_on, 0
                continue
            if match.lastgroup:
                group, width = self._fraction(piece, rng) if "/" in piece else self._ending(piece, rng)
                paths += _moved(group, x)
                x, joining = x + width, False
                continue
            character, *accents = list(unicodedata.normalize("NFD", piece))
            if self.long_s and text.startswith("ss", match.start()):
                character = "ſ"
            if character not in letter_shapes():
                continue
            shape = self._letter(character, rng)
            small = character.islower()
            size = rng.gauss(1, 0.06) * (1 - self.haste * min(place_in_word, 8) / 8 if small else 1)
            breadth = rng.gauss(1, 0.07) * (1 - self.haste * rng.random() if small and place_in_word else 1)
            points = self._scrawled(shape, small, rng)
            points = points.real * breadth + 1j * size * points.imag
            joined = joining and small and rng.random() >= self.lifting
            led_in = small and not place_in_word and rng.random() < self.lead_in
            start = 0 if joined or led_in else shape.lead_in
            points += x - (0 if small else points.real.min() * 0.8) + 1j * rng.gauss(0, 0.04)
            if joined:
                paths[-1][1][-1] = SMOOTH
            elif led_in:
                paths.append((np.array([x - 0.4 + 0.15j]), np.array([SMOOTH])))
            body = points[start : shape.body]
            paths.append((body, shape.turns[start : shape.body].copy()))
            if rng.random() > self.haste / 2:
                astray = complex(rng.gauss(0.05, 0.08 + self.haste / 2), rng.gauss(0, 0.1))
                marks.append((points[shape.body :] + astray, shape.turns[shape.body :]))
            marks += self._accents(character, accents, body, rng)

            gap = self.letter_gap * rng.uniform(0.75, 1.3) * rng.lognormvariate(0, 0.4 * self.scrawl)
            if shape.joins:
                x = body[-1].real + gap
            else:  # the next letter tucks under the roof of a T or a V
                x = (body.real - self.tuck * np.maximum(body.imag - 1.2, 0)).max() + gap + 0.1
            joining, place_in_word = shape.joins, place_in_word + 1
            if joining and match.end() == len(text) and rng.random() < self.flourishes:
                paths[-1][1][-1] = SMOOTH
                tail = np.array([0.45, 1]) * complex(rng.uniform(0.4, 1.8), rng.uniform(-0.8, 1)) + [0.1j, 0]
                paths.append((body[-1] + tail, np.array([SMOOTH, LIFT])))
        return (paths + marks if paths else []), x

    def _scrawled(self, shape: LetterShape, small: bool, rng: Random) -> np.ndarray:
        """A quick pen starts each stroke before the last is done: loops close, bowls open, stems shrink."""
        points, amount = shape.points.copy(), self.scrawl * rng.random()
        within = (shape.turns[:-2] != LIFT) & (shape.turns[1:-1] != LIFT)
        overlap = np.diff(points, 2) / 2 * within * amount
        points[1:-1] += overlap.real * (0.55 if small else 0.3) + 0.2j * overlap.imag
        x, y = points.real, points.imag
        if small:
            stem = 1 - 0.55 * self.scrawl * rng.random() ** 2
            y = y + (stem - 1) * np.maximum(y - 1, 0) - 0.3 * amount * y.clip(0, 1)
        drift = self.scrawl * complex(rng.gauss(0, 0.1), rng.gauss(0, 0.09)) * np.linspace(-1, 1, len(x))
        scrawled: np.ndarray = x + rng.gauss(0, 0.08 * self.scrawl) * y + 1j * y + drift
        return scrawled

    def _accents(self, character: str, accents: list[str], body: np.ndarray, rng: Random) -> list[Path]:
        names = [MARKS[accent] for accent in accents if accent in MARKS]
        if character == "u" and self.bows_u and not names:
            names = ["˘"]
        if not names:
            return []
        top = body[body.imag.argmax()]
        over = top - 1.1j if character.isupper() else body.real.mean() + rng.gauss(0.05, 0.15)
        shape = self._letter(names[0], rng)
        return [(shape.points + over + 1j * rng.gauss(0, 0.1), shape.turns)]

    def _ending(self, letters: str, rng: Random) -> tuple[list[Path], float]:
        """The end of an abbreviation, small and high, as in N:o."""
        paths, width = self._lay_out(letters, rng)
        return _moved(paths, -0.3 + 1j, 0.7), width * 0.7

    def _fraction(self, text: str, rng: Random) -> tuple[list[Path], float]:
        """A date: the day over the month."""
        parts = text.translate(ROMAN_NUMERALS).split("/")
        (day, day_width), (month, month_width) = (self._lay_out(part, rng) for part in parts)
        rise = self.fraction_rise * rng.uniform(0.85, 1.15)
        size = rng.uniform(0.65, 1) if self.fraction_bar else 1 - rise * rng.uniform(0.1, 0.35)
        day_width, month_width = day_width * size - 0.3, month_width * size - 0.3
        height = DIGIT_HEIGHT * self.digit_size * size
        if self.fraction_bar:
            width = max(day_width, month_width, 0.6)
            day_at = (width - day_width) / 2 + 1.05j
            month_at = (width - month_width) / 2 + (0.4 - height) * 1j
            bar = [-0.3 + 0.6j, width / 2 + 0.7j, width + 0.4 + rng.uniform(0.7, 1.1) * 1j]
        else:
            # The steeper the stack, the flatter the stroke between its two numbers.
            lean = rng.uniform(0.1, 0.45) + rise * rng.uniform(0, 0.75)
            middle = day_width + 0.4 - rise * lean * 0.35 + 0.75j
            reach = complex(lean, 1) * rng.uniform(1.1, 1.7) / (1 + lean * 0.3)
            day_at = 0.85j * rise
            month_at = middle.real + 0.45 - rise * lean * 0.35 + (rise * (0.75 - height)) * 1j
            bar = [middle + reach, middle + rng.gauss(0, 0.06), middle - reach]
            width = month_at.real + month_width
        stroke = (np.array(bar), np.array([SMOOTH, SMOOTH, LIFT]))
        return [*_moved(day, day_at, size), stroke, *_moved(month, month_at, size)], width + 0.4

    def _ditto(self, rng: Random) -> tuple[list[Path], float]:
        paths, width = self._lay_out(DITTO, rng)
        paths = _moved(paths, rng.uniform(0, 0.5) * 1j, rng.uniform(0.7, 1.25))
        if rng.random() < 0.25:
            dash = np.array([0, rng.uniform(0.6, 3)]) + 0.5j
            turns = np.array([SMOOTH, LIFT])
            paths += [(dash - dash[1].real - 0.5, turns), (dash + width + 0.2, turns)]
        return paths, width

    def _letter(self, character: str, rng: Random) -> LetterShape:
        if character not in self._letters:
            shapes = self._rng.choices(letter_shapes()[character], k=2)
            self._letters[character] = [self._bend(character, shape) for shape in shapes]
        return self._letters[character][rng.random() < 0.2]

    def _bend(self, character: str, shape: LetterShape) -> LetterShape:
        x, y = shape.points.real, shape.points.imag
        # Slow waves change a letter's proportions and leave its loops whole.
        a, b, c, d, e, f = self._noise.normal(0, 1, 6)
        quirk = self.quirk * (1.6 if character.isupper() else 1)
        x, y = x + quirk * (a * np.sin(2.2 * y + 3 * b) + c * y * 0.6), y + quirk * d * np.sin(3 * x + 3 * e)
        x = x * (1 + 1.5 * quirk * f)
        if character.isdigit():
            x, y = x * self.digit_size * (1 + self.breadth) / 2.1, y * self.digit_size
        elif character.isupper():
            tall = (1 + (CAPITAL_HEIGHT - 1) * self.ascent) / CAPITAL_HEIGHT
            x, y = x * self.capital_breadth * tall, np.where(y > 0, y * tall, y * self.descent)
        elif character.islower():
            x = x * self.breadth
            y = np.where(y > 1, 1 + (y - 1) * self.ascent, np.where(y < 0, y * self.descent, y))
        points = x + 1j * y + self._noise.normal(0, quirk * 0.4, 2 * len(x)).view(complex)
        return LetterShape(points, shape.turns, shape.lead_in, shape.body, shape.joins)


def _moved(paths: list[Path], offset: complex, size: float = 1.0) -> list[Path]:
    return [(points * size + offset, turns) for points, turns in paths]
