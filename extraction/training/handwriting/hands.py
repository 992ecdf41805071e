"""The hands and founts to choose from."""

import re
from collections.abc import Callable
from pathlib import Path
from random import Random

from extraction.training.handwriting.fonts import Face, Print, ScriptHand, faces_in
from extraction.training.handwriting.pen import PenHand
from extraction.training.handwriting.stacking import stacked
from extraction.training.handwriting.writing import X_HEIGHT, Hand, Writing, in_a_row

PEN_SHARE = 0.72
OWN_FIGURES = 0.6  # of the dates that a helped hand writes
PEN_ONLY = r'\d+/\d+|"'  # no font stacks a date or has a clerk's ditto
PEN_NUMBERS = r'\d[\d/.,]*|"'


class Penmanship:
    """`fonts` is a folder with `script/` and `print/` in it. The pen's hands need no font."""

    def __init__(self, fonts: Path | None = None) -> None:
        self.script_faces = faces_in(fonts / "script") if fonts else []
        self.print_faces = (faces_in(fonts / "print") if fonts else []) or [Face(None)]

    def hand(self, rng: Random) -> Hand:
        if not self.script_faces or rng.random() < PEN_SHARE:
            return PenHand(rng)
        script = ScriptHand(self.script_faces, rng)
        return HelpedHand(script, script.can_write, rng.choice((PEN_ONLY, PEN_NUMBERS)), rng)

    def print(self, rng: Random) -> Hand:
        return Print(rng.choice(self.print_faces), rng)


class HelpedHand:
    """A hand that leaves to the pen the words that match `for_pen`, and what it cannot write."""

    def __init__(self, hand: Hand, can_write: Callable[[str], bool], for_pen: str, rng: Random) -> None:
        self.hand, self.can_write = hand, can_write
        self.for_pen = re.compile(rf"(\S*(?:{for_pen})\S*)")
        self.pen = PenHand(rng)
        self.pen.slant = rng.uniform(0.2, 0.7)

    def write(self, text: str, rng: Random) -> Writing:
        parts = [part.strip() for part in self.for_pen.split(text)]
        pieces = [
            self._helped(part, rng) if index % 2 or not self.can_write(part) else self.hand.write(part, rng)
            for index, part in enumerate(parts)
            if part
        ]
        return pieces[0] if len(pieces) == 1 else in_a_row(pieces, rng.uniform(0.3, 1.1) * X_HEIGHT)

    def _helped(self, text: str, rng: Random) -> Writing:
        if (date := re.fullmatch(r"(\d+)/(\d+)", text)) and rng.random() < OWN_FIGURES:
            return stacked(self.hand.write(date[1], rng), self.hand.write(date[2], rng), rng)
        return self.pen.write(text, rng)
