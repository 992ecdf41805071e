"""Small made-up inputs of every kind that users bring."""

import io
import tarfile
import zipfile

import numpy as np
import openpyxl
from PIL import Image

from records.domain.cells import Cell, CellKind, Line, OpeningCells, Side, Table

BOOK = "pielavesi_muuttaneet_1881-1887_mko44-45"
ROWS = [
    ["1", "Tammikuu", "3", "Piika Anna Hämäläinen", "", "1", "Kuopioon", "112"],
    ["2", '"', "9", "Renki Juho Väisänen", "1", "", "Iisalmeen", "87"],
    ["3", "Helmikuu", "14", "Torppari Antti Kärkkäinen, vaimo ja lapset", "2", "3", "Maaningalle", "240"],
    ["4", '"', "20", "Piika Maria Tikkanen", "", "1", '"', "31"],
    ["5", "Maaliskuu", "2", "Loinen Pekka Räsänen", "1", "", "Karttulaan", "305"],
]


def picture(width=120, height=90):
    """Smooth, and like none of its turns or mirror images."""
    y, x = np.mgrid[:height, :width]
    pixels = (40 + 150 * x / width + 60 * y / height).astype(np.uint8)
    pixels[8:24, 8:40] = 250
    return Image.fromarray(pixels)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def cells(rows=ROWS, image=f"{BOOK}_1.jpg"):
    def cell(row, column, text):
        left, top = 50 + 110 * column, 200 + 40 * row
        outline = ((left, top), (left, top + 40), (left + 110, top + 40), (left + 110, top))
        kind = {"": CellKind.EMPTY, '"': CellKind.DITTO}.get(text, CellKind.LINE)
        return Cell(row, column, kind, (Line(text, 0.75, outline),) if text else (), outline)

    grid = tuple(cell(r, c, text) for r, row in enumerate(rows) for c, text in enumerate(row))
    outline = ((50, 200), (50, 400), (930, 400), (930, 200))
    return OpeningCells(image, (Table(Side.LEFT, grid, outline),), width=2000, height=1500, reader="made up")


def texts(table):
    grid = [[""] * table.column_count for _ in range(table.row_count)]
    for cell in table.cells:
        grid[cell.row][cell.column] = cell.text
    return grid


def csv_text(rows=ROWS, delimiter=",", newline="\n"):
    def quoted(text):
        return '"' + text.replace('"', '""') + '"' if '"' in text or delimiter in text else text

    return "".join(delimiter.join(map(quoted, row)) + newline for row in rows)


def catalogue(*books):
    workbook = openpyxl.Workbook()
    workbook.active.append(["parish_normalized", "images", "years", "source", "Luokittelu", None, "years"])
    for book in books or [("pielavesi", 37, "1881-1887", "MKO44-45", "print 17")]:
        workbook.active.append([*book, None, "a note"])
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(files, mode="w:gz"):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
