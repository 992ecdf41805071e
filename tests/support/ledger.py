"""A made-up book whose cells say exactly what a test wants, published by the real interpretation."""

import hashlib

import cv2
import numpy as np
from django.core.files.base import ContentFile

from extraction.jobs.runs import start_run
from extraction.jobs.waiting import work_here
from records.domain.cells import DITTO, Cell, CellKind, Heading, Line, OpeningCells, Side, Table
from records.models import Document
from tests.factories import make_book, make_opening

TITLES = ["N:o", "Kuukausi", "Päivä", "Muuttajan nimi", "Mihin muuttanut", "Miehiä", "Naisia"]
EDGES = [40, 120, 260, 340, 780, 1060, 1160, 1260]
NAME, PLACE = 3, 4
TOP, PITCH = 100, 50
GIVEN_NAMES = ["Juho", "Matti", "Antti", "Pekka", "Heikki", "Olli", "Paavo"]
SURNAMES = ["Tikkanen", "Huttunen", "Kokkonen", "Savolainen", "Partanen"]


def box(left, top, right, bottom):
    return (left, top), (right, top), (right, bottom), (left, bottom)


def ledger(places, year="1880", confidence=0.95):
    """The scan and the cells of a page of departures, one man to each of `places`."""
    rows = [TITLES] + [
        [str(n), "Tammikuu", str(n), f"Renki {GIVEN_NAMES[n % 7]} {SURNAMES[n % 5]}", place, "1", ""]
        for n, place in enumerate(places, start=1)
    ]
    scan = np.full((TOP + PITCH * (len(rows) + 1), 1300), 235, np.uint8)

    def write(text, outline):
        ascii_text = text.encode("ascii", "replace").decode()
        cv2.putText(scan, ascii_text, (outline[3][0] + 6, outline[3][1] - 14), cv2.FONT_ITALIC, 0.8, 30)
        return Line(text, confidence, outline)

    cells = []
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            outline = box(EDGES[column], TOP + row * PITCH, EDGES[column + 1], TOP + (row + 1) * PITCH)
            kind = {"": CellKind.EMPTY, DITTO: CellKind.DITTO}.get(text, CellKind.LINE)
            cells.append(Cell(row, column, kind, (write(text, outline),) if text else (), outline))
    heading = Heading(Side.LEFT, write(f"Vuonna {year}", box(400, 30, 700, 80)))
    table = Table(Side.LEFT, tuple(cells), box(EDGES[0], TOP, EDGES[-1], TOP + PITCH * len(rows)))
    return scan, OpeningCells("", (table,), (heading,), width=scan.shape[1], height=scan.shape[0])


def publish_ledger(places, year="1880", confidence=0.95, **book_fields):
    """Returns the book's only opening."""
    scan, cells = ledger(places, year, confidence)
    png = cv2.imencode(".png", scan)[1].tobytes()
    book = make_book(**{"direction": "out", "made_up": True, "scans_public": True} | book_fields)
    opening = make_opening(
        book, width=cells.width, height=cells.height, sha256=hashlib.sha256(png).hexdigest()
    )
    opening.scan.save(f"scans/{book.slug}/{opening.sha256}.png", ContentFile(png))
    read_again(opening, cells)
    return opening


def read_again(opening, cells):
    document = Document.objects.create(opening=opening, reader="test", content=cells.to_bytes())
    start_run(opening.book, documents=[document])
    work_here()
    opening.book.refresh_from_db()
