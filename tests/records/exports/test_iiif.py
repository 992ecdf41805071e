import io

import pytest
from PIL import Image

from records.models import Book
from tests.factories import make_book, make_opening, make_record
from tests.support.faulty_pages import ENTRIES, HEIGHT, WIDTH, publish_page, reading, top_of

pytestmark = pytest.mark.django_db


def canvases(client, book):
    return client.get(f"/api/v1/books/{book.pk}/manifest.json").json()["items"]


def texts(canvas):
    return [one["body"]["value"] for page in canvas.get("annotations", ()) for one in page["items"]]


def test_a_canvas_has_its_scan_and_its_entries_and_any_site_may_load_them(client):
    (canvas,) = canvases(client, publish_page(reading()).book)
    assert texts(canvas) == [" · ".join(filter(None, entry)) for entry in ENTRIES]
    assert canvas["annotations"][0]["items"][1]["target"] == f"{canvas['id']}#xywh=40,{top_of(2)},1200,50"
    scan = client.get(canvas["items"][0]["items"][0]["body"]["id"], headers={"Origin": "http://localhost:1"})
    assert scan["Access-Control-Allow-Origin"] == "*"
    assert Image.open(io.BytesIO(scan.content)).size == (canvas["width"], canvas["height"]) == (WIDTH, HEIGHT)
    assert Image.open(io.BytesIO(client.get(canvas["thumbnail"][0]["id"]).content)).width < WIDTH
    assert client.get(canvas["seeAlso"][0]["id"]).status_code == 200


def test_private_scans_and_young_entries_are_left_out(client, admin_client):
    opening = publish_page(reading())
    Book.objects.update(scans_public=False)
    (canvas,) = canvases(client, opening.book)
    assert (canvas["items"], "thumbnail" in canvas, len(texts(canvas))) == ([], False, len(ENTRIES))

    Book.objects.update(scans_public=True)
    opening.records.filter(number=8).update(latest_year=1990)
    (canvas,) = canvases(client, opening.book)
    assert (canvas["items"], "seeAlso" in canvas, len(texts(canvas))) == ([], False, len(ENTRIES) - 1)
    assert len(texts(canvases(admin_client, opening.book)[0])) == len(ENTRIES)


def test_text_without_geometry_has_a_canvas_and_stays_text(client):
    book = make_book()
    assert client.get(f"/api/v1/books/{book.pk}/manifest.json").status_code == 404
    make_record(opening=make_opening(book), name_text="<b>Juho")
    (canvas,) = canvases(client, book)
    assert (canvas["width"] > 0, texts(canvas)) == (True, ["‹b›Juho"])
