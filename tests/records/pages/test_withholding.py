"""The embargo and private scans, route by route."""

import pytest

from records.models import RetiredRecord
from records.store.visibility import last_public_year
from tests.factories import make_book, make_record

SECRET = "Salainen"


@pytest.fixture(params=["recent", "of unknown year"])
def mixed(request, scanned):
    """An opening whose middle entry is under embargo, and in the household of the first."""
    recent = last_public_year() + 1
    year = recent if request.param == "recent" else None
    old, young, _ = scanned({}, {"name_text": f"Aino {SECRET}", "year": year}, last_year=recent)
    young.household = old.pk
    young.save(update_fields=["household"])
    return old, young


def pictures(record):
    return [f"/records/{record.pk}/row-1.jpg", f"/openings/{record.opening_id}/scan.jpg"]


def pages_around(record):
    return ["/records/", "/records/?q=Aino", f"/records/{record.pk}/", f"/openings/{record.opening_id}/"]


def test_no_page_names_or_links_to_an_embargoed_entry(mixed, visit):
    old, young = mixed
    for address in pages_around(old):
        source = visit(address).source
        assert SECRET not in source
        assert f"/records/{young.pk}/" not in source
        assert '.jpg"' not in source
    assert "Wäisänen" not in visit(f"/records/{young.pk}/", status=404).source
    assert old.name_text in visit(f"/openings/{old.opening_id}/").text
    assert "2 departures" in visit(f"/books/{old.book.slug}/").text


def test_neither_the_scan_nor_a_neighbours_cut_is_served_even_from_the_cache(mixed, client, admin_client):
    for address in {picture for record in mixed for picture in pictures(record)}:
        for_staff = admin_client.get(address)
        assert for_staff.status_code == 200
        assert "private" in for_staff["Cache-Control"]
        assert client.get(address).status_code == 404
        assert client.get(address, headers={"If-None-Match": for_staff["ETag"]}).status_code == 404


def test_staff_see_everything(mixed, admin_client):
    for address in pages_around(mixed[0]):
        assert SECRET in admin_client.get(address).text


def test_an_account_is_not_enough(mixed, client, django_user_model):
    client.force_login(django_user_model.objects.create_user("visitor"))
    assert client.get(f"/records/{mixed[1].pk}/").status_code == 404


def test_an_opening_without_records_in_a_recent_book_shows_no_cells(scanned, visit, client):
    opening = scanned(last_year=last_public_year() + 1)[0].opening
    opening.records.all().delete()
    assert "Tikkanen" not in visit(f"/openings/{opening.pk}/").source
    assert client.get(f"/openings/{opening.pk}/scan.jpg").status_code == 404


def test_a_retired_id_does_not_lead_to_an_embargoed_successor(mixed, client):
    young = mixed[1]
    RetiredRecord.objects.create(id=900_001, opening=young.opening, table=0, row=1, successor=young.pk)
    assert client.get("/records/900001/").url.startswith("/openings/")


def test_an_embargoed_arrival_is_not_suggested(db, visit, admin_client):
    year = last_public_year()
    departure = make_record(year=year, place_id="keitele")
    make_record(make_book("keitele"), year=year + 1, direction="in", place_id="pielavesi")
    assert "A suggestion" in admin_client.get(f"/records/{departure.pk}/").text
    assert "A suggestion" not in visit(f"/records/{departure.pk}/").text


def test_withdrawing_a_books_scans_takes_effect_at_once(scanned, client, visit):
    record = scanned()[0]
    assert [client.get(address).status_code for address in pictures(record)] == [200, 200]
    record.book.scans_public = False
    record.book.save()
    assert [client.get(address).status_code for address in pictures(record)] == [404, 404]
    opening = visit(f"/openings/{record.opening_id}/")
    assert not opening.tree.xpath("//main//img")
    assert record.name_text in opening.texts("//td[@data-cell]")
    assert "not public here" in visit(f"/records/{record.pk}/").text


def test_the_stored_file_has_no_address(scanned, client):
    name = scanned()[0].opening.scan.name
    for prefix in ("", "/media", "/static", "/scans"):
        assert client.get(f"{prefix}/{name}").status_code == 404
