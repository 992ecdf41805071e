import pytest
from django.db.models.functions import Now

from extraction.jobs import states
from extraction.jobs.execution import execute
from extraction.jobs.waiting import work_here
from extraction.jobs.worker_options import WorkerOptions
from extraction.models import Job, Worker
from extraction.review.correcting import THICK_BOOK, correct
from records.domain.columns import RECORD_COLUMNS
from tests.factories import make_opening
from tests.support.ledger import NAME, PLACE, publish_ledger

DAY, MALES = 2, 5


@pytest.fixture
def opening(db):
    opening = publish_ledger(["Kuopioon", "Karttulaan", '"', "Iisalmeen"])
    for number in range(THICK_BOOK):
        make_opening(opening.book, number=opening.number + number + 1)
    return opening


def do_what_is_due():
    worker = Worker.objects.create(host="test", pid=1, queues=["cpu"])
    while job := states.claim(worker):
        execute(job, WorkerOptions())


def second_record(client, opening):
    shown = client.get(f"/api/v1/records/{opening.records.get(row=2).pk}/").json()
    return {column.name: shown[column.name] for column in RECORD_COLUMNS}


@pytest.mark.parametrize(
    ("column", "text", "field", "value"),
    [
        (NAME, "Torppari Nikodemus Tuompo", "surname", "Tuompo"),
        (PLACE, "Nilsiään", "place_id", "nilsia"),
        (MALES, "3", "males", 3),
    ],
)
def test_a_cell_shows_before_the_book_is_interpreted_as_it_will_after(
    opening, admin_user, client, column, text, field, value
):
    correct(opening.published_document(), (0, 2, column), text, author=admin_user, version=0)
    do_what_is_due()
    amended = second_record(client, opening)
    assert amended[field] == value
    assert Job.objects.unfinished().update(not_before=Now()) == 1
    work_here()
    assert second_record(client, opening) | {"company": ""} == amended | {"company": ""}


def test_an_amended_name_is_found_by_search(opening, admin_user, client):
    correct(
        opening.published_document(), (0, 2, NAME), "Renki Nikodemus Tuompo", author=admin_user, version=0
    )
    do_what_is_due()
    assert [
        one["given_names"] for one in client.get("/api/v1/persons/?surname=Tuompo").json()["results"]
    ] == ["Nikodemus"]


@pytest.mark.parametrize(("column", "text"), [(DAY, "9"), (NAME, "Renki Juho Aho s. 1950")])
def test_what_may_bear_on_the_embargo_has_the_whole_book_interpreted_at_once(
    opening, admin_user, column, text
):
    correct(opening.published_document(), (0, 2, column), text, author=admin_user, version=0)
    do_what_is_due()
    assert not Job.objects.unfinished().exists()
    assert text in opening.records.get(row=2).written.values()
