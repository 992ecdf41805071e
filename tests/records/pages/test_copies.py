from collections import Counter
from io import BytesIO

import pytest
from PIL import Image

from extraction.publishing.removing import remove_book
from records.domain import scans
from records.pages import copies
from records.store import disk


@pytest.fixture
def decoded(monkeypatch):
    calls, preview = Counter(), scans.preview
    monkeypatch.setattr(scans, "preview", lambda *given: calls.update(["scans"]) or preview(*given))
    monkeypatch.setattr(copies, "_unstored", {})
    return calls


def stored(settings):
    return list(settings.MEDIA_ROOT.glob("copies/*/*"))


def rows_shown(records, client, row_shown):
    return [row_shown(client.get(f"/records/{record.pk}/row-1.jpg").content) for record in records]


@pytest.mark.parametrize("turned", [False, True])
def test_all_pictures_of_a_large_scan_come_from_one_smaller_copy(
    scanned, client, row_shown, decoded, monkeypatch, turned
):
    monkeypatch.setattr(copies, "LONGEST_SIDE", 1500)
    records = scanned(turned=turned)
    assert rows_shown(records, client, row_shown) == [0, 1, 2]
    whole = client.get(f"/openings/{records[0].opening_id}/scan.jpg").content
    assert Image.open(BytesIO(whole)).size == (1500, 1050)
    assert decoded["scans"] == 1


def test_a_copy_that_was_cut_short_is_made_again(scanned, client, row_shown, settings):
    records = scanned()
    rows_shown(records, client, row_shown)
    (copy,) = stored(settings)
    whole = copy.read_bytes()
    copy.write_bytes(whole[:5000])
    assert rows_shown(records, client, row_shown) == [0, 1, 2]
    assert [each.stat().st_size for each in stored(settings)] == [len(whole)]


def test_copies_go_with_their_book_and_no_other(
    scanned, client, row_shown, settings, django_capture_on_commit_callbacks
):
    going, staying = scanned(), scanned()
    rows_shown(going + staying, client, row_shown)
    with django_capture_on_commit_callbacks(execute=True):
        remove_book(going[0].book)
    assert [copy.parent.name for copy in stored(settings)] == [str(staying[0].book_id)]


def test_with_little_room_pictures_are_shown_but_not_stored(
    scanned, client, row_shown, settings, decoded, monkeypatch
):
    monkeypatch.setattr(disk, "free_bytes", lambda _: disk.SPARE_ABOVE - 1)
    assert rows_shown(scanned(), client, row_shown) == [0, 1, 2]
    assert (stored(settings), decoded["scans"]) == ([], 1)
