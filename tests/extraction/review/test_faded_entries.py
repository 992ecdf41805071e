"""A real scan on which two entries have faded, repaired in Chromium."""

import pytest

from extraction.jobs.waiting import work_here
from records.models import Opening
from tests.extraction.review.test_keyboard import press_and_load
from tests.support.operating import add

pytestmark = pytest.mark.django_db(transaction=True)

TYPED = {
    "Running number": "7",
    "Date": "17/4",
    "Name": "Itsell. Ida Maria Lind",
    "Females": "1",
    "Other end of the move": "Mikkeli",
}


def add_entry(page, opening, x, top, bottom):
    page.keyboard.press("a")
    frame = page.locator(".scan-sheet").bounding_box()
    scale = frame["width"] / opening.width
    page.mouse.move(frame["x"] + x * scale, frame["y"] + top * scale)
    page.mouse.down()
    page.mouse.move(frame["x"] + x * scale, frame["y"] + bottom * scale, steps=3)
    with page.expect_navigation():
        page.mouse.up()


def test_two_faded_entries_are_added(signed_in, live_server, shared_data):
    scan = shared_data.parent / "cases/scans/two-faded-entries.jpg"
    add(scan, "--reader", "builtin", "--public-scans", "--years", "1893-1894")
    page, opening = signed_in, Opening.objects.get()
    before = set(opening.records.values_list("pk", flat=True))
    page.set_viewport_size({"width": 1600, "height": 1400})
    page.goto(f"{live_server.url}/review/openings/{opening.pk}/repair/")
    add_entry(page, opening, 600, 478, 534)  # which a worker can read
    work_here()
    with page.expect_navigation():
        page.get_by_role("link", name="Cancel").click()
    add_entry(page, opening, 1600, 1208, 1272)
    for label, text in TYPED.items():
        page.locator(".written").get_by_label(label, exact=True).fill(text)
    press_and_load(page, "Enter")
    work_here()

    records = list(opening.records.order_by("position"))
    assert len(records) == 22
    assert before <= {record.pk for record in records}
    added = [
        (at, record.number, record.day, record.month, record.given_names, record.place_id, record.females)
        for at, record in enumerate(records)
        if record.pk not in before
    ]
    assert added == [(3, 24, 14, 11, "Rosa", "mikkeli", 1), (21, 7, 17, 4, "Ida Maria", "mikkeli", 1)]
