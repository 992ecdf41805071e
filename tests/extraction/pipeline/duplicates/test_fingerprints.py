from dataclasses import replace

import msgspec
import pytest

from extraction.pipeline.duplicates.fingerprints import Fingerprint, fingerprint, same_opening
from extraction.pipeline.interpretation.entry import Entry
from tests.support.tables import PLAIN, entries


def of(page):
    return fingerprint(entries(page))


def test_another_reading_of_a_page_is_the_same_page():
    other = of(PLAIN.replace("Laukkanen", "Lankkonen").replace("Piika", "Pika").replace("Juho", "Jnho"))
    assert same_opening(of(PLAIN), Fingerprint.from_bytes(other.to_bytes()))
    assert set(of(PLAIN).keys) & set(other.keys)


def test_the_same_people_in_another_order_are_another_page():
    assert not same_opening(of(PLAIN), of("\n".join(reversed(PLAIN.strip().splitlines()))))


def test_blank_pages_are_not_copies_of_each_other():
    assert not same_opening(fingerprint([]), fingerprint([]))


FAMILY = [
    Entry(0, "", None, 0, 0, year=1882, month=11, day=1, direction="out", place_id="maaninka", name_text=name)
    for name in (
        "Torppari Aapeli Kolehmainen",
        "Vaimo Loviisa",
        "Tytär Hilda Maria",
        "Poika Vilhelm",
        "Poika Juho",
    )
]


@pytest.mark.parametrize(
    "again",
    [
        {"year": 1884},
        {"year": 1884, "direction": "in"},
        {"direction": "in", "day": 20},
        {"month": 3, "day": 12},
        {"year": None, "month": None, "day": None},
    ],
)
def test_a_family_that_fills_two_pages_is_told_by_its_moves(again):
    assert same_opening(fingerprint(FAMILY), fingerprint(FAMILY))
    assert not same_opening(fingerprint(FAMILY), fingerprint([replace(entry, **again) for entry in FAMILY]))


@pytest.mark.parametrize(
    "filed",
    [{"year": 1901, "direction": "in"}, dict.fromkeys(["number", "year", "month", "day", "place_id"])],
)
def test_a_copy_is_found_under_wrong_facts_or_with_names_alone(filed):
    page = [replace(entry, year=1882, direction="out") for entry in entries(PLAIN)]
    assert same_opening(fingerprint(page), fingerprint([replace(entry, **filed) for entry in page]))


def test_a_fingerprint_of_0_1_0_is_still_compared():
    now = of(PLAIN)
    stored = msgspec.msgpack.encode({"names": now.names, "years": [1881], "keys": now.keys})
    assert same_opening(now, Fingerprint.from_bytes(stored))
