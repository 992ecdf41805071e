"""A few small made-up books, for the demo and for tests."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from random import Random

import cv2
import numpy as np

from extraction.training.handwriting import Language, Penmanship
from extraction.training.handwriting.pen import PenHand
from extraction.training.openings.camera import photograph
from extraction.training.openings.drawing import draw_opening
from extraction.training.openings.forms import Form, Role, form_of
from extraction.training.openings.habits import Habits
from extraction.training.openings.moves import Move, moves
from extraction.training.openings.truth import true_cells
from records.domain.cells import OpeningCells
from records.domain.directions import Direction

SIZE = 2300, 1500
WEAR = 0.35


@dataclass(frozen=True, slots=True)
class SampleBook:
    parish: str
    first_year: int
    last_year: int
    openings: int
    language: Language
    form: Form
    days_between_moves: float = 16


@dataclass(frozen=True, slots=True)
class SampleOpening:
    image: np.ndarray
    cells: OpeningCells
    arrivals: list[Move]  # the left page
    departures: list[Move]


_PRINTED = [Role.NUMBER, Role.MONTH, Role.DAY, Role.NAME, Role.PLACE, Role.MALES, Role.FEMALES, Role.PAGE]
_DRAWN = [Role.NUMBER, Role.DATE, Role.NAME, Role.MALES, Role.FEMALES, Role.PLACE]
BOOKS = (
    SampleBook("hollola", 1890, 1893, 2, Language.FINNISH, form_of(_PRINTED, 26, printed=True)),
    SampleBook("sipoo", 1871, 1873, 2, Language.SWEDISH, form_of(_DRAWN, 24, printed=False)),
)


def sample_openings(book: SampleBook) -> Iterator[SampleOpening]:
    """Draw a sample book's openings, the same every time."""
    rng, penmanship = Random(book.parish), Penmanship()
    printed, hand = book.form.printed, PenHand(rng)
    hand.scrawl = 0  # a visitor should be able to read it
    habits = Habits(
        book.language,
        hand,
        penmanship.print(rng),
        row_rules=0.25 * printed,
        wobble=0.015 * (not printed),
        header_lines=2 if printed else 1.4,
        wraps=not printed,
    )
    start = date(book.first_year, 1, 2)
    streams = [
        (way, moves(rng, book.language, book.parish, start, book.days_between_moves)) for way in Direction
    ]
    for number in range(1, book.openings + 1):
        sheet, (arrivals, departures) = draw_opening(book.form, habits, streams, 0.8 * SIZE[0] * SIZE[1], rng)
        scan = photograph(sheet, SIZE, rng, WEAR)
        name = f"{book.parish}_muuttaneet_{book.first_year}-{book.last_year}_madeup_{number}.jpg"
        yield SampleOpening(scan.image, true_cells(sheet, scan, name), arrivals, departures)


def write_sample_books(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for book in BOOKS:
        for opening in sample_openings(book):
            _, jpeg = cv2.imencode(".jpg", opening.image, (cv2.IMWRITE_JPEG_QUALITY, 85))
            (folder / opening.cells.image).write_bytes(jpeg.tobytes())
