from io import BytesIO

import pytest
from PIL import Image

from records.models import Correction, Duplicate, RetiredRecord
from tests.factories import make_book, make_record, make_records


def field(page, label):
    return page.texts(f"//table[contains(@class, 'fields')]//tr[th = '{label}']/td")


@pytest.mark.parametrize("turned", [False, True])
def test_each_record_shows_its_own_row(scanned, visit, client, row_shown, turned):
    for row, record in enumerate(scanned(turned=turned)):
        (picture,) = visit(f"/records/{record.pk}/").tree.xpath("//figure//img[1]/@src")
        assert row_shown(client.get(picture).content) == row


def test_a_cut_follows_its_box_when_the_book_is_read_again(scanned, client, row_shown):
    first, _, third = scanned()
    address = f"/records/{first.pk}/row-1.jpg"
    etag = client.get(address)["ETag"]
    assert client.get(address, headers={"If-None-Match": etag}).status_code == 304
    first.boxes = third.boxes
    first.save(update_fields=["boxes"])
    assert row_shown(client.get(address, headers={"If-None-Match": etag}).content) == 2


def test_a_dark_photograph_is_brightened_in_the_cut_but_not_in_the_scan(scanned, client, row_shown):
    record = scanned(paper=(130, 70, 20))[1]
    cut = client.get(f"/records/{record.pk}/row-1.jpg").content
    scan = client.get(f"/openings/{record.opening_id}/scan.jpg").content
    assert row_shown(cut) == 1
    assert Image.open(BytesIO(cut)).convert("L").getpixel((700, 70)) > 200
    assert Image.open(BytesIO(scan)).getpixel((700, 70)) == pytest.approx((130, 70, 20), abs=3)


def test_a_cut_is_made_once(scanned, client):
    record = scanned()[0]
    made = client.get(f"/records/{record.pk}/row-1.jpg").content
    record.opening.scan.storage.delete(record.opening.scan.name)
    assert client.get(f"/records/{record.pk}/row-1.jpg").content == made


def test_a_lost_scan_is_logged_and_not_a_crash(scanned, client, caplog):
    record = scanned()[0]
    record.opening.scan.storage.delete(record.opening.scan.name)
    assert client.get(f"/records/{record.pk}/row-1.jpg").status_code == 404
    assert record.opening.image in caplog.text


def test_boxes_off_the_scan(scanned, visit, client):
    outside, over_the_edge, _ = scanned({"boxes": [[3000, 10, 3100, 50]]}, {"boxes": [[-20, -5, 2100, 50]]})
    assert "not known where on the scan" in visit(f"/records/{outside.pk}/").text
    assert client.get(f"/records/{outside.pk}/row-1.jpg").status_code == 404
    assert [client.get(f"/records/{over_the_edge.pk}/row-{n}.jpg").status_code for n in range(3)] == [
        404,
        200,
        404,
    ]


def test_fields_are_given_as_written_and_as_understood(db, visit):
    record = make_record(
        month=2,
        day=30,
        place_id="kuopio",
        place_text="Kuopio",
        place_candidates=[["kuopio", 0.6], ["kuhmo", 0.3]],
        written={"date": "30/2", "place": '"'},
        inferred={"year": "heading", "place_text": "ditto"},
        doubtful={"place_id": "ambiguous"},
    )
    page = visit(f"/records/{record.pk}/")
    assert field(page, "Date entered") == [
        "30/2",
        "30 February 1880 inferred Year: Taken from a heading on the page.",
    ]
    written, understood = field(page, "Left for")
    assert written == '"'
    assert understood.startswith("Kuopio inferred A ditto mark")
    assert "doubtful More than one" in understood
    assert understood.endswith("It could also be Kuhmo.")
    assert not field(page, "Date of birth")


def test_an_unsure_word_is_shown_with_its_probability_and_runners_up(db, visit):
    readings = [
        {"text": "Anna", "probability": 0.99, "runners_up": []},
        {"text": "Salonen,", "probability": 0.55, "runners_up": [["Palonen", 0.3], ["Halonen", 0.1]]},
    ]
    record = make_record(name_readings=readings, surname="Salonen", doubtful={"surname": "unsure_reading"})
    page = visit(f"/records/{record.pk}/")
    assert field(page, "Name")[1].endswith("“Salonen” is 55% sure. It could also read Palonen, Halonen.")
    assert "“Anna”" not in field(page, "Name")[1]
    assert "doubtful The writing may have been misread" in field(page, "Surname")[-1]


