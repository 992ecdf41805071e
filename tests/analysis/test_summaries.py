from random import Random

import pytest
from django.core.management import call_command
from django.db import transaction

from analysis.models import Tally
from analysis.places import Places, Shown
from analysis.summaries.counts import SUMS, AreaCounts, Window
from analysis.summaries.moves import two_figures
from analysis.summaries.routes import all_routes, largest_routes, ranked
from analysis.summaries.topics import Topic
from records.linking.links import relink
from records.models import Book, Parish
from records.signals import records_changed
from tests.factories import make_record


def tallies():
    return set(Tally.objects.values_list())


def test_changes_leave_what_a_rebuild_would(collection):
    pielavesi, later, kiuruvesi, *_ = collection
    pielavesi.records.filter(month=10).delete()  # the departure whose arrival is in Kiuruvesi's book
    pielavesi.records.filter(year=1880).update(duplicate=True)
    relink(pielavesi)
    records_changed.send(sender=Book, book=pielavesi)
    later.delete()
    moved = Parish.objects.get(pk="keitele")
    moved.region = "Oulun lääni"
    moved.save()
    make_record(kiuruvesi, place_id="keitele")
    kept_up = tallies()

    call_command("summarise")
    assert kept_up == tallies()
    for book in Book.objects.all():
        book.delete()
    assert not tallies()


def test_a_change_that_is_rolled_back_leaves_no_trace(collection):
    before = tallies()
    with pytest.raises(RuntimeError), transaction.atomic():
        make_record(collection[0], place_id="akaa")
        assert tallies() != before
        raise RuntimeError
    assert tallies() == before


@pytest.mark.parametrize("kept", [0, 3, 1000])
def test_the_shortcut_to_the_largest_routes_finds_the_same_ones(collection, monkeypatch, kept):
    monkeypatch.setattr("analysis.summaries.routes.KEPT_CORRIDORS", kept)
    rng, places = Random(1), Places()
    for _ in range(30):
        first = rng.randint(1880, 1886)
        country = AreaCounts("finland", Window.of(None, first, first + rng.choice([0, 1, 6])))
        shown, most = Shown(places, joined=rng.random() < 0.5), rng.choice([1, 2, 5])
        area, measure = rng.choice(["finland", "uusimaa", "oulu"]), rng.choice(["records", "persons"])
        touching = [
            r
            for r in all_routes(country)
            if area == "finland" or any(places[end].lies_in(area) for end in r[:2])
        ]
        if across := rng.random() < 0.3:
            touching = [r for r in touching if places[r.origin].province != places[r.destination].province]
        found = largest_routes(country, shown, measure, most, area, across)
        assert found == ranked(touching, shown, measure)[:most]


def test_running_sums_give_what_the_database_sums(collection):
    rng = Random(2)
    for topic in (Topic.MOVES, Topic.END, Topic.STAGE, Topic.WORKED_OUT):
        for _ in range(12):
            first, last = (rng.choice([0, 1, 1879, 1881, 1883, 1886, 9999, 70_000]) for _ in range(2))
            counts = AreaCounts("finland", Window(first, last, rng.choice([1882, 9999])))
            for sums, by in ((counts.total, ()), (counts.yearly, ("year",))):
                rows = counts.tallies(topic).values_list("series", "key", *by).annotate(*SUMS)
                assert sums(topic) == {row[:-4]: list(row[-4:]) for row in rows}
    assert AreaCounts("finland", Window()).total(Topic.END)


def test_distances_are_rounded_down_to_two_figures():
    assert [two_figures(km) for km in (0.4, 9.9, 47.9, 149.9, 1234)] == [0, 9, 47, 140, 1200]
