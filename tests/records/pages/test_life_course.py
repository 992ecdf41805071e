"""Along a life course, as a visitor and as a reviewer."""

import csv
import io

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.auth.models import Group
from playwright.sync_api import expect

from records.linking.links import relink
from records.models import Link, Person, Verdict
from tests.factories import make_book, make_record
from tests.records.pages.test_browser import DESK, PHONE, follow, row_in, tab_to

JUHO = {"given_names": "Juho", "surname": "Tuompo", "name_text": "Renki Juho Tuompo", "birth_year": 1855}
JUHO |= {"birth_month": 4, "birth_day": 2, "sex": "male"}
WIFE = {"others": [{"relation": "wife", "given_names": "Kaisa", "surname": "Tuompo", "sex": "female"}]}
ENTRIES = "//article/h3"


@pytest.fixture
def life(scanned):
    """Pielavesi to Keitele in both books, on to Viitasaari with a wife, and back home."""
    moves = [
        ("pielavesi", {"direction": "out", "place_id": "keitele", "year": 1880, "month": 11}),
        (
            "keitele",
            {"direction": "in", "place_id": "pielavesi", "year": 1880, "month": 12, "surname": "Tuornpo"},
        ),
        ("keitele", {"direction": "out", "place_id": "viitasaari", "year": 1883, "month": 3} | WIFE),
        ("pielavesi", {"direction": "in", "place_id": "kuopio", "year": 1888, "month": 5} | WIFE),
    ]
    records = []
    for number, (parish, move) in enumerate(moves):
        rows = [
            {"name_text": f"Piika Liisa {'ABCD'[number] * 3}", "year": move["year"], "place_id": None}
        ] * 3
        rows[number % 3] = JUHO | move
        records.append(scanned(*rows, parish=parish)[number % 3])
    return records


@pytest.fixture
def reviewer(client, django_user_model):
    user = django_user_model.objects.create_user("aino")
    user.groups.add(Group.objects.get_or_create(name="Reviewers")[0])
    client.force_login(user)
    return user


def person(record):
    return Person.objects.get(record=record, position=0)


def address(record):
    return f"/life-courses/{person(record).pk}/"


def judge(client, records, **form):
    ids = [person(record).pk for record in records]
    return client.post(f"/review/life-courses/{ids[0]}/", {"persons": ids} | form, follow=True)


def together(records):
    return len({person(record).life_course for record in records}) == 1


def test_the_page_has_the_moves_in_order_the_company_the_reasons_and_the_gaps(life, visit):
    page = visit(visit(f"/records/{life[2].pk}/").link("Follow Juho Tuompo"))
    assert page.texts("//ol[@class='moves']/li/h2") == [
        "1 1880: Pielavesi → Keitele",
        "2 1883: Keitele → Viitasaari",
        "3 1888: Kuopio → Pielavesi",
    ]
    assert page.texts("//*[@class='place']") == ["Pielavesi", "Keitele", "Viitasaari", "Kuopio"]
    for said in ("A suggestion", "The date of birth is the same", "as if one were misread", "How they came"):
        assert said in page.text
    assert "Kaisa Tuompo" in visit(page.link("Kaisa Tuompo")).texts("//h1")
    assert "Confirm" not in page.text


def test_life_course_is_equal_in_the_api_and_the_download(life, client):
    listed = client.get("/api/v1/persons/?birth_year_min=1855").json()["results"]
    text = client.get("/api/v1/persons.csv?birth_year_min=1855").getvalue().decode("utf-8-sig")
    courses = [int(row["life_course"]) for row in (*listed, *csv.DictReader(io.StringIO(text)))]
    assert courses == [person(life[0]).pk] * 8


def test_a_departure_with_no_arrival_says_whether_the_other_book_is_here(life, visit):
    assert "The book of Viitasaari for 1883 is not here" in visit(address(life[0])).text
    book = make_book("viitasaari")
    page = visit(address(life[0]))
    assert "A book of Viitasaari covers 1883" in page.text and page.link(book.title) == f"/books/{book.slug}/"
    stranger = {"name_text": "Eeva Remes", "direction": "in", "year": 1883}
    _, spring, _ = (make_record(book, month=month, **stranger) for month in (1, 4, 9))
    page = visit(address(life[0]))
    assert page.link("Turn to its pages") == f"/openings/{spring.opening_id}/"
    assert "3 records" in visit(page.link("List that year")).text


def test_the_address_lasts_when_an_earlier_entry_comes_and_when_the_first_goes(life, visit):
    first = address(life[0])
    earlier = make_record(make_book("pielavesi"), direction="in", place_id="nilsia", year=1877, **JUHO)
    assert len(visit(first).texts(ENTRIES)) == 5
    newer = address(earlier)
    for record in (life[0], earlier):
        record.book.records.all().delete()
        relink(record.book)
    assert len(visit(first).texts(ENTRIES)) == len(visit(newer).texts(ENTRIES)) == 3


