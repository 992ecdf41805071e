"""One made-up page, and readings of it that cut its rows and columns in the wrong places."""

import hashlib
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
from django.core.files.base import ContentFile

from extraction.jobs.runs import start_run
from extraction.jobs.waiting import work_here
from records.domain.cells import Cell, CellKind, Heading, Line, OpeningCells, Side, Table, bounds
from records.domain.repairs.geometry import holding, rectangle
from records.models import Document
from tests.factories import make_book, make_opening

ENTRIES = [
    ["1", "3/1", "Renki Juho Tikkanen", "Kuopioon", "1", ""],
    ["2", "9/1", "Piika Anna Huttunen", "Iisalmeen", "", "1"],
    ["3", "14/2", "Renki Matti Kokkonen", "Karttulaan", "1", ""],
    ["4", "20/2", "Piika Maria Savolainen", "Maaningalle", "", "1"],
    ["5", "2/3", "Renki Antti Partanen", "Kuopioon", "1", ""],
    ["6", "11/3", "Piika Eeva Korhonen", "Tampereelle", "", "1"],
    ["7", "25/4", "Renki Pekka Niskanen", '"', "1", ""],
    ["8", "30/5", "Piika Ida Jauhiainen", "Ouluun", "", "1"],
]
TITLES = ["N:o", "Paiva", "Muuttajan nimi", "Mihin muuttanut", "Miehia", "Naisia"]
NUMBER, DATE, NAME, PLACE, MALES, FEMALES = range(6)
EDGES = [40, 120, 240, 700, 1000, 1120, 1240]
TOP, PITCH, WIDTH, HEIGHT = 100, 50, 1300, 620
ROWS = [TOP + PITCH * row for row in range(len(ENTRIES) + 2)]
LETTER = 13  # pixels


def top_of(number):
    return ROWS[number]


def lines(entries=ENTRIES, missed=()):
    return [
        Line(text, 0.9, rectangle((left + 8, top + 8, left + 8 + LETTER * len(text), top + PITCH - 8)))
        for row, (texts, top) in enumerate(zip([TITLES, *entries], ROWS, strict=False))
        for text, left in zip(texts, EDGES, strict=False)
        if text and row not in missed
    ]


def reading(rows=ROWS, edges=EDGES, missed=(), entries=ENTRIES, year="1880"):
    """The cells that a reader gives if it takes these for the edges, and overlooks some entries."""
    cells = []
    for row, (top, bottom) in enumerate(pairwise(rows)):
        for column, (left, right) in enumerate(pairwise(edges)):
            own = [
                piece
                for line in lines(entries, missed)
                if top <= bounds(line.outline)[1] + 17 < bottom and (piece := _between(line, left, right))
            ]
            cells.append(
                holding(Cell(row, column, CellKind.EMPTY, outline=rectangle((left, top, right, bottom))), own)
            )
    table = Table(Side.LEFT, tuple(cells), rectangle((edges[0], rows[0], edges[-1], rows[-1])))
    title = Heading(Side.LEFT, Line(f"Vuonna {year}", 0.9, rectangle((400, 30, 700, 80))))
    return OpeningCells("", (table,), (title,), width=WIDTH, height=HEIGHT)


def _between(line, left, right):
    x, top, _, bottom = bounds(line.outline)
    words = []
    for word in line.text.split():
        end = x + LETTER * len(word)
        if left <= (x + end) / 2 < right:
            words.append((word, x, end))
        x = end + LETTER
    outline = words and rectangle((words[0][1], top, words[-1][2], bottom))
    return words and replace(line, text=" ".join(word for word, *_ in words), outline=outline)


def without(values, *gone):
    return [value for value in values if value not in gone]


def faulty():
    """Entry 3 is missed, 5 and 6 are one row, and the name's edge stands before the surnames."""
    edges = [*EDGES[:3], 385, *EDGES[4:]]
    return reading(without(ROWS, top_of(3), top_of(6)), edges, missed=[3])


def otherwise_faulty():
    """Rows lie lower, 4 to 6 are cut askew, the counts share a column, and entry 3 is still missed."""
    rows = [y + 6 for y in without(ROWS, top_of(3), top_of(5), top_of(6))]
    return reading(
        sorted([*rows, top_of(5) + 40]), [x + 3 for x in without(EDGES, EDGES[FEMALES])], missed=[3]
    )


def scan():
    picture = np.full((HEIGHT, WIDTH), 235, np.uint8)
    for line in lines():
        left, _, _, bottom = bounds(line.outline)
        cv2.putText(picture, line.text, (left, bottom - 8), cv2.FONT_ITALIC, 0.75, 30)
    for x in EDGES:
        cv2.line(picture, (x, TOP), (x, ROWS[-1]), 120)
    return cv2.imencode(".png", picture)[1].tobytes()


def publish_page(cells, book=None, with_scan=True, **opening_fields):
    book = book or make_book(direction="out", made_up=True, scans_public=True)
    png = scan()
    sha256 = hashlib.sha256(png).hexdigest() if with_scan else ""
    opening = make_opening(book, width=WIDTH, height=HEIGHT, sha256=sha256, **opening_fields)
    if with_scan:
        opening.scan.save(f"scans/{book.slug}/{sha256}.png", ContentFile(png))
    bring(opening, cells)
    return opening


def bring(opening, cells):
    """Publish other cells for the opening, as if from a file."""
    document = Document.objects.create(
        opening=opening, reader="test", imported=True, content=cells.to_bytes()
    )
    start_run(opening.book, documents=[document])
    work_here()
    opening.book.refresh_from_db()


def published(opening, *fields):
    work_here()
    return list(opening.records.order_by("position").values_list(*fields, flat=len(fields) == 1))
