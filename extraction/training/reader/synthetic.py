"""An endless supply of made-up cells: what they say, and who writes them."""

import string
from random import Random

from extraction.training.handwriting import CellTexts, Hand, Language, TextKind, Writing
from extraction.training.handwriting.hands import PEN_ONLY, HelpedHand
from extraction.training.handwriting.pen import PenHand
from extraction.training.handwriting.words import invented_word
from extraction.training.handwriting.writing import in_a_row
from extraction.training.reader.alphabet import in_alphabet
from extraction.training.reader.figures import FigureHand
from extraction.training.reader.material import Material
from extraction.training.reader.stitching import StitchedHand
from records.domain.cells import DITTO

WRITTEN_KINDS = {
    TextKind.NAME: 40,
    TextKind.PLACE: 18,
    TextKind.VILLAGE: 7,
    TextKind.DATE: 45,
    TextKind.MONTH: 5,
    TextKind.YEAR: 2,
    TextKind.NUMBER: 12,
    TextKind.REFERENCE: 3,
    TextKind.COUNT: 9,
    TextKind.DITTO: 5,
    TextKind.REMARK: 5,
    TextKind.HEADING: 2,
    TextKind.TITLE: 1,
}
PRINTED_KINDS = {
    TextKind.HEADING: 8,
    TextKind.TITLE: 4,
    TextKind.NUMBER: 1,
    TextKind.PLACE: 1,
    TextKind.NAME: 1,
}
TRANSCRIBED_SHARE = 0.13
STITCHED_SHARE = 0.55
REAL_DIGITS_SHARE = 0.3  # of the bare numbers and dates
LIKE_A_DITTO, LIKE_A_DITTO_SHARE = ("11", "11", "1", "17", "4", "111", "11/11", DITTO, DITTO), 0.04
LEVEL_BARS = 0.6  # more than among clerks: figures straight above each other are the slowest to learn
NONSENSE_SHARE = 0.06
LONGEST_TEXT = 44
LINES_A_HAND = 6


class SyntheticCells:
    def __init__(self, material: Material, rng: Random) -> None:
        self.writers, self.digits = material.writers, material.digits
        self.penmanship, self.transcriptions, self.rng = material.penmanship, material.transcriptions, rng
        self.texts = [CellTexts(rng, language, material.names) for language in Language]
        self.hand: Hand = self.penmanship.hand(rng)

    def written(self) -> tuple[Writing, str]:
        if self.rng.random() < 1 / LINES_A_HAND:
            self.hand = self._new_hand()
        text = self.text()
        if self.digits and self.rng.random() < REAL_DIGITS_SHARE:
            figures = FigureHand(self.digits, self.rng)
            if figures.can_write(number := text.rstrip(".,")):
                return figures.write(number, self.rng), number
        return self.hand.write(text, self.rng), text

    def printed(self) -> tuple[Writing, str]:
        rng = self.rng
        fount = self.penmanship.print(rng)
        if rng.random() < 0.12:  # a form prints the century and leaves the rest to the clerk
            year = self.texts[0].year()
            printed = (
                rng.choice(("", "", "Vuonna ", "år ", "År ", "vuonna ", "v. "))
                + year[: rng.choice((2, 2, 3))]
            )
            written = year[len(printed.split()[-1]) :]
            parts = [fount.write(printed, rng), self.hand.write(written, rng).raised(rng.gauss(0, 2))]
            return in_a_row(parts, rng.uniform(0, 14)), printed + written
        text = self._of_kinds(PRINTED_KINDS) if rng.random() < 0.75 else self.text().replace(DITTO, "-")
        text = self._part_of(text) + rng.choice(("", "", "."))
        text = text.upper() if rng.random() < 0.07 and "ü" not in text and "é" not in text else text
        return fount.write(text, rng), text

    def text(self) -> str:
        rng = self.rng
        chance = rng.random()
        if self.transcriptions and chance < TRANSCRIBED_SHARE:
            return self._part_of(rng.choice(self.transcriptions))
        if rng.random() < LIKE_A_DITTO_SHARE:
            return rng.choice(LIKE_A_DITTO)
        if chance > 1 - NONSENSE_SHARE:
            return " ".join(self._nonsense() for _ in range(rng.randint(1, 3)))
        text = self._of_kinds(WRITTEN_KINDS)
        if len(text) > 12:
            text = self._part_of(text)
            if rng.random() < 0.12:
                texts = rng.choice(self.texts)
                text = rng.choice(
                    (
                        f"{DITTO} {text}",
                        f"{DITTO} {DITTO} {text}",
                        f"{text}, {texts.date()}",
                        f"{text} ({texts.surname()})",
                    )
                )
        if text[-1].isalnum() and rng.random() < (0.3 if text[-1].isdigit() else 0.12):
            text += rng.choice(".....,")
        return text

    def _new_hand(self) -> Hand:
        rng = self.rng
        if self.writers and rng.random() < STITCHED_SHARE:
            return HelpedHand(StitchedHand(rng.choice(self.writers), rng, self.writers), bool, PEN_ONLY, rng)
        hand = self.penmanship.hand(rng)
        if isinstance(hand, PenHand):
            hand.fraction_bar = rng.random() < LEVEL_BARS
        return hand

    def _of_kinds(self, shares: dict[TextKind, int]) -> str:
        kind = self.rng.choices(list(shares), list(shares.values()))[0]
        return in_alphabet(self.rng.choice(self.texts).of_kind(kind)) or DITTO

    def _part_of(self, text: str) -> str:
        """A cell's text is often broken over lines, sometimes in the middle of a word."""
        rng, words = self.rng, text.split()
        while len(words) > 1 and (len(" ".join(words)) > LONGEST_TEXT or rng.random() < 0.3):
            words.pop(rng.choice((0, -1)))
        if words[-1].isalpha() and len(words[-1]) > 6 and rng.random() < 0.1:
            cut = rng.randint(2, len(words[-1]) - 3)
            words = rng.choice(([*words[:-1], words[-1][:cut] + "-"], [words[-1][cut:]]))
        return " ".join(words)

    def _nonsense(self) -> str:
        rng = self.rng
        if rng.random() < 0.5:
            return rng.choice(string.ascii_uppercase + "ÅÄÖ") + invented_word(rng).lower()
        return (
            "".join(rng.choices(string.ascii_lowercase + "åäöé", k=rng.randint(1, 7)))
            + rng.choice(".,:;?&+='   ").strip()
        )
