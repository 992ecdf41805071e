import gzip
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from records.models import Record
from records.store.editions import current_edition, watched_tables
from tests.support.ledger import publish_ledger

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def record():
    return publish_ledger(["Kuopioon", "Karttulaan"]).records.earliest("position")


def tables_read(client, address, **options):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(address, **options).status_code == 200
    names = {name for query in queries for name in re.findall(r"\w+", query["sql"])}
    return names.intersection(connection.introspection.table_names()) - {
        "records_allowance",
        "records_edition",
    }


def test_a_kept_page_reads_only_what_is_watched_and_is_then_not_made_again(client, record):
    pages = ["/", "/records/?q=Matti", f"/records/{record.pk}/", f"/openings/{record.opening_id}/", "/books/"]
    pages += [f"/books/{record.book.slug}/", "/parishes/", f"/parishes/{record.parish_id}/", "/study/"]
    pages += [f"/life-courses/{record.people.get().life_course}/", "/api/v1/records/", "/api/v1/books/"]
    for address in pages:
        assert set() < tables_read(client, address) <= watched_tables(), address
        assert not tables_read(client, address) - {"records_book"}, address  # whether an upgrade is due


def test_closing_a_record_by_any_means_takes_it_off_at_once(client, record):
    address = f"/records/{record.pk}/"
    assert client.get(address).text == client.get(address).text
    with connection.cursor() as cursor:
        cursor.execute("UPDATE records_record SET latest_year = 1990")
    assert client.get(address).status_code == 404


def test_a_longer_embargo_and_another_language_get_pages_of_their_own(client, record, settings):
    address = f"/records/{record.pk}/"
    assert 'lang="en"' in client.get(address).text
    assert '<html lang="fi"' in client.get(address, headers={"Accept-Language": "fi"}).text
    settings.MUUTTO_EMBARGO_YEARS = 200
    assert client.get(address).status_code == 404


def test_staff_leave_no_page_for_the_public_and_get_none_of_theirs(client, admin_client, record):
    Record.objects.update(latest_year=1990)
    counts = [len(each.get("/api/v1/records/").json()["results"]) for each in (admin_client, client) * 2]
    assert counts == [2, 0, 2, 0]


def test_writers_do_not_wait_for_each_other_and_each_commit_is_a_new_edition(cluster, record):
    seen = [current_edition()]
    with cluster.connect() as slow:
        with slow.transaction():
            slow.execute("UPDATE records_book SET title = 'Slow'")
            assert current_edition() == seen[0]
            Record.objects.update(notes="quick")
            seen.append(current_edition())
        seen.append(current_edition())
    assert len(set(seen)) == 3


def test_a_kept_page_is_the_same_packed_or_not(client, record):
    address, packed = f"/records/{record.pk}/", {"Accept-Encoding": "gzip, br"}
    made, kept = (client.get(address, headers=packed) for _ in range(2))
    assert made["Content-Encoding"] == kept["Content-Encoding"] == "gzip"
    assert "Accept-Encoding" in kept["Vary"]
    assert gzip.decompress(made.content) == gzip.decompress(kept.content) == client.get(address).content
    assert client.get(address, headers=packed | {"If-None-Match": made["ETag"]}).status_code == 304