def test_unknown_is_said_to_be_unknown(db, visit):
    record = make_record(make_book(None), name_text="", year=None, direction="")
    page = visit(f"/records/{record.pk}/")
    assert [field(page, label)[1] for label in ("Name", "Date entered", "Direction")] == ["Unknown"] * 3
    assert "None" not in page.text


def test_citation_and_source(scanned, visit, settings):
    settings.PUBLIC_URL = "https://muutto.example"
    record = scanned(title="Pielavesi 1875–1890")[1]
    record.opening.sshy_url = "https://sshy.example/1.htm"
    record.opening.save()
    page = visit(f"/records/{record.pk}/")
    assert page.texts("//*[@id='citation']")[0].startswith(
        "Pielavesi 1875–1890, image 1, left page, entry 2, 1880: Piika Maria Wäisänen. "
        f"Muutto, record {record.pk}, https://muutto.example/records/{record.pk}/ (accessed"
    )
    assert page.link("SSHY") == "https://sshy.example/1.htm"
    assert "built-in reader" in page.text


def test_a_readers_folder_is_not_shown(scanned, visit):
    record = scanned()[0]
    record.opening.documents.update(reader="/srv/private/hand-3")
    text = visit(f"/records/{record.pk}/").text
    assert "hand-3" in text
    assert "/srv" not in text


def test_a_made_up_book_is_marked_wherever_it_shows(scanned, visit):
    record = scanned(made_up=True)[0]
    pages = ["/", "/records/", "/books/", "/parishes/", f"/books/{record.book.slug}/"]
    for address in [*pages, f"/records/{record.pk}/", f"/openings/{record.opening_id}/"]:
        assert visit(address).texts("//*[contains(@class, 'made-up')]"), address
    assert visit(f"/records/{record.pk}/").texts("//*[@id='citation']")[0].startswith("Made-up example")


def test_household_is_shown_from_each_member(db, visit):
    head, wife, stranger = make_records([{"name_text": name} for name in ("Pekka", "Anna", "Matti")])
    wife.household = head.pk
    wife.save(update_fields=["household"])
    members = "//section[h2 = 'Moved together']//li/a"
    assert visit(f"/records/{head.pk}/").texts(members) == ["Pekka", "Anna"]
    assert visit(f"/records/{wife.pk}/").texts(members) == ["Pekka", "Anna"]
    assert not visit(f"/records/{stranger.pk}/").texts(members)


def test_the_other_parishs_entry_is_only_a_suggestion(db, visit):
    departure = make_record(place_id="keitele", given_names="Juho", surname="Tikkanen")
    arrival = make_record(
        make_book("keitele"), name_text="Johan Andersson Tikkanen", direction="in", place_id="pielavesi"
    )
    page = visit(f"/records/{departure.pk}/")
    assert page.link("Johan Andersson Tikkanen") == f"/records/{arrival.pk}/"
    assert "A suggestion" in page.text
    assert "Johan Andersson Tikkanen" in visit(page.link("Follow Juho Tikkanen")).text


def test_a_retired_id_leads_to_its_successor_or_its_opening(scanned, client, visit):
    record = scanned()[0]
    for pk, successor in ((900_001, record.pk), (900_002, None)):
        RetiredRecord.objects.create(id=pk, opening=record.opening, table=0, row=0, successor=successor)
    assert client.get("/records/900001/").url == f"/records/{record.pk}/?retired=900001"
    assert client.get("/records/900002/").url == f"/openings/{record.opening_id}/?retired=900002"
    assert "since record 900001" in visit("/records/900001/").text


def test_a_duplicate_keeps_its_address(db, visit):
    copy, original = make_record(duplicate=True), make_record()
    Duplicate.objects.create(copy=copy.opening, original=original.opening)
    assert visit(f"/records/{copy.pk}/").link("See that copy") == f"/openings/{original.opening_id}/"


def test_a_field_says_when_a_person_has_checked_it(scanned, visit):
    checked, other, _ = scanned()
    Correction.objects.create(
        opening=checked.opening, table=0, row=0, column=2, box=[700, 200, 950, 300], text="Kuopioon"
    )
    assert field(visit(f"/records/{checked.pk}/"), "Left for")[0] == "Kuopioon Checked by a person"
    assert "Checked by a person" not in visit(f"/records/{other.pk}/").text


@pytest.mark.parametrize("address", ["/records/1/", f"/records/{10**30}/", f"/openings/{10**30}/scan.jpg"])
def test_no_such_record(visit, address):
    assert "There is no such page" in visit(address, status=404).text
