"""Scans that are turned, mirrored or in negative, on a synthetic opening."""

import csv
import io
from functools import cache

import cv2
import numpy as np
import pytest
from django.contrib.auth.models import User
from PIL import Image

from extraction.commands import extract
from extraction.jobs.runs import ReaderChoice, go_back, reprocess
from extraction.jobs.waiting import work_here
from extraction.pipeline.layout.ink import to_grey
from extraction.pipeline.layout.methods import load_analyser
from extraction.pipeline.orienting import find_orientation, usual_orientation
from extraction.pipeline.recognition.readers import load_reader
from extraction.review import correcting
from extraction.review.training_set import TrainingSet, _straightened
from extraction.training.openings.samples import BOOKS, sample_openings
from records.domain.cells import bounds
from records.domain.orientation import Orientation
from records.models import Book, Opening, Record
from records.store.corrections import addressed, corrected_cells
from tests.support.operating import add

UPRIGHT, SIDEWAYS_NEGATIVE = Orientation.UPRIGHT, Orientation(13)
NAME = f"{BOOKS[0].parish}_muuttaneet_{BOOKS[0].first_year}-{BOOKS[0].first_year + 1}_madeup"


@cache
def page():
    return to_grey(next(sample_openings(BOOKS[0])).image)


@cache
def reader():
    return load_reader("builtin")


def found(scan, usual=UPRIGHT):
    """The orientation, and how many times the layout was analysed for it."""
    seen = []

    def analyser(grey):
        seen.append(grey)
        return load_analyser()(grey)

    return find_orientation(np.ascontiguousarray(scan), analyser, reader(), usual)[0], len(seen)


@pytest.mark.parametrize(
    ("spoil", "usual"),
    [
        (lambda page: np.rot90(page, 2), UPRIGHT),
        (lambda page: np.rot90(page, -1), UPRIGHT),
        (lambda page: 255 - np.fliplr(page), UPRIGHT),
        (lambda page: page, SIDEWAYS_NEGATIVE),
    ],
    ids=["upside down", "turned", "mirrored negative", "the one upright page"],
)
def test_a_page_unlike_its_book_is_made_upright(spoil, usual):
    assert np.array_equal(found(spoil(page()), usual)[0].upright(spoil(page())), page())


def test_a_page_like_its_book_is_analysed_once():
    assert found(page()) == (UPRIGHT, 1)
    assert found(255 - np.rot90(page(), -1), SIDEWAYS_NEGATIVE) == (SIDEWAYS_NEGATIVE, 1)


def test_white_dust_does_not_make_a_blank_page_a_negative():
    blank = np.full((900, 1200), 180, np.uint8)
    blank[::37, ::41] = 255
    assert found(blank)[0] == UPRIGHT


def test_one_odd_page_does_not_change_what_is_usual():
    assert usual_orientation([]) == usual_orientation([UPRIGHT, UPRIGHT, SIDEWAYS_NEGATIVE]) == UPRIGHT


def records_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [(row["side"], row["name_text"], row["place_id"]) for row in csv.DictReader(file)]


def shown(client, address):
    return np.asarray(Image.open(io.BytesIO(client.get(address).content)).convert("L"), float)


@pytest.fixture
def scan(tmp_path):
    (tmp_path / "in").mkdir()
    cv2.imwrite(str(path := tmp_path / "in" / f"{NAME}_1.png"), 255 - np.rot90(page(), -1))
    return path


@pytest.mark.django_db
def test_extract_and_the_portal_read_it_and_show_it_upright(scan, tmp_path, admin_client, capsys):
    cv2.imwrite(str(clean := tmp_path / scan.name), page())
    cv2.imwrite(str(scan.with_name(f"{NAME}_2.png")), np.full((400, 300), 40, np.uint8))
    out, options = tmp_path / "out.csv", ["--reader", "builtin", "--out", str(tmp_path / "out.csv")]
    extract.main([str(clean), *options])
    right = records_in(out)
    assert len(right) > 10

    extract.main([str(scan.parent), *options, "--page-xml", str(tmp_path / "page")])
    assert records_in(out) == right
    assert "Made upright: 2 scans turned to the right and in negative" in capsys.readouterr().err
    assert extract.main([str(scan), str(tmp_path / "page"), *options]) == 0
    assert records_in(out) == right

    add(scan.parent, "--reader", "builtin", "--public-scans")
    records = Record.objects.order_by("position")
    assert [(record.side, record.name_text, record.place_id or "") for record in records] == right
    opening, blank = Opening.objects.all()
    assert (opening.height, opening.width) == page().shape
    assert (blank.width, blank.height) == (400, 300)
    assert opening.scan.read() == scan.read_bytes()
    assert np.abs(shown(admin_client, f"/openings/{opening.pk}/scan.jpg") - page()).mean() < 4
    assert "1 opening updated" in add(scan, tmp_path / "page", "--public-scans")
    assert Opening.objects.get(pk=opening.pk).orientation == SIDEWAYS_NEGATIVE


@pytest.mark.django_db
def test_a_scan_that_was_stored_mirrored_keeps_its_corrections_and_can_go_back(
    scan, admin_client, monkeypatch
):
    cv2.imwrite(str(scan), np.fliplr(page()))
    with monkeypatch.context() as earlier:
        earlier.setattr(
            "extraction.pipeline.opening.find_orientation", lambda grey, analyse, *_: (UPRIGHT, analyse(grey))
        )
        add(scan, "--reader", "builtin", "--public-scans")
    opening, first_run = Opening.objects.get(), Book.objects.get().published_run
    address = f"/openings/{opening.pk}/scan.jpg"
    assert np.abs(shown(admin_client, address) - np.fliplr(page())).mean() < 4
    document = opening.published_document()
    one_line = [
        found for found in addressed(document.cells()) if len(found[1].lines) == 1 and found[0][1] > 2
    ]
    place, cell = max(one_line, key=lambda found: np.ptp(np.array(found[1].lines[0].outline)[:, 0]))
    correcting.correct(document, place, "Anna Tikkanen", author=User.objects.create(username="a"), version=0)
    work_here()

    reprocess(Book.objects.get(), reader=ReaderChoice("builtin"))
    work_here()
    assert np.abs(shown(admin_client, address) - page()).mean() < 4
    (now,) = (cell for _, cell in addressed(corrected_cells(opening).cells) if cell.corrected)
    left, top, right, bottom = bounds(cell.outline)
    assert bounds(now.outline) == pytest.approx(
        (opening.width - right, top, opening.width - left, bottom), abs=15
    )
    (_, picture), *_ = TrainingSet(Opening.objects.all())
    exported = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert np.array_equal(exported, _straightened(page(), now.lines[0].outline or now.outline))

    go_back(first_run)
    work_here()
    assert np.abs(shown(admin_client, address) - np.fliplr(page())).mean() < 4
    assert corrected_cells(opening).standing.keys() == {place}
