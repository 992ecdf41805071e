"""For processes that hold whole books."""

import gc

OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_seldom() -> None:
    """A book is a million small objects, and collecting them as often as usual takes a fifth of the time."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
