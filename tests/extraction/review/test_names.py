"""The queue of names, and its screen."""

from dataclasses import replace

import pytest

from extraction.review.names import name_in_pieces, with_word
from extraction.review.training_set import TrainingSet
from records.models import Opening
from tests.support.faulty_pages import ENTRIES, NAME, publish_page, published, reading
from tests.support.tables import framed

URL = "/review/names/"
UNSURE = "Piika Eeva Vauhho"


def doubting(cells):
    """Entry 6 has an odd surname, two letters of which the reader was unsure of."""

    def read(line):
        doubts = {13: ("a", 0.3), 15: ("k", 0.48)} if line.text == UNSURE else {}
        return replace(framed(line.text, doubts), outline=line.outline)

    (table,) = cells.tables
    own = tuple(replace(cell, lines=tuple(map(read, cell.lines))) for cell in table.cells)
    return replace(cells, tables=(replace(table, cells=own),))


def test_the_least_sure_name_comes_first_and_a_runner_up_mends_it(db, aino):
    entries = [[*row[:NAME], UNSURE, *row[NAME + 1 :]] if row[0] == "6" else row for row in ENTRIES]
    opening = publish_page(doubting(reading(entries=entries)))
    before = published(opening, "name_text")
    shown = aino.get(URL).context
    cell, (word, name) = shown["cell"], shown["choices"][0]
    assert (cell.row, cell.text) == (6, before[5])
    assert aino.get(f"/review/crops/names/{cell.pk}.jpg")["Content-Type"] == "image/jpeg"
    assert cell.word not in aino.get("/review/words/").text

    aino.post(URL, {"cell": cell.pk, "text": cell.text, "choice": name})
    assert published(opening, "surname")[5] == word != cell.word
    assert (f"{name}\n".encode()) in dict(TrainingSet(Opening.objects.all())).values()
    aino.post("/review/step-back/")
    assert published(opening, "name_text") == before
    assert aino.get(URL).context["cell"].row == 6

    opening.book.scans_public = False
    opening.book.save()
    for screen in (URL, "/review/words/", "/review/"):
        assert "only on scans that are private" in aino.get(screen).text
    assert aino.get(f"/review/crops/names/{cell.pk}.jpg").status_code == 404


@pytest.mark.parametrize(
    ("name", "read", "typed"),
    [
        (
            "Taavet Albrekt vaimoineen",
            [["Saanet Al-"], ["brekl vaimoimoer"]],
            ["Taavet Al-", "brekt vaimoineen"],
        ),
        (
            "Renki Heikki Kärkkäinen",
            [["Renki Heikki"], ["1"], ["Karkhäinen"]],
            ["Renki Heikki", "", "Kärkkäinen"],
        ),
        ("Piika Ida Lind", [["Piiha", "Ida Lmd"]], ["Piika\nIda Lind"]),
    ],
)
def test_a_name_goes_back_on_its_lines(name, read, typed):
    assert name_in_pieces(name, read) == typed


def test_a_runner_up_keeps_the_stops_of_its_word():
    assert with_word("Aho Juho Aho, renki", "Aho", "Ahi") == "Aho Juho Ahi, renki"
