"""How one book is ruled and written: everything that stays the same from page to page."""

from dataclasses import dataclass
from random import Random

from extraction.training.handwriting import Hand, Language, Penmanship, Writing


@dataclass(frozen=True, slots=True)
class Habits:
    language: Language
    hand: Hand
    fount: Hand
    letter_size: float = 0.24  # x-height, in line pitches
    rule_strength: float = 0.8
    rule_width: int = 1
    wobble: float = 0.0  # of a rule, in line pitches
    missing_rules: float = 0.0  # the chance for each column's
    faded_rules: float = 0.0  # the same, for one much fainter than the rest
    row_rules: float = 0.0  # their strength
    rules_entries: bool = False  # rules part whole entries, not lines
    open_sides: bool = False  # no rule bounds the outermost columns
    header_lines: float = 3.0
    title_lines: float = 2.5
    lines_an_entry: int = 1  # at least
    blank_lines: float = 0.0  # the chance of one after an entry
    wraps: bool = True  # or else squeezes a long text into its line
    dittos: float = 0.7
    drift: float = 0.05  # of the writing from its line, in line pitches
    overrun: float = 0.0  # over the next rule, in line pitches
    totals: bool = True
    untidy: float = 0.0  # the chance of a correction or a note on each entry
    filled: float = 1.0  # of a page

    def written(self, text: str, pitch: float, rng: Random, size: float = 1.0) -> Writing:
        writing = self.hand.write(text, rng)
        return writing.scaled(size * self.letter_size * pitch / writing.x_height)

    def printed(self, text: str, x_height: float, rng: Random) -> Writing:
        writing = self.fount.write(text, rng)
        return writing.scaled(x_height / writing.x_height)


def random_habits(rng: Random, penmanship: Penmanship, printed: bool) -> Habits:
    ruled_rows = rng.random() < 0.5
    return Habits(
        language=rng.choice(list(Language)),
        hand=penmanship.hand(rng),
        fount=penmanship.print(rng),
        letter_size=rng.triangular(0.15, 0.36, 0.24),
        rule_strength=rng.choice((rng.uniform(0.1, 0.4), rng.uniform(0.4, 1), rng.uniform(0.6, 1))),
        rule_width=rng.choice((1, 1, 1, 1, 2)),
        wobble=0 if printed else rng.choice((0, 0.01, 0.02, 0.05)),
        missing_rules=rng.choice((0,) * 8 + (0.2,) if printed else (0,) * 7 + (0.2, 0.5, 1)),
        faded_rules=rng.choice((0, 0, 0.3, 0.6)),
        row_rules=rng.choice((rng.uniform(0.04, 0.25), rng.uniform(0.2, 0.9))) if ruled_rows else 0,
        rules_entries=rng.random() < 0.35,
        open_sides=rng.random() < 0.5,
        header_lines=rng.uniform(2, 5.5) if printed else rng.choice((0, rng.uniform(1, 3))),
        title_lines=rng.uniform(1.2, 4.5),
        lines_an_entry=rng.choice((1,) * 6 + (2, 2, 2, 3)),
        blank_lines=rng.choice((0, 0, 0, 0.05, 0.3)),
        wraps=rng.random() < 0.55,
        dittos=rng.choice((0, 0.5, 0.9, 1)),
        drift=rng.uniform(0.01, 0.13),
        overrun=rng.choice((0, 0, 0.3, 0.6, 1.2)),
        totals=rng.random() < 0.6,
        untidy=rng.choice((0, 0.02, 0.08)),
        filled=rng.choice((1, 1, 1, 1, 1, 1, rng.random())),
    )
