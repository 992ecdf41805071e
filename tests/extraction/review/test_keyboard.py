"""Reviewing in Chromium, without the mouse."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from extraction.jobs.waiting import work_here
from records.models import Correction
from tests.support.ledger import PLACE

pytestmark = pytest.mark.django_db(transaction=True)


def press_and_load(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def assert_accessible(page):
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def test_marking_typing_and_undoing(opening, signed_in, live_server):
    page = signed_in
    page.goto(f"{live_server.url}/review/?kind=place")
    assert_accessible(page)
    press_and_load(page, "w")
    expect(page.locator("#word")).to_have_value("Xqzw")
    expect(page.get_by_role("button", name="The others are right")).to_be_enabled()
    page.keyboard.press("q")
    assert_accessible(page)
    press_and_load(page, "Enter")
    press_and_load(page, "o")

    assert_accessible(page)
    page.keyboard.type("Ouluun")
    press_and_load(page, "Enter")
    press_and_load(page, "Alt+u")
    page.keyboard.type("Nilsiään")
    press_and_load(page, "Enter")
    work_here()
    assert opening.records.filter(place="nilsia").count() == 4
    assert list(Correction.objects.order_by("pk").values_list("text", "state")) == [
        ("Xqzw", "standing"),
        ("Ouluun", "undone"),
        ("Nilsiään", "standing"),
    ]


def test_a_crop_that_was_not_shown_is_not_confirmed(opening, signed_in, live_server):
    signed_in.route(f"**/0-4-{PLACE}.jpg", lambda route: route.abort())
    signed_in.goto(f"{live_server.url}/review/words/?kind=place")
    expect(signed_in.get_by_role("button", name="The others are right")).to_be_enabled()
    press_and_load(signed_in, "Enter")
    assert [correction.row for correction in Correction.objects.all()] == [9]


def test_correcting_in_the_opening_view_with_a_conflict(opening, signed_in, live_server, eero):
    page = signed_in
    page.goto(f"{live_server.url}/openings/{opening.pk}/")
    page.locator("[data-cell='0-0-0']").focus()
    for key in ["ArrowDown"] * 4 + ["ArrowRight"] * PLACE + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#text")).to_have_value("Xqzw")

    theirs = {"document": opening.published_document().pk, "version": 0, "text": "Ouluun"}
    eero.post(f"/review/openings/{opening.pk}/0-4-{PLACE}/", theirs)
    page.keyboard.type("<i>Nilsiään")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("eero has meanwhile")
    assert_accessible(page)
    page.keyboard.press("Enter")
    cell = page.locator(f"[data-cell='0-4-{PLACE}']")
    expect(cell).to_have_text("<i>Nilsiään")
    expect(cell).to_be_focused()


def test_back_after_a_words_screen_shows_nothing_ticked(opening, signed_in, live_server):
    signed_in.goto(f"{live_server.url}/review/words/?kind=place")
    expect(signed_in.get_by_role("button", name="The others are right")).to_be_enabled()
    signed_in.keyboard.press("q")
    press_and_load(signed_in, "Enter")
    signed_in.go_back()
    expect(signed_in.locator(".crop")).not_to_have_count(0)
    expect(signed_in.locator(".crop :checked")).to_have_count(0)
