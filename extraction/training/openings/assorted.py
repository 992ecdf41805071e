"""Draws synthetic openings of every kind at random, to train and to measure layout analysis on."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from random import Random

from extraction.training.handwriting import Hand, Penmanship
from extraction.training.openings.drawing import draw_opening, draw_prose
from extraction.training.openings.forms import Ruling, form_over, random_form
from extraction.training.openings.habits import random_habits
from extraction.training.openings.moves import moves
from extraction.training.openings.sheet import Sheet
from records.domain import gazetteer
from records.domain.directions import Direction

OVER_REAL_RULING = 0.7
WITHOUT_TABLE = 0.06


def random_sheet(
    rng: Random, penmanship: Penmanship, area: float, rulings: Sequence[Ruling] = (), hand: Hand | None = None
) -> Sheet:
    form = (
        form_over(rng.choice(rulings), rng)
        if rulings and rng.random() < OVER_REAL_RULING
        else random_form(rng)
    )
    habits = random_habits(rng, penmanship, form.printed)
    habits = replace(habits, hand=hand or habits.hand)
    if rng.random() < WITHOUT_TABLE:
        return draw_prose(habits, area, rng, rng.choice((0, 3, rng.randint(8, 40), rng.randint(20, 40))))
    parish = rng.choice([place.id for place in gazetteer.load() if place.has_books])
    start = date(1800, 1, 1) + timedelta(days=rng.randrange(120 * 365))
    streams = [
        (way, moves(rng, habits.language, parish, start, rng.choice((0.4, 2, 8)))) for way in Direction
    ]
    return draw_opening(form, habits, streams, area, rng)[0]
