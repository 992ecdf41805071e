"""Made-up books as files, and taking them into the portal within the test's own process."""

import io
import itertools
from dataclasses import replace
from datetime import UTC, datetime
from random import Random

from django.core.management import call_command
from django.utils.module_loading import import_string

from extraction.pipeline.inputs.formats.pagexml.writing import write_page
from records.domain.cells import Heading, Line, Side
from tests.support import inputs

BOOK = "pielavesi_muuttaneet_1881-1887_madeup"
GIVEN = ["Juho", "Antti", "Pekka", "Heikki", "Matti", "Paavo", "Taavetti", "Olli", "Kalle", "Erkki"]
STEMS = ["Tikka", "Väisä", "Räsä", "Kärkkäi", "Huttu", "Savolai", "Korho", "Niska", "Jauhiai", "Lappalai"]
PLACES = ["Karttulaan", "Maaningalle", "Kiuruvedelle", "Nilsiään", "Lapinlahdelle"]
NAME_COLUMN, PLACE_COLUMN = 3, 6
_SAVINGS = itertools.count(1_800_000_000)


def rows(opening=1, count=8):
    """Each opening has its own men."""
    rng = Random(opening)
    return [
        [
            str((opening - 1) * count + row + 1),
            "Tammikuu" if opening == 1 else "Maaliskuu",
            str(3 * row + 1),
            f"Renki {rng.choice(GIVEN)} {rng.choice(GIVEN)}npoika {rng.choice(STEMS)}nen",
            "1",
            "",
            rng.choice(PLACES),
        ]
        for row in range(count)
    ]


def cells(table, year=1881, shift=0):
    """`shift` moves the whole table down, in pixels. A row is 40 high."""
    plain = inputs.cells(table)

    def moved(thing):
        return replace(thing, outline=tuple((x, y + shift) for x, y in thing.outline))

    grid = tuple(replace(moved(cell), lines=tuple(map(moved, cell.lines))) for cell in plain.tables[0].cells)
    title = Line(
        f"Seurakunnasta muuttaneet vuonna {year}", outline=((60, 90), (60, 140), (700, 140), (700, 90))
    )
    bottom = 200 + 40 * len(table)
    outline = ((50, 200), (50, bottom), (930, bottom), (930, 200))
    grid_table = moved(replace(plain.tables[0], cells=grid, outline=outline))
    return replace(plain, tables=(grid_table,), headings=(Heading(Side.LEFT, title),) if year else ())


def write_opening(folder, number=1, table=None, book=BOOK, **options):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{book}_{number}.xml"
    page = cells(rows(number) if table is None else table, **options)
    # Each is a new file, however soon after the last: one that was brought before would not be taken again.
    saved = datetime.fromtimestamp(next(_SAVINGS), UTC)
    path.write_bytes(write_page(page, scan_name=f"{path.stem}.jpg", dates=(saved, saved)))
    return path


def write_scan(folder, number=1, book=BOOK, size=(400, 300)):
    """A picture with no table in it, and different for each number."""
    folder.mkdir(parents=True, exist_ok=True)
    picture = inputs.picture(*size)
    picture.paste(number % 256, (100, 100, 116, 116))
    path = folder / f"{book}_{number}.png"
    picture.save(path)
    return path


def add(*arguments, wait=True):
    """Returns what the command wrote. A failure raises `CommandError`, whose `output` has that.

    Finding no records is no failure here, since `write_scan` draws none.
    """
    output = io.StringIO()
    waiting = ["--wait", "--processes", "1"] if wait else []
    try:
        call_command("add", *map(str, arguments), *waiting, stdout=output, stderr=output)
    except import_string("extraction.management.commands.add.NoRecordsError"):
        pass
    except Exception as error:
        error.output = output.getvalue()
        raise
    return output.getvalue()