def test_closed_entries_change_nothing_that_the_public_sees(life, client, admin_client):
    addresses = [*map(address, life), *(f"/records/{record.pk}/" for record in life), "/api/v1/persons.csv"]

    def answers():
        pages = (client.get(each, follow=True).getvalue().decode() for each in addresses)
        return [
            [line for line in page.splitlines() if "csrf" not in line and "nonce" not in line]
            for page in pages
        ]

    books = make_book("viitasaari"), make_book("keitele"), make_book("pielavesi")
    before, closed = answers(), JUHO | {"latest_year": 1990}
    hidden = [
        make_record(books[0], direction="in", place_id="keitele", year=1883, month=4, **closed),
        make_record(books[2], direction="in", place_id="nilsia", year=1877, **closed),
    ]
    assert admin_client.get(address(life[0])).text.count("<article") == 6
    assert answers() == before
    assert {client.get(address(record)).status_code for record in hidden} == {404}
    gone = address(hidden[0])
    books[0].records.all().delete()
    relink(books[0])
    assert (client.get(gone).status_code, admin_client.get(gone).status_code) == (404, 302)
    make_record(books[1], direction="in", place_id="pielavesi", year=1880, month=11, **closed)  # a rival
    assert answers() == before


def test_a_reviewer_confirms_parts_and_undoes(life, client, reviewer, visit):
    assert "A reviewer has confirmed" in judge(client, life).text
    assert Link.objects.get().score == 1
    judge(client, life, part="", ticked=[person(record).pk for record in life[2:]])
    for record in life:
        relink(record.book, anew=True)
    assert together(life[:2]) and together(life[2:]) and not together(life)
    assert "Perhaps the same person" not in visit(address(life[0])).text
    listed = visit("/review/life-courses/").text
    assert "Different people" in listed and "No longer fits" in listed and "aino" in listed
    for verdict in Verdict.objects.order_by("-pk"):
        client.post(f"/review/verdicts/{verdict.pk}/undo/")
        assert together(life)
    assert "A suggestion" in visit(address(life[0])).text
    assert Verdict.objects.filter(undone_by=reviewer).count() == 2


def test_a_reviewer_joins_what_linking_missed_but_not_the_impossible(life, client, reviewer, visit):
    book = make_book("oulu")
    missed = make_record(book, name_text="Jussi Mäkelä", year=1885)
    offered = visit(
        f"/review{address(life[0])}join/", record=f"https://muutto.example/records/{missed.pk}/#x"
    )
    assert len(offered.tree.xpath("//input[@name='persons']")) == 5
    judge(client, [*life, missed])
    assert together([*life, missed])
    for fields, why in (
        ({"birth_year": 1860, "year": 1890}, "dates of birth differ"),
        ({}, "two places at once"),
    ):
        other = make_record(book, name_text="Pekka Remes", place_id="kemi", **fields)
        assert why in judge(client, [*life, other]).text
    assert "but not all" in judge(client, life, part="").text
    assert client.post(f"/review{address(life[0])}", {"persons": "x"}).status_code == 400
    assert Verdict.objects.count() == 1

    Person.objects.filter(record=missed).update(birth_year=1860)  # as a correction would
    relink(book)
    assert together(life) and not together([*life, missed])


def test_only_reviewers_judge_and_only_what_they_may_see(life, client, django_user_model, request):
    closed = make_record(make_book("oulu"), name_text="Jussi Salainen", year=1990)
    client.force_login(django_user_model.objects.create_user("eino"))
    assert judge(client, life).status_code == 403
    request.getfixturevalue("reviewer")
    assert "have changed" in judge(client, [*life, closed]).text
    assert "Salainen" not in client.get(f"/review{address(life[0])}join/?record={closed.pk}").text
    assert not Verdict.objects.exists()


@pytest.mark.parametrize("size", [DESK, PHONE], ids=["desk", "phone"])
def test_along_a_life_course_in_a_browser(page, live_server, life, row_shown, size, tmp_path):
    page.set_viewport_size(size)
    page.goto(f"{live_server.url}/records/{life[1].pk}/")
    page.get_by_role("link", name="Follow Juho").click()
    expect(page.locator("article:target")).to_be_in_viewport()
    expect(page.get_by_role("img", name="A map of the moves")).to_be_visible()
    assert [row_in(cut, row_shown) for cut in page.locator(".cut img:first-child").all()] == [0, 1, 2, 0]
    page.get_by_text("Why we think").first.click()
    expect(page.get_by_text("Each book names the other’s parish")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
    assert Axe().run(page).violations_count == 0
    page.screenshot(path=tmp_path / "life-course.png", full_page=True)
    page.get_by_role("link", name="See the whole opening").last.click()
    expect(page).to_have_url(f"{live_server.url}/openings/{life[3].opening_id}/#record-{life[3].pk}")


def test_along_a_life_course_and_confirming_it_by_keyboard(
    page, live_server, life, client, reviewer, tmp_path
):
    page.context.add_cookies(
        [{"name": k, "value": v.value, "url": live_server.url} for k, v in client.cookies.items()]
    )
    page.goto(f"{live_server.url}/records/{life[0].pk}/")
    tab_to(page, "Follow Juho", most=35)
    follow(page)
    tab_to(page, "Why we think", most=8)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Each book names the other’s parish")).to_be_visible()
    tab_to(page, "Confirm", most=25)
    follow(page)
    expect(page.get_by_text("A reviewer has confirmed")).to_be_visible()
    assert Axe().run(page).violations_count == 0
    page.screenshot(path=tmp_path / "confirmed.png", full_page=True)
    tab_to(page, "Kaisa Tuompo", most=30)
    follow(page)
    expect(page.get_by_role("heading", level=1)).to_have_text("Kaisa Tuompo")
