from random import Random

import numpy as np
import pytest
from django.core.management import call_command

from extraction.training.linkage.books import Plan, make_books
from extraction.training.linkage.scores import Score, link
from records.filters.selection import Selection
from records.linking import tables
from records.linking.links import counterpart, relink
from records.linking.timeline import same_moves
from records.models import Link, Person, Record, StoredMatch
from tests.factories import make_book, make_record
from tests.support.country import make_country
from tests.support.named import store_book

pytestmark = pytest.mark.django_db


def leave(**fields):
    return make_record(make_book("pielavesi"), **{"place_id": "maaninka", "month": 11} | fields)


def arrive(parish="maaninka", **fields):
    usual = {"place_id": "pielavesi", "direction": "in", "name_text": "Dräng Johan Tickanen"}
    return make_record(make_book(parish), **usual | fields)


def remove(record):
    record.book.records.all().delete()
    relink(record.book)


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


def test_a_rival_in_a_later_book_undoes_the_link_and_its_removal_brings_it_back():
    departure, arrival = leave(), arrive()
    rival = arrive()
    assert counterpart(departure) is None
    remove(rival)
    assert counterpart(departure) == arrival


def test_a_birth_date_settles_between_namesakes():
    born = {"birth_year": 1850, "birth_month": 4, "birth_day": 2}
    arrive()
    arrival = arrive(**born)
    assert counterpart(leave(**born)) == arrival


def test_removing_a_books_records_removes_its_links_and_its_ids_from_the_courses():
    departure, arrival = leave(), arrive()
    remove(departure)
    assert list(Person.objects.values_list("life_course", flat=True)) == [arrival.people.get().pk]
    assert not Link.objects.exists()


def test_a_closed_departure_does_not_make_an_open_arrival_a_repeat(admin_user):
    leave(latest_year=1990)
    arrival = arrive()
    assert Link.objects.count() == 1
    assert counterpart(arrival) is None
    assert not Selection({"repeats": "only"}).records()


def test_whatever_the_order_of_books_corrections_and_removals_the_courses_are_those_of_a_fresh_start():
    region, rng = make_books(Plan("keitele", 3, range(1880, 1892), 4), seed=7), Random(7)
    books = [store_book(book) for book in rng.sample(region.books, len(region.books))]
    for book in books[:3]:
        ids = list(book.records.values_list("pk", flat=True))
        Person.objects.filter(record__in=rng.sample(ids, 10)).update(surname="Korhonen", birth_year=None)
        book.records.filter(pk__in=rng.sample(ids, 10)).update(place=None)
        book.records.filter(pk__in=rng.sample(ids, 10)).update(duplicate=True)
        relink(book)
    remove(books[-1].records.first())

    fresh = link(np.concatenate([tables.current_appearances(book.pk) for book in books]))
    alone = {pk: pk for pk in Person.objects.values_list("pk", flat=True)}
    expected = alone | {one.id: course[0].id for course in fresh.courses for one in course}
    assert dict(Person.objects.values_list("pk", "life_course")) == expected
    joining = StoredMatch.objects.exclude(probability=None)
    assert {(m.earlier, m.later): m.probability for m in joining} == fresh.probabilities
    moves = {(d.record, a.record) for course in fresh.courses for d, a in same_moves(course)}
    assert set(Link.objects.values_list("departure", "arrival")) == moves
    assert len(moves) > 20 and len(fresh.probabilities) > 1.5 * len(moves)

    Person.objects.update(life_course=0)
    call_command("reindex")
    linked = Person.objects.filter(record__duplicate=False).values_list("pk", "life_course")
    assert dict(linked).items() <= expected.items()


def test_departures_find_their_arrivals_through_misread_names_in_a_country_made_by_other_rules():
    parishes = ["pielavesi", "keitele", "maaninka", "kiuruvesi", "karttula", "nilsia"]
    make_country(parishes, range(1880, 1886), 1200, seed=5)
    ends = {
        way: dict(Record.objects.filter(direction=way).values_list("number", "pk")) for way in ("out", "in")
    }
    true = {(pk, ends["in"][number]) for number, pk in ends["out"].items() if number in ends["in"]}
    score = Score.of(set(Link.objects.values_list("departure", "arrival")), true)
    print(score)
    assert score.true > 200 and score.precision >= 0.98 and score.recall >= 0.85
