"""What one word of a title means, however it was shortened, compounded or misread."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from records.domain.folding import CACHED_WORDS
from records.domain.occupations.vocabulary import Meaning, load

SHORTEST_BEGINNING = 4  # letters, of a shortened word
SHORTEST_HEAD = 4  # of a compound's last part; twice that less one for a word that is not common
SHORTEST_MODIFIER = 2
LETTERS_A_SLIP = 5  # a word may have one wrong letter in so many
MOST_SLIPS = 2
LONGEST_WORD = 40


@lru_cache(CACHED_WORDS)
def meanings(word: str) -> tuple[Meaning, ...]:
    """Of a folded word: one, or a title and then a relation, as in `torparintytar`. Surer ways come first."""
    if len(word) > LONGEST_WORD:
        return ()
    ways: tuple[Callable[[str], Meaning | None], ...] = (load().words.get, _shortened, _compound, _misread)
    # Folding leaves one letter where the two parts had the same, as in `trppoika`.
    endings = [
        (word[: at + shared], len(word) - at, load().relations[word[at:]])
        for at in range(1, len(word))
        for shared in (0, 1)
        if word[at:] in load().relations and at + shared < len(word)
    ]
    for way in ways:
        if whole := way(word):
            return (whole,)
        for start, letters, relation in endings:
            # One letter is too little to go by, unless the rest is a sure word.
            sure = letters > 1 or (way == ways[0] and len(start) > 2)
            if sure and (meaning := way(start)) and (len(start) > 2 or not meaning.relation):
                return meaning, relation
    return ()


def _shortened(word: str) -> Meaning | None:
    if len(word) < SHORTEST_BEGINNING:
        return None
    begun, words = _beginning(_sorted_words(), word), load().words
    if common := [form for form in begun if form in _likelihood()]:
        return words[min(common, key=_likelihood().__getitem__)]
    return _agreed([words[form] for form in begun])


def _compound(word: str) -> Meaning | None:
    """A compound is a kind of its last part, as `brukssmed` is a smith."""
    vocabulary = load()
    for at in range(SHORTEST_MODIFIER, len(word) - SHORTEST_HEAD + 1):
        head = word[at:]
        meaning = (
            vocabulary.words.get(head) if len(head) >= 2 * SHORTEST_HEAD - 1 else vocabulary.common.get(head)
        )
        if meaning and not meaning.relation:
            trade = meaning.status and (vocabulary.words.get(word[:at]) or _shortened(word[:at]))
            return Meaning(trade.title, trade.hisco, trade.hisclass, meaning.status) if trade else meaning
    return None


def _misread(word: str) -> Meaning | None:
    if not (slips := min(len(word) // LETTERS_A_SLIP, MOST_SLIPS)):
        return None
    # Among thousands of rare titles, something is two letters from any word.
    for forms, allowed in ((_frequent_words(), slips), (_sorted_words(), slips - 1)):
        if not allowed:
            break
        # With another first letter it is more often a surname, as Lappalainen is no kappalainen.
        begun = _beginning(forms, word[0])
        if near := process.extract(word, begun, scorer=OSA.distance, score_cutoff=allowed, limit=None):
            return _agreed([load().words[form] for form, distance, _at in near if distance == near[0][1]])
    return None


def _beginning(ordered: list[str], start: str) -> list[str]:
    return ordered[bisect_left(ordered, start) : bisect_left(ordered, start + "~")]


def _agreed(found: list[Meaning]) -> Meaning | None:
    return found[0] if len({(one.hisco, one.status, one.relation) for one in found}) == 1 else None


@cache
def _sorted_words() -> list[str]:
    return sorted(load().words)


@cache
def _frequent_words() -> list[str]:
    return sorted([*load().common, *load().relations])


@cache
def _likelihood() -> dict[str, int]:
    return {form: rank for rank, form in enumerate(_frequent_words())}
