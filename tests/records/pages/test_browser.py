"""The public pages in Chromium."""

import csv
import re
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE, DESK = {"width": 360, "height": 740}, {"width": 1280, "height": 900}
MARKED, CHOSEN = re.compile(r"\bmarked\b"), re.compile(r"\bchosen\b")


@pytest.fixture
def records(live_server, scanned):
    return scanned({"inferred": {"year": "heading"}, "doubtful": {"place_id": "ambiguous"}}, made_up=True)


def row_in(picture, row_shown):
    expect(picture).to_have_js_property("complete", True)
    return row_shown(picture.screenshot())


@pytest.mark.parametrize("size", [DESK, PHONE], ids=["desk", "phone"])
def test_from_a_search_to_the_row_on_the_scan(page, live_server, records, row_shown, size):
    page.set_viewport_size(size)
    page.goto(live_server.url)
    page.get_by_label("Find a person").fill("Maija Väisänen")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("link", name="Piika Maria Wäisänen").click()
    assert row_in(page.get_by_alt_text("The entry as it is written"), row_shown) == 1

    page.get_by_role("link", name="See the whole opening").click()
    expect(page.locator("tr.chosen")).to_contain_text("Wäisänen")
    outline = page.locator("[data-outline='0-1-1']")
    expect(outline).to_have_class(CHOSEN)
    expect(outline).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#chosen-entry")).to_have_text("Marked entry: Piika Maria Wäisänen")
    expect(page.locator("#chosen-entry")).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".scan-viewport")).to_be_focused()

    page.get_by_role("cell", name="Keitele").hover()
    expect(page.locator("tr.marked")).to_contain_text("Andersson")
    expect(outline).to_have_class(CHOSEN)
    page.get_by_role("button", name="Svenska").click()
    expect(page.locator("#chosen-entry")).to_have_text("Markerad post: Piika Maria Wäisänen")


def test_the_table_shows_names_as_understood_and_the_plain_reading_on_request(page, live_server, scanned):
    record = scanned({"name_text": '" Johanna.', "given_names": "Johanna", "surname": "Borg"})[0]
    page.goto(f"{live_server.url}/openings/{record.opening_id}/")
    cell = page.locator("[data-cell='0-0-1']")
    assert cell.inner_text() == "Johanna Borg"
    page.get_by_label("Show names as plainly read").check()
    assert cell.inner_text() == '" Johanna.'


def test_pointing_at_the_scan_or_the_table_marks_the_other(page, live_server, records, row_shown):
    page.goto(f"{live_server.url}/openings/{records[0].opening_id}/")
    expect(page.get_by_alt_text("The opening as it was scanned")).to_have_js_property("complete", True)
    outline = page.locator("[data-outline='0-2-1']")
    assert row_shown(outline.screenshot()) == 2
    outline.hover()
    expect(page.locator("td.pointed")).to_have_text(records[2].name_text)
    page.get_by_role("cell", name="Kuopioon").hover()
    expect(page.locator("polygon.pointed")).to_have_attribute("data-outline", "0-0-2")

    fitted = outline.bounding_box()["width"]
    page.get_by_role("button", name="Zoom in").click()
    assert outline.bounding_box()["width"] > 1.4 * fitted
    page.locator(".scan-viewport").press("0")
    assert outline.bounding_box()["width"] == pytest.approx(fitted, abs=1)


def test_a_selection_is_downloaded(page, live_server, records):
    page.goto(f"{live_server.url}/records/?q=Tikkanen")
    page.get_by_label("Other place").select_option("keitele")
    page.get_by_role("button", name="Apply").click()
    expect(page).to_have_url(f"{live_server.url}/records/?q=Tikkanen&place=keitele")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV", exact=True).click()
    with download.value.path().open(encoding="utf-8", newline="") as file:
        assert [row["name_text"] for row in csv.DictReader(file)] == [records[2].name_text]


def test_search_and_reading_on_a_phone_without_javascript(browser, live_server, records, row_shown):
    with browser.new_context(java_script_enabled=False, viewport=PHONE, locale="en-GB") as context:
        page = context.new_page()
        page.goto(f"{live_server.url}/records/")
        page.get_by_text("Narrow the search").click()
        page.get_by_label("Other place").select_option("keitele")
        page.get_by_role("button", name="Apply").click()
        expect(page.get_by_role("heading", name="1 record")).to_be_visible()
        page.get_by_role("link", name="Torpare Johan").click()
        page.wait_for_load_state()
        assert row_shown(page.locator(".cut").screenshot(), (0, 0, 300, 90)) == 2
        page.get_by_role("link", name="See the whole opening").click()
        expect(page.get_by_role("cell", name="Keitele")).to_be_visible()
        page.get_by_role("button", name="Svenska").click()
        expect(page.locator("html")).to_have_attribute("lang", "sv")
        assert "/openings/" in page.url


def tab_to(page, text, most):
    for _ in range(most):
        page.keyboard.press("Tab")
        focused = page.evaluate("document.activeElement.innerText || document.activeElement.id")
        if text in focused:
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
            return
    pytest.fail(f"{most} presses of Tab did not reach {text!r}")


def follow(page):
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_by_keyboard_alone(page, live_server, records):
    page.goto(live_server.url)
    tab_to(page, "Skip to the content", most=1)
    page.keyboard.press("Enter")
    tab_to(page, "q", most=1)
    page.keyboard.type("Wäisänen")
    follow(page)
    tab_to(page, "Skip to the results", most=16)
    page.keyboard.press("Enter")
    tab_to(page, "Maria", most=8)
    follow(page)
    tab_to(page, "See the whole opening", most=20)
    follow(page)
    expect(page.locator(".scan-viewport")).to_be_focused()
    tab_to(page, "Piika Maria", most=5)  # past the scan's four controls
    tab_to(page, "Torpare Johan", most=2)
    expect(page.locator("[data-outline='0-2-1']")).to_have_class(MARKED)


@pytest.mark.parametrize("viewport", [DESK, PHONE], ids=["desk", "phone"])
def test_every_page_is_accessible_fits_the_screen_and_asks_no_other_host(
    page, live_server, records, viewport
):
    record = records[0]
    hosts = set()
    page.on(
        "request", lambda request: request.url.startswith("http") and hosts.add(urlsplit(request.url).netloc)
    )
    page.set_viewport_size(viewport)
    addresses = [
        "/",
        "/records/?q=Juho&direction=out",
        f"/records/{record.pk}/",
        f"/openings/{record.opening_id}/",
    ]
    if viewport is DESK:
        addresses += ["/records/?year_min=x", "/records/?q=Nobody", "/no-such-page/", "/about/"]
    addresses += ["/parishes/", "/books/", f"/books/{record.book.slug}/"]
    axe = Axe()
    for address in addresses:
        page.goto(live_server.url + address)
        serious = [
            (violation["id"], [node["html"] for node in violation["nodes"]])
            for violation in axe.run(page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert not serious, address
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], address
    assert hosts == {urlsplit(live_server.url).netloc}
