from extraction.interpreting.likeness import Fingerprint, fingerprint, same_opening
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
