"""Writing set letter by letter from a font: script faces as hands, book faces as print."""

from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from extraction.training.handwriting.writing import X_HEIGHT, Writing, assemble

FONT_SUFFIXES = (".ttf", ".otf", ".woff")
TRIAL_SIZE = 100
USUAL_ASCENDER = 2.1  # in x-heights
LETTER_SIZES = (1.0, 0.92, 1.09)
NEEDED = "abdeghijklmnoprstuvyAHJKM0123456789"
NO_SUCH_CHARACTER = "\uffff"


class Face:
    """One font, sized to the common x-height. Without a path it is Pillow's own sans-serif."""

    def __init__(self, path: Path | None) -> None:
        trial = _font(path, TRIAL_SIZE)
        small = np.median([-trial.getbbox(letter, anchor="ls")[1] for letter in "acemnou"])
        tall = np.median([-trial.getbbox(letter, anchor="ls")[1] for letter in "hklAHM"])
        # Faces with tiny small letters would otherwise tower over the line.
        size = TRIAL_SIZE * X_HEIGHT / max(small, (small * tall / USUAL_ASCENDER) ** 0.5)
        self._fonts = [_font(path, size * factor) for factor in LETTER_SIZES]
        self._glyphs: dict[tuple[str, int], tuple[int, float, Writing]] = {}
        self._known = {" ": True}

    def has(self, character: str) -> bool:
        if character not in self._known:
            ink, box = self.glyph(character)[2].ink, self.glyph(NO_SUCH_CHARACTER)[2].ink
            self._known[character] = bool(ink.any()) and not np.array_equal(ink, box)
        return self._known[character]

    def glyph(self, character: str, size: int = 0) -> tuple[int, float, Writing]:
        """Its left bearing, advance and ink."""
        if (character, size) not in self._glyphs:
            font = self._fonts[size]
            left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
            image = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
            ImageDraw.Draw(image).text((-left, -top), character, 255, font, anchor="ls")
            self._glyphs[character, size] = left, font.getlength(character), Writing(np.asarray(image), -top)
        return self._glyphs[character, size]


def _font(path: Path | None, size: float) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(path, size) if path else ImageFont.load_default(size)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font


def faces_in(folder: Path) -> list[Face]:
    faces = (Face(path) for path in sorted(folder.rglob("*")) if path.suffix.lower() in FONT_SUFFIXES)
    return [face for face in faces if all(map(face.has, NEEDED))]


class ScriptHand:
    """A script face with an unsteady hand. Its capitals and a few small letters come from others."""

    def __init__(self, faces: list[Face], rng: Random) -> None:
        self.face = rng.choice(faces)
        self.capitals = rng.choice((self.face, rng.choice(faces)))
        self.borrowed = {
            letter: rng.choice(faces) for letter in rng.sample("abdefghklprstvy", rng.randint(0, 5))
        }
        self.tracking = rng.uniform(0.92, 1.1)
        self.word_gap = rng.uniform(0.5, 1.4) * X_HEIGHT
        self.slant = rng.uniform(-0.15, 0.35)
        self.breadth = rng.uniform(0.9, 1.45)

    def write(self, text: str, rng: Random) -> Writing:
        pieces, x, rise = [], 0.0, 0.0
        for character in text:
            if character == " ":
                x += self.word_gap * rng.uniform(0.7, 1.3)
                continue
            face = self.capitals if character.isupper() else self.borrowed.get(character, self.face)
            bearing, advance, glyph = face.glyph(character, rng.randrange(len(LETTER_SIZES)))
            rise = 0.7 * rise + rng.gauss(0, 0.5)
            pieces.append((x + bearing, glyph.raised(rise)))
            x += advance * self.tracking + rng.gauss(0, 0.5)
        return assemble(pieces).slanted(self.slant, stretch=self.breadth)

    def can_write(self, text: str) -> bool:
        return all((self.capitals if letter.isupper() else self.face).has(letter) for letter in text)


class Print:
    def __init__(self, face: Face, rng: Random) -> None:
        self.face = face
        self.letter_spacing = rng.choice((-1, -0.5, 0, 0, 0, 0.5, 1, 3, 6))
        self.breadth = rng.triangular(0.75, 1.4, 1)

    def write(self, text: str, rng: Random) -> Writing:
        pieces, x = [], 0.0
        word_gap = rng.uniform(0.1, 0.7) * X_HEIGHT + self.letter_spacing
        for character in text:
            if not self.face.has(character):
                character = character.translate(str.maketrans("äöåÄÖÅé", "aoaAOAe"))
            bearing, advance, glyph = self.face.glyph(character)
            pieces.append((x + bearing, glyph))
            x += advance + self.letter_spacing + (word_gap if character == " " else 0)
        return assemble(pieces).trimmed().scaled(1, self.breadth)
