"""A synthetic opening whose rows each have a bar of their own length, so that a cut tells which row it is."""

import hashlib
from io import BytesIO

import pytest
from django.core.files.base import ContentFile
from lxml import html
from PIL import Image, ImageDraw

from records.domain.cells import Cell, CellKind, Line, OpeningCells, Side, Table
from records.models import Document, Run
from tests.factories import make_book, make_opening, make_records

WIDTH, HEIGHT, TOP, ROW_HEIGHT = 2000, 1400, 200, 100
BAR = 80
COLUMNS = {"number": (100, 200), "name": (200, 700), "place": (700, 950)}
PEOPLE = [
    {"name_text": "Renki Juho Antinpoika Tikkanen", "place_text": "Kuopioon", "place_id": "kuopio"},
    {"name_text": "Piika Maria Wäisänen", "place_text": "Iisalmeen", "place_id": "iisalmi"},
    {"name_text": "Torpare Johan Andersson Tikkanen", "place_text": "Keitele", "place_id": "keitele"},
]


def row_box(row, left=100, right=950):
    return [left, TOP + row * ROW_HEIGHT, right, TOP + (row + 1) * ROW_HEIGHT]


def scan_file(rows, turned, paper):
    scan = Image.new("RGB", (WIDTH, HEIGHT), paper)
    for row in range(rows):
        left, top, _, bottom = row_box(row, *COLUMNS["name"])
        ImageDraw.Draw(scan).rectangle(
            (left + 10, top + 30, left + 10 + BAR * (row + 1), bottom - 30), fill="black"
        )
    file, exif = BytesIO(), Image.Exif()
    if turned:
        scan, exif[0x0112] = scan.transpose(Image.Transpose.ROTATE_90), 6
    scan.save(file, "JPEG", exif=exif)
    return file.getvalue()


def written(row, person):
    return {"number": str(row + 1), "name": person["name_text"], "place": person["place_text"]}


def table_of(people):
    cells = []
    for row, person in enumerate(people):
        for column, (role, text) in enumerate(written(row, person).items()):
            left, top, right, bottom = row_box(row, *COLUMNS[role])
            outline = ((left, top), (right, top), (right, bottom), (left, bottom))
            cells.append(Cell(row, column, CellKind.LINE, (Line(text),), outline))
    return Table(Side.LEFT, tuple(cells))


@pytest.fixture
def scanned(db):
    """Publishes an opening of three entries, each changed by the dict in its place, and gives its records."""

    def publish(*changes, turned=False, paper="white", **book_fields):
        people = [person | dict(*changes[row : row + 1]) for row, person in enumerate(PEOPLE)]
        book = make_book(**{"scans_public": True} | book_fields)
        content = scan_file(len(people), turned, paper)
        opening = make_opening(book, width=WIDTH, height=HEIGHT, sha256=hashlib.sha256(content).hexdigest())
        opening.scan.save(opening.image, ContentFile(content))
        cells = OpeningCells(opening.image, (table_of(people),), width=WIDTH, height=HEIGHT)
        book.published_run = Run.objects.create(book=book)
        book.published_run.documents.add(
            Document.objects.create(opening=opening, reader="builtin", content=cells.to_bytes())
        )
        book.save()
        rows = [
            {
                "number": row + 1,
                "boxes": [row_box(row)],
                "written": written(row, person),
                "cells": {role: [[0, row, column]] for column, role in enumerate(COLUMNS)},
            }
            | person
            for row, person in enumerate(people)
        ]
        return make_records(rows, opening=opening)

    return publish


class Shown:
    """A page as a visitor reads it."""

    def __init__(self, response):
        self.source = response.content.decode()
        self.tree = html.fromstring(self.source)
        self.text = self.texts("//main")[0]

    def texts(self, xpath):
        return [" ".join(element.text_content().split()) for element in self.tree.xpath(xpath)]

    def link(self, text):
        return self.tree.xpath("//main//a[contains(normalize-space(), $text)]/@href", text=text)[0]


@pytest.fixture
def visit(client, db):
    def get(address, status=200, **query):
        response = client.get(address, query or None, follow=True)
        assert response.status_code == status
        return Shown(response)

    return get


@pytest.fixture
def row_shown():
    """Which row of `scanned` is in a picture, by the shape of its bar. Faded neighbours do not count."""

    def row(content, part=None):
        picture = Image.open(BytesIO(content)).convert("L").crop(part)
        left, top, right, bottom = picture.point(lambda level: 255 * (level < 35)).getbbox()
        return round((right - left) / (bottom - top) * (ROW_HEIGHT - 60) / BAR) - 1

    return row
