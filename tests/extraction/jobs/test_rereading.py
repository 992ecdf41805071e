import pytest

from extraction.models import Job
from records.models import Book, Record
from tests.support.operating import add, cells, rows, write_scan

pytestmark = pytest.mark.django_db


@pytest.fixture
def readings(monkeypatch):
    """Stands in for reading: the second opening loses a column unless it has a template."""
    made = []

    def read_opening(scan, image, reader, template, usual):
        number = int(image.removesuffix(".png").rpartition("_")[2])
        made.append((number, template is not None))
        return cells([row[:-1] for row in rows(2)] if (number, template) == (2, None) else rows(number))

    monkeypatch.setattr("extraction.pipeline.book.load_analyser", lambda name, template, device: template)
    monkeypatch.setattr("extraction.pipeline.book.read_opening", read_opening)
    return made


def test_an_opening_unlike_both_neighbours_is_read_once_more(tmp_path, readings):
    add(*(write_scan(tmp_path, number) for number in (1, 2, 3)))
    assert readings == [(1, False), (2, False), (3, False), (2, True)]
    assert Job.objects.exclude(template=None).get().template.opening.number == 1
    assert Book.objects.get().published_run.documents.count() == 3
    assert Record.objects.exclude(place=None).count() == 24


def test_rereading_can_be_turned_off(tmp_path, readings, settings):
    settings.MUUTTO_MEND_PAGES = False
    add(*(write_scan(tmp_path, number) for number in (1, 2, 3)))
    assert len(readings) == 3
