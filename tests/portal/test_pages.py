import pytest
from django.template.loader import render_to_string
from lxml import html

from records.store.visibility import last_public_year
from tests.factories import make_book, make_records


def holdings(response):
    stats = html.fromstring(response.content).xpath("//dl[@class = 'stats']/div")
    return {stat.findtext("dt"): stat.findtext("dd") for stat in stats}


def test_home_counts_what_the_visitor_can_find(db, client, admin_client):
    recent = last_public_year() + 1
    make_records([{"year": 1875}, {"year": None}, {"year": 1800, "duplicate": True}])
    make_records([{"year": 1899}, {"year": recent}], make_book(None))
    assert holdings(client.get("/")) == {
        "records": "3",
        "books": "2",
        "parish": "1",
        "years covered": "1875–1899",
    }
    assert holdings(admin_client.get("/"))["records"] == "4"


@pytest.mark.parametrize("address", ["/", "/parishes/", "/books/"])
def test_an_empty_site_says_how_to_begin(db, client, address):
    assert "muutto add" in client.get(address).text


def test_reading_sets_no_cookie(db, client):
    assert not any(client.get(address).cookies for address in ("/", "/about/", "/records/"))


def test_choosing_a_language_returns_to_the_same_page_of_this_site(db, client):
    assert client.post("/language/", {"language": "fi", "next": "/records/?q=Juho"}).url == "/records/?q=Juho"
    assert '<html lang="fi">' in client.get("/about/").text
    assert client.post("/language/", {"language": "sv", "next": "https://elsewhere.example/"}).url == "/"


@pytest.mark.parametrize("name", ["400", "403", "403_csrf", "404", "500"])
def test_error_pages_need_neither_a_request_nor_the_database(name):
    assert f"Error {name[:3]}" in render_to_string(f"{name}.html")
