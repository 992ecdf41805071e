import pytest

from records.filters.selection import Selection
from records.linking.links import counterpart, relink
from records.models import Link
from records.signals import records_changed
from tests.factories import make_book, make_record

pytestmark = pytest.mark.django_db


def leave(**fields):
    return make_record(make_book("pielavesi"), **{"place_id": "maaninka", "month": 11} | fields)


def arrive(parish="maaninka", **fields):
    usual = {"place_id": "pielavesi", "direction": "in", "name_text": "Dräng Johan Tickanen"}
    return make_record(make_book(parish), **usual | fields)


def test_a_departure_and_its_arrival_suggest_each_other_and_count_once():
    departure, arrival = leave(), arrive(year=1881)
    assert (counterpart(departure), counterpart(arrival)) == (arrival, departure)
    assert list(Selection({"repeats": "exclude"}).records()) == [departure]


def test_a_misreading_and_a_bare_town_name_do_not_part_them():
    arrival = arrive("kuopion-msrk", name_text="Juho Tikkauen")
    assert counterpart(leave(place_id="kuopio")) == arrival


@pytest.mark.parametrize(
    "different",
    [
        {"name_text": "Juho Korhonen"},
        {"name_text": "Anna Tikkanen"},
        {"name_text": "Juho Pekanpoika Tikkanen"},
        {"name_text": "Renki Juho"},
        {"year": 1879},
        {"year": 1882},
        {"month": 3},
        {"birth_year": 1851},
        {"place_id": "keitele"},
        {"direction": "out"},
        {"duplicate": True},
    ],
    ids=str,
)
def test_no_link_where_something_disagrees_or_too_little_agrees(different):
    leave(birth_year=1850)
    arrive(**different)
    assert not Link.objects.exists()


def test_a_rival_in_a_later_book_undoes_the_link_and_says_so():
    departure, arrival = leave(), arrive()
    told = []

    def listen(book, **_):
        told.append(book)

    records_changed.connect(listen)
    arrive()
    assert counterpart(departure) is None
    assert arrival.book in told


def test_a_birth_date_settles_between_namesakes():
    born = {"birth_year": 1850, "birth_month": 4, "birth_day": 2}
    arrive()
    arrival = arrive(**born)
    assert counterpart(leave(**born)) == arrival


def test_removing_a_books_records_removes_its_links():
    departure, _ = leave(), arrive()
    departure.book.records.all().delete()
    relink(departure.book)
    assert not Link.objects.exists()
