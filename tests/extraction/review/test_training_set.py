import csv
import io
import zipfile

import cv2
import numpy as np
import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from extraction.review import correcting
from tests.support.ledger import EDGES, NAME, PITCH, PLACE, TOP, ledger


@pytest.fixture
def checked(opening, aino):
    document = opening.published_document()

    def correct(row, column, text):
        return correcting.correct(document, (0, row, column), text, author=aino.user, version=0)

    correct(4, PLACE, "Nilsiään")
    correct(1, PLACE, "Kuopioon")  # confirmed
    correct(2, NAME, "Renki Antti\nKokkonen")  # two lines, where one was found
    correcting.undo(correct(3, PLACE, "Ouluun"), author=aino.user)
    correcting.suggest(document, (0, 8, PLACE), "Turkuun")


def test_only_standing_lines_are_written_each_with_its_own_picture(checked, tmp_path, capsys):
    call_command("export_training", tmp_path)
    lines = {path.read_text().strip(): path for path in tmp_path.rglob("*.gt.txt")}
    assert lines.keys() == {"Nilsiään", "Kuopioon"}
    assert "not matched line for line: 1" in capsys.readouterr().out

    picture = cv2.imread(str(lines["Kuopioon"]).replace(".gt.txt", ".png"), cv2.IMREAD_GRAYSCALE)
    scan, _ = ledger(["Kuopioon"])
    assert np.array_equal(picture, scan[TOP + PITCH : TOP + 2 * PITCH, EDGES[PLACE] : EDGES[PLACE + 1]])


def test_closed_entries_are_left_out_unless_they_are_asked_for(checked, aino, settings, tmp_path, capsys):
    settings.MUUTTO_EMBARGO_YEARS = 200
    call_command("export_training", tmp_path)
    assert not list(tmp_path.iterdir())
    assert "under embargo: 1" in capsys.readouterr().out
    User.objects.update(is_staff=True)
    assert not zipfile.ZipFile(io.BytesIO(aino.get("/review/training-set.zip").getvalue())).namelist()

    call_command("export_training", tmp_path, "--include-closed")
    assert len(list(tmp_path.rglob("*.gt.txt"))) == 2


def test_it_is_not_mixed_into_an_older_set(checked, tmp_path):
    (tmp_path / "old.gt.txt").touch()
    with pytest.raises(CommandError, match="not empty"):
        call_command("export_training", tmp_path)


def test_staff_can_download_it(checked, aino):
    assert aino.get("/review/training-set.zip").status_code == 403
    User.objects.update(is_staff=True)
    with zipfile.ZipFile(io.BytesIO(aino.get("/review/training-set.zip").getvalue())) as archive:
        endings = sorted(name.rpartition("_1.")[2] for name in archive.namelist())
    assert endings == ["gt.txt", "gt.txt", "names.csv", "png", "png"]


def test_corrected_names_are_written_for_the_tagger(opening, aino, tmp_path):
    for column, text in ((NAME, "Piika Maija\nMäkinen"), (PLACE, "Nilsiään")):
        correcting.correct(opening.published_document(), (0, 2, column), text, author=aino.user, version=0)
    call_command("export_training", tmp_path)
    with (tmp_path / "names.csv").open(encoding="utf-8", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["name_text"], row["read_text"]) == ("Piika Maija Mäkinen", "Renki Antti Kokkonen")
