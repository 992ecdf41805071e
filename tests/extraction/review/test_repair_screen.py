"""Repairing a page in Chromium, and reading it again with another geometry."""

import pytest

from extraction.jobs.waiting import work_here
from records.models import Correction
from tests.extraction.review.test_keyboard import assert_accessible, press_and_load
from tests.support.faulty_pages import (
    EDGES,
    ENTRIES,
    NAME,
    WIDTH,
    bring,
    faulty,
    otherwise_faulty,
    publish_page,
    top_of,
)

pytestmark = pytest.mark.django_db(transaction=True)
PLACES = ["kuopio", "iisalmen-msrk", "karttula", "maaninka", "kuopio", "tampere", "tampere", "oulu"]
ON_THE_PAGE = [
    (int(number), *map(int, date.split("/")), name, place, bool(males))
    for (number, date, name, _, males, _), place in zip(ENTRIES, PLACES, strict=True)
]


def public(page, live_server):
    work_here()
    records = page.request.get(f"{live_server.url}/api/v1/records/").json()["results"]
    fields = "number", "day", "month", "name_text", "place_id"
    return {one["id"]: (*(one[name] for name in fields), bool(one["males"])) for one in records}


def point(page, x, y):
    frame = page.locator(".scan-sheet").bounding_box()
    return frame["x"] + x * frame["width"] / WIDTH, frame["y"] + y * frame["width"] / WIDTH


def drag(page, start, end):
    page.mouse.move(*point(page, *start))
    page.mouse.down()
    page.mouse.move(*point(page, *end), steps=3)
    page.mouse.up()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def type_entry(page, texts):
    for text in texts:
        page.keyboard.type(text) if text else page.keyboard.press("Delete")
        page.keyboard.press("Tab")
    press_and_load(page, "Enter")


def let_the_list_follow(page):
    work_here()
    page.wait_for_selector("#screen:not([data-pending])")


def by_mouse(page):
    page.get_by_role("button", name="Column edges").click()
    drag(page, (385, 300), (EDGES[NAME + 1], 300))
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()
    let_the_list_follow(page)
    page.mouse.click(*point(page, 500, top_of(5) + 20))
    page.get_by_role("button", name="Split").click()
    with page.expect_navigation():
        page.mouse.click(*point(page, 500, top_of(6)))
    page.get_by_role("button", name="Add an entry").click()
    with page.expect_navigation():
        drag(page, (500, top_of(3)), (510, top_of(4)))
    assert_accessible(page)
    type_entry(page, ENTRIES[2])


def by_keyboard(page):
    press(page, "c", *["ArrowRight"] * 3, "Delete", "ArrowLeft", "a", *["Shift+ArrowRight"] * 27)
    press_and_load(page, "Enter")
    let_the_list_follow(page)
    page.locator(f"[name=entry][value='0-{top_of(4)}']").press("Space")
    press(page, "ArrowDown", "s")
    press_and_load(page, "Enter")
    press(page, "ArrowUp", "ArrowUp", "a", *["ArrowUp"] * 16, *["Shift+ArrowDown"] * 8)
    press_and_load(page, "Enter")
    type_entry(page, ENTRIES[2])


@pytest.mark.parametrize("repair", [by_mouse, by_keyboard])
def test_a_repaired_page_outlives_another_geometry(signed_in, live_server, repair):
    page, opening = signed_in, publish_page(faulty())
    before = public(page, live_server)
    assert len(before) == len(ENTRIES) - 2
    page.goto(f"{live_server.url}/openings/{opening.pk}/")
    page.get_by_role("link", name="Repair the page").click()
    page.wait_for_load_state()
    repair(page)
    assert_accessible(page)

    repaired = public(page, live_server)
    assert sorted(repaired.values()) == ON_THE_PAGE
    assert [repaired[pk][0] for pk in sorted(before)] == [1, 2, 4, 5, 7, 8]
    bring(opening, otherwise_faulty())
    assert public(page, live_server) == repaired
    assert set(Correction.objects.values_list("author__username", "fits")) == {("aino", True)}
