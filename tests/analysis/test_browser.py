"""The charts and maps in Chromium."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from django.core.management import CommandError, call_command
from playwright.sync_api import expect

from tests.factories import make_book, make_opening, make_records

MOVES = {(1880, "kiuruvesi"): 3, (1881, "kiuruvesi"): 1, (1881, "amerikka"): 2, (1882, "maaninka"): 4}


@pytest.fixture
def moves(transactional_db):
    book = make_book(first_year=1880, last_year=1882)
    for (year, place), number in MOVES.items():
        rows = [{"year": year, "place_id": place, "name_text": f"Juho {place.title()}"}] * number
        make_records(
            [*rows, {"year": year, "direction": "in", "place_id": "keitele"}], opening=make_opening(book)
        )


def open_study(page, address):
    page.goto(address)
    page.wait_for_selector("body[data-charts] #maps[data-shown]")


def click_at(page, figure, x, y):
    """As a visitor does: with the mouse, where the map shows that point of the plane."""
    plot = page.locator(f"#{figure} .plot")
    plot.scroll_into_view_if_needed()
    (west, east), (south, north) = plot.evaluate("plot => [plot.layout.xaxis.range, plot.layout.yaxis.range]")
    box = plot.bounding_box()
    left = box["x"] + box["width"] * (x - west) / (east - west)
    click(page, plot, left, box["y"] + box["height"] * (north - y) / (north - south))


def click(page, plot, left, top):
    page.mouse.move(left, top)
    expect(plot).to_have_class(re.compile("pointing"))
    page.mouse.click(left, top)
    page.wait_for_url("**/records/?*")


def drawn(page, figure, name):
    trace = f"plot => plot.data.find(trace => trace.name === '{name}')"
    return page.locator(f"#{figure} .plot").evaluate(trace)


def filters(page):
    return {name: value for name, (value,) in parse_qs(urlsplit(page.url).query).items()}


def test_the_slider_and_the_play_button_change_the_map_and_the_address(moves, live_server, page):
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
    open_study(page, f"{live_server.url}/parishes/pielavesi/")
    assert len(drawn(page, "map-destinations", "places")["x"]) == 3

    page.get_by_label("First year on the map").press("ArrowRight")
    page.get_by_label("Last year on the map").press("ArrowLeft")
    page.wait_for_selector("#maps[data-shown='1881']")
    assert filters(page) == {"map_from": "1881", "map_to": "1881"}
    open_study(page, page.url)
    expect(page.locator("#map-table tbody th")).to_have_text(["Amerikka", "Keitele", "Kiuruvesi"])
    places = drawn(page, "map-destinations", "places")
    assert places["marker"]["symbol"] == ["diamond", "circle"]  # America is at the edge, not dropped

    page.get_by_role("button", name="Play").click()
    page.wait_for_selector("#maps[data-shown='1882']")
    assert hosts == {urlsplit(live_server.url).netloc}

    places = drawn(page, "map-destinations", "places")
    click_at(page, "map-destinations", places["x"][0], places["y"][0])
    expect(page.get_by_role("link", name="Juho Maaninka")).to_have_count(4)


def test_a_bar_leads_to_its_records_and_a_figure_can_be_saved(moves, live_server, page):
    open_study(page, f"{live_server.url}/parishes/pielavesi/")
    for kind, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with page.expect_download() as saving:
            page.locator("#years-out").get_by_role("button", name=kind).click()
        assert saving.value.path().read_bytes().startswith(start)

    bar = page.locator("#years-out g.point > path").nth(1)
    bar.scroll_into_view_if_needed()
    box = bar.bounding_box()
    click(page, page.locator("#years-out .plot"), box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.get_by_role("link", name=re.compile("^Juho "))).to_have_count(3)
    page.get_by_role("link", name="Juho Kiuruvesi").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Juho Kiuruvesi")


def test_the_country_map_follows_its_slider_and_leads_to_records(moves, live_server, page):
    open_study(page, f"{live_server.url}/study/")
    page.get_by_label("First year on the map").press("End")
    page.wait_for_selector("#maps[data-shown='1882']")
    expect(page.locator("#corridors-table tbody th")).to_have_text(
        ["Pielavesi → Maaninka", "Keitele → Pielavesi"]
    )
    address = page.url
    line = drawn(page, "map-corridors", "corridors")
    click_at(page, "map-corridors", line["x"][1], line["y"][1])
    expect(page.get_by_role("link", name="Juho Maaninka")).to_have_count(4)

    open_study(page, address)
    keitele = page.evaluate("Figures.data.map.frame.places.find(place => place.label === 'Keitele')")
    click_at(page, "map-net", keitele["x"], keitele["y"])
    assert filters(page).items() >= {"either_end": "keitele", "year_min": "1882"}.items()


@pytest.fixture
def phone(browser):
    context = browser.new_context(
        viewport={"width": 390, "height": 844}, locale="fi", has_touch=True, is_mobile=True
    )
    context.set_default_timeout(60_000)
    yield context.new_page()
    context.close()


def touch(page, *strokes):
    """Each stroke is one finger's start and end."""
    screen = page.context.new_cdp_session(page)
    for kind, part in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
        points = [{"x": x + part * (to_x - x), "y": y + part * (to_y - y)} for x, y, to_x, to_y in strokes]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_on_a_phone_the_map_is_dragged_and_pinched_and_its_view_is_kept(moves, live_server, phone):
    def middle_and_width():
        west, east = phone.locator("#map-net .plot").evaluate("plot => plot.layout.xaxis.range")
        return pytest.approx(((west + east) / 2, east - west), abs=2)

    open_study(phone, f"{live_server.url}/study/kuopio/")
    expect(phone.locator("#map-net .map-key")).to_contain_text("Ei lukua")
    assert phone.locator("#map-net .legend").count() == 0
    phone.locator("#map-net .plot").evaluate("plot => plot.scrollIntoView()")
    touch(phone, (100, 200, 220, 200))
    phone.wait_for_url("**map_view=*")
    dragged = [int(km) for km in filters(phone)["map_view"].split(",")]
    phone.wait_for_function("() => !document.querySelector('#map-net .plot')._dragging")
    touch(phone, (170, 200, 120, 200), (220, 200, 270, 200))
    phone.wait_for_url(lambda url: f",{dragged[2]}," not in url)
    x, _y, width, _height = (int(km) for km in filters(phone)["map_view"].split(","))
    assert width == pytest.approx(dragged[2] / 3, abs=1)

    phone.get_by_role("button", name="Näytä").click()
    phone.wait_for_url("**measure=*")
    phone.wait_for_selector("#maps[data-shown]")
    assert middle_and_width() == (x, width)
    phone.get_by_role("link", name="Oulun lääni").first.click()
    phone.go_back()
    phone.wait_for_selector("#maps[data-shown]")
    assert middle_and_width() == (x, width)

    open_study(phone, f"{live_server.url}/parishes/pielavesi/?q=Maaninka&measure=records")
    for figure in ("years-out", "map-destinations"):
        with phone.expect_download() as saving:
            phone.locator(f"#{figure}").get_by_role("button", name="SVG").click()
        saved = phone.context.new_page()
        saved.set_content(saving.value.path().read_text())
        title = saved.locator(".gtitle")
        expect(title).to_contain_text(
            re.compile("Pielavesi 1880–1882.*Nimi: Maaninka.*Muutto, .*luetteloista")
        )
        text, whole = title.bounding_box(), saved.locator("svg").first.bounding_box()
        assert text["y"] >= whole["y"]
        assert text["x"] + text["width"] <= whole["x"] + whole["width"]


def test_the_report_draws_itself_with_no_server(moves, page, tmp_path):
    call_command("study", "Pielavesi", out=tmp_path / "report.html", years="1880-1881")
    asked = []
    page.on(
        "request", lambda request: request.url.startswith(("data:", "blob:")) or asked.append(request.url)
    )
    open_study(page, (tmp_path / "report.html").as_uri())
    expect(page.get_by_role("heading", level=1)).to_have_text("Pielavesi 1880–1881")
    page.get_by_label("Last year on the map").press("Home")
    page.wait_for_selector("#maps[data-shown='1880']")
    assert len(drawn(page, "map-destinations", "places")["x"]) == 1
    assert asked == [page.url]
    assert page.locator("a[href]").count() == 0  # there is no portal for them to lead to


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["pielavsi"], "Did you mean .*pielavesi"),
        (["akaa"], "no public records"),
        (["akaa", "--years=x"], "a span"),
    ],
)
def test_the_report_command_names_what_is_wrong(db, arguments, said):
    with pytest.raises(CommandError, match=said):
        call_command("study", *arguments)
