"""How rare a name is. This module needs no Django.

The shares are fixed, and not counted in the collection. So a rank tells nothing of closed records,
and adding a book moves no record in an order that somebody is paging through.
"""

from functools import cache, lru_cache
from importlib import resources
from math import log

from records.domain.folding import CACHED_WORDS
from records.search.forms import TITLE, groups_of
from records.search.tokens import LISTED

SHARES_FILE = "name_shares.txt"
MILLION = 1_000_000
RAREST_LISTED = 200 / MILLION
ANY_TITLE = 0.1  # a title says little of who somebody is, since it changes
UNKNOWN = 15 / MILLION  # half of the rarest that the file holds


@lru_cache(CACHED_WORDS)
def known_rarity(folded: str) -> float | None:
    """Minus the logarithm of the share of people who bear a name; None for a word that is no known name."""
    shares = _shares()
    if groups := groups_of(folded):
        if any(group.startswith(TITLE) for group in groups):
            return -log(ANY_TITLE)
        names = (group.partition("/")[0] for group in groups)  # as many are Juho's sons as are called Juho
        return -log(max(RAREST_LISTED, *(shares.get(LISTED + name, 0) for name in names)))
    return -log(shares[folded]) if folded in shares else None


def rarity(folded: str) -> float:
    return known_rarity(folded) or -log(UNKNOWN)


@cache
def _shares() -> dict[str, float]:
    lines = (resources.files(__package__) / SHARES_FILE).read_text(encoding="utf-8").splitlines()
    counted = (line.split() for line in lines if not line.startswith("#"))
    return {word: int(number) / MILLION for word, number in counted}
