"""A record's id stays with its person when an opening's file is replaced."""

import pytest

from extraction.jobs.runs import go_back, refresh
from extraction.jobs.waiting import work_here
from extraction.review.correcting import correct
from records.models import Book, Opening, Record, Run
from tests.support import inputs
from tests.support.operating import BOOK, NAME_COLUMN, add, rows, write_opening

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["csv", "xml"])
def bring(request, tmp_path):
    def bring(table):
        if request.param == "xml":
            add(write_opening(tmp_path, table=table))
        else:
            add(inputs.write_files(tmp_path, {f"{BOOK}_1_left_1.csv": inputs.csv_text(table)}))
        return ids()

    return bring


def ids():
    return dict(Record.objects.values_list("name_text", "pk"))


def renamed(row, name):
    return [*row[:NAME_COLUMN], name, *row[NAME_COLUMN + 1 :]]


def test_ids_follow_their_people_past_a_row_that_is_added_or_dropped(bring, client):
    table = rows()
    before = bring(table)
    after = bring([renamed(table[0], "Renki Aapeli Lipponen"), *table])
    assert after.pop("Renki Aapeli Lipponen") not in before.values()
    assert after == before
    dropped = before.pop(table[2][NAME_COLUMN])
    assert bring(table[:2] + table[3:]) == before
    assert client.get(f"/api/v1/records/{dropped}/").status_code == 404


def test_a_respelt_name_keeps_its_id_and_another_name_does_not(bring):
    table = rows()
    before = bring(table)
    respelt = table[1][NAME_COLUMN].rpartition(" ")[0] + " Lipponen"
    after = bring(
        [table[0], renamed(table[1], respelt), renamed(table[2], "Renki Aapeli Ruotsi"), *table[3:]]
    )
    assert after[respelt] == before[table[1][NAME_COLUMN]]
    assert after["Renki Aapeli Ruotsi"] not in before.values()


def test_a_page_of_other_people_gets_no_old_id_and_going_back_restores_them(bring, client):
    before, first = bring(rows(1)), Run.objects.get()
    after = bring(rows(7))
    refresh([Book.objects.get().pk])
    work_here()
    assert ids() == after
    assert {client.get(f"/api/v1/records/{pk}/").status_code for pk in before.values()} == {404}
    go_back(first)
    work_here()
    assert ids() == before


def test_a_name_that_a_reviewer_retypes_keeps_its_id(bring, admin_user):
    before = bring(rows())
    document = Opening.objects.get().published_document()
    correct(document, (0, 2, NAME_COLUMN), "Piika Liisa Ruotsi", author=admin_user, version=0)
    work_here()
    assert ids()["Piika Liisa Ruotsi"] == before[rows()[2][NAME_COLUMN]]
