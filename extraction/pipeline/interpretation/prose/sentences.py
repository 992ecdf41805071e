"""Gives each word of an entry's sentence the role of the column that a table would have had it in."""

from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from extraction.pipeline.interpretation.dates.parsing import Date, parse_date
from extraction.pipeline.interpretation.people.tagging import Word
from extraction.pipeline.interpretation.people.tags import NAMES, RELATIVES, Tag
from extraction.pipeline.interpretation.places.linking import Linker
from extraction.pipeline.interpretation.prose.wording import PREPOSITIONS, VERBS, by_route, by_verbs
from extraction.pipeline.interpretation.words.lexicon import Kind, classify
from records.domain.directions import Direction
from records.domain.folding import fold_letters
from records.domain.roles import Role

_OF_PEOPLE = frozenset((*NAMES, *RELATIVES, Tag.TITLE, Tag.FAMILY, Tag.COUNT, Tag.DITTO, Tag.BIRTH))
_APART = {Tag.NUMBER: Role.NUMBER, Tag.DATE: Role.DATE, Tag.DIRECTION: Role.OTHER}


class Sentence(NamedTuple):
    roles: list[Role]  # of each word
    direction: Direction | None


def part_sentence(words: Sequence[Word], linker: Linker) -> Sentence:
    verbs = by_verbs(word.text for word in words if word.tag == Tag.DIRECTION or word.text.islower())
    route = max(_routes(words, linker), key=lambda run: _worth(words, run, verbs, linker), default=range(0))
    roles = [_APART.get(word.tag, Role.NOTES) for word in words]
    roles[route.start : route.stop] = [Role.PLACE] * len(route)
    for at, word in enumerate(words):
        if roles[at] == Role.NUMBER and (at > 1 or _is_of_date(word, words[at + 1 : at + 4])):
            roles[at] = Role.DATE
    _keep_one_date(words, roles)
    for role, run in _runs(list(roles)):
        people = [at for at in run if words[at].tag in _OF_PEOPLE]
        if role == Role.NOTES and people:
            ends = [at for at in run if at in people or words[at].tag == Tag.FARM]
            roles[ends[0] : ends[-1] + 1] = [Role.NAME] * (ends[-1] + 1 - ends[0])
    routed = by_route(_text(words, route))
    return Sentence(roles, None if routed and verbs and routed != verbs else routed or verbs)


def _is_of_date(number: Word, following: Sequence[Word]) -> bool:
    """Whether it is a year, or the day of a month that has no other."""
    date = parse_date(" ".join(word.text for word in takewhile(lambda word: word.tag == Tag.DATE, following)))
    return bool((parse_date(number.text) or Date()).year or (date and date.month and not date.day))


def _runs(roles: Sequence[Role]) -> list[tuple[Role, range]]:
    runs = ((role, list(own)) for role, own in groupby(range(len(roles)), roles.__getitem__))
    return [(role, range(own[0], own[-1] + 1)) for role, own in runs]


def _text(words: Sequence[Word], run: range) -> str:
    return " ".join(words[at].text for at in run)


def _routes(words: Sequence[Word], linker: Linker) -> list[range]:
    """Each run of words that may name the other end of the move, with its preposition."""
    routes: list[range] = []
    for at, word in enumerate(words):
        led = at > 0 and fold_letters(words[at - 1].text) in PREPOSITIONS
        apart = at == len(words) - 1 and words[at - 1].text.endswith(",")
        folded = fold_letters(word.text)
        if folded in PREPOSITIONS or folded in VERBS.exact:
            continue
        if word.tag != Tag.PLACE and not _is_parish(word, led, apart, linker):
            continue
        goes_on = routes and routes[-1].stop == at and words[at - 1].text[-1] not in ",;:"
        if goes_on and not (word.text[0].isupper() and by_route(words[at - 1].text)):
            routes[-1] = range(routes[-1].start, at + 1)
        else:
            routes.append(range(at - led, at + 1))
    return routes


def _is_parish(word: Word, led: bool, apart: bool, linker: Linker) -> bool:
    """Whether the word is in the gazetteer, which the tagger does not know."""
    folded = fold_letters(word.text)
    if not word.text[0].isupper() or folded not in linker.spellings.rows:
        return False
    listed = classify(word.text).kind != Kind.OTHER
    return led or (not listed and (apart or bool(linker.motion(word.text)) or word.tag not in _OF_PEOPLE))


def _worth(words: Sequence[Word], run: range, verbs: Direction | None, linker: Linker) -> tuple[float, ...]:
    """Another parish is preferred to the book's own and to a village, and then one that suits the verb."""
    names = [words[at].text for at in run if words[at].text[0].isupper()]
    named = bool(names) and not any(map(linker.is_home, names))
    listed = any(fold_letters(name) in linker.spellings.rows for name in names)
    routed = by_route(_text(words, run))
    return (
        named,
        not (routed and verbs) or routed == verbs,
        listed,
        bool(routed),
        words[run[-1]].tag == Tag.PLACE,
    )


def _keep_one_date(words: Sequence[Word], roles: list[Role]) -> None:
    """The first that has a month is the move's. The rest become notes."""
    dates = [run for role, run in _runs(roles) if role == Role.DATE]
    own = max(dates, key=lambda run: bool((parse_date(_text(words, run)) or Date()).month), default=None)
    for run in dates:
        date = parse_date(_text(words, run))
        if run != own and not (date and date.year and not date.month and run.start <= 1):
            roles[run.start : run.stop] = [Role.NOTES] * len(run)
