"""An entry whose words are tagged, and what a reader might make of it."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from extraction.pipeline.interpretation.people.features import WORD
from extraction.pipeline.interpretation.people.tags import SEXED, Style, Tag
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE

PAPERS_ERROR_RATE = 0.19
LETTERS = "abcdefghijklmnopqrstuvwxyzåäö "
SLIPS = (60, 25, 15)  # how often a wrong character is replaced, dropped, and followed by another
LOOK_ALIKES = (
    "aoäöeu",
    "nmuvri",
    "lthkbd",
    "gjyp",
    "sfrz",
    "AOHMN",
    "KRBPH",
    "JITFY",
    "LSGCE",
    "WVUMN",
    ".,: ",
)


class Piece(NamedTuple):
    """What stands between two spaces."""

    text: str
    tag: Tag
    sex: str = ""

    @classmethod
    def lettered(cls, text: str, letter: str) -> "Piece":
        tag = Tag(letter.upper())
        return cls(text, tag, "" if tag not in SEXED else MALE if letter.isupper() else FEMALE)


class Example(NamedTuple):
    pieces: tuple[Piece, ...]
    style: Style = Style.UNKNOWN

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)

    def words(self, spoil: Callable[[str], str] = str) -> list[Piece]:
        """The words that the tagger would see, each tagged as the piece that its middle is from."""
        text, owners = "", []
        for piece in self.pieces:
            written = spoil(f"{piece.text} ")
            text += written
            owners += [piece] * len(written)
        return [
            owners[(word.start() + word.end() - 1) // 2]._replace(text=word[0])
            for word in WORD.finditer(text)
        ]


def corrupt(text: str, share: float, rng: Random) -> str:
    """Any character, spaces too, may be replaced, dropped or followed by another. No letter is likelier."""

    def slip(character: str) -> str:
        other = rng.choice(LETTERS.replace(character.lower(), ""))
        return rng.choices((other, "", character + other), SLIPS)[0]

    return "".join(slip(character) if rng.random() < share else character for character in text)


def misread(text: str, share: float, rng: Random) -> str:
    """The same with a reader's or a transcriber's errors: letters of a like shape, and the illegible."""

    def slip(character: str) -> str:
        other = rng.choice(next((like for like in LOOK_ALIKES if character in like), "") + "?")
        return rng.choices((other, "", character + other), SLIPS)[0]

    return "".join(slip(character) if rng.random() < share else character for character in text)
