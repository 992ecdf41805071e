"""Learning a hand from the user's command to the records. The training is real, but only a step long."""

import csv
from pathlib import Path

import pytest

pytest.importorskip("torch")
pytest.importorskip("onnx")

from django.core.files.storage import default_storage
from django.urls import reverse

from extraction.commands import extract
from extraction.jobs import runs
from extraction.jobs.learned_readers import or_builtin, stored_file
from extraction.jobs.waiting import work_here
from extraction.models import Job
from extraction.pipeline.recognition.readers import load_reader
from extraction.publishing.removing import remove_book
from records.models import Book
from tests.support.misread_book import CLEAR, MISREAD, page
from tests.support.operating import add, write_scan


@pytest.fixture
def scan(monkeypatch, tmp_path):
    """The built-in reader misreads it, and any other reads it right."""

    def read_opening(scan, image, reader, *how):
        return page(MISREAD if reader.name == "builtin" else CLEAR)

    monkeypatch.setenv("MUUTTO_READER", "builtin")
    monkeypatch.setattr("extraction.pipeline.book.read_opening", read_opening)
    monkeypatch.setattr("extraction.training.reader.adapting.MOST_STEPS", 1)
    monkeypatch.setattr("extraction.training.reader.finishing.RANGE_BATCHES", 2)
    return write_scan(tmp_path / "scans", size=(700, 400))


def test_extract_keeps_the_better_reading_and_saves_its_reader(scan, tmp_path, capsys):
    out, saved = tmp_path / "records.csv", tmp_path / "readers"
    assert extract.main([str(scan), "--out", str(out), "--adapt", "--save-readers", str(saved)]) == 0
    assert next(csv.DictReader(out.open(encoding="utf-8-sig")))["surname"] == "Laukkanen"
    assert "made the reading of names better" in capsys.readouterr().err
    (folder,) = Path(saved).iterdir()
    assert load_reader(str(folder)).version != load_reader("builtin").version


def test_each_round_is_labelled_by_the_reader_of_the_round_before(scan, tmp_path, monkeypatch):
    readers = []

    def read_opening(scan, image, reader, *how):
        readers.append(Path(reader.name).name)
        return page(MISREAD)

    monkeypatch.setattr("extraction.pipeline.book.read_opening", read_opening)
    assert extract.main([str(scan), "--out", str(tmp_path / "records.csv"), "--adapt"]) == 0
    assert readers == ["builtin", "round 1", "round 2", "round 3"]


@pytest.mark.django_db
def test_add_learns_the_hand_in_a_run_that_can_be_undone(scan, monkeypatch):
    monkeypatch.setattr("extraction.jobs.states.POSTPONE_FOR", runs.states.POSTPONE_FOR / 50)
    add(scan, "--adapt")
    book = Book.objects.get()
    adapted, first = book.runs.all()
    assert book.published_run == adapted and "names better" in adapted.notice
    assert book.records.get(position=0).surname == "Laukkanen"
    assert default_storage.exists(weights := stored_file(adapted.reader))

    runs.go_back(first)
    work_here([book.pk], 1, "cpu", bool)
    assert "surname" in book.records.get(position=0).doubtful
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("django.db.transaction.on_commit", lambda function, **options: function())
        remove_book(book)
    assert not default_storage.exists(weights)
    assert or_builtin(adapted.reader + "+second") == "builtin+second"


@pytest.mark.django_db
def test_the_admins_action_queues_each_book_once(scan, admin_client):
    add(scan)
    action = {"action": "learn_hands", "_selected_action": [Book.objects.get().pk]}
    for _ in range(2):
        admin_client.post(reverse("admin:records_book_changelist"), action)
    assert str(Job.objects.get(function=runs.LEARN)).startswith("learn hand")
