import multiprocessing
import random
from hashlib import sha256

from records.pages.shelf import Shelf


def key(number):
    return sha256(str(number).encode()).digest()


def test_a_page_that_a_forked_process_put_is_found():
    shelf = Shelf(size=1000, places=64)
    child = multiprocessing.get_context("fork").Process(target=shelf.put, args=(key(1), b"Pielavesi"))
    child.start()
    child.join()
    assert (shelf.get(key(1)), shelf.get(key(2))) == (b"Pielavesi", None)


def test_a_crowded_shelf_forgets_pages_but_never_gives_another():
    rng, shelf, pages = random.Random(0), Shelf(size=2000, places=8), {}
    for _ in range(500):
        number = rng.randrange(30)
        pages.setdefault(number, rng.randbytes(rng.randrange(600)))
        shelf.put(key(number), pages[number])
        assert shelf.get(key(number)) == pages[number]
        assert all(shelf.get(key(other)) in (None, page) for other, page in pages.items())
    assert any(shelf.get(key(other)) is None for other in pages)


def test_a_page_larger_than_the_shelf_is_not_kept():
    shelf = Shelf(size=100, places=8)
    shelf.put(key(1), bytes(100))
    assert shelf.get(key(1)) is None
