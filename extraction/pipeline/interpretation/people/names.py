"""Puts an entry's tagged words together into the people that it names."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from extraction.pipeline.interpretation.people.tagging import Tagger, Word, shipped_tagger
from extraction.pipeline.interpretation.people.tags import NAMES, RELATIVES, SEXED, Style, Tag
from extraction.pipeline.interpretation.people.wording import JOINERS, NUMERALS, ONE_OR_MORE, SEVERAL
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE, Kind, classify
from extraction.pipeline.interpretation.words.text import CACHED_TEXTS, UNREAD
from records.domain.folding import fold_letters
from records.domain.people import Relation

SURE_OF_SEX = 0.7
SURE = 0.9  # for a date to be a birth, and for a given name to begin a person whom no word announces
LONGEST_SHORTENED = 4  # letters, of the short forms on the list of given names
LARGEST_COUNT = 15
AT_ONCE = 500  # texts, since each takes 10 kB while it is tagged
_RELATIONS = dict(zip(RELATIVES, (Relation.WIFE, Relation.CHILD, Relation.OTHER), strict=True))
_NO_PART = frozenset((*RELATIVES, Tag.DITTO))
_ONE_PERSON = re.compile("[^GY]?[TFSI]*G+[PSTI]*")  # the tags of most entries
GIVEN, PATRONYMIC, SURNAME = NAMES
TITLE, BIRTH, FARM = Tag.TITLE, Tag.BIRTH, Tag.FARM
_FIGURES = re.compile(r"[0-9]{1,2}(?![0-9])")


class Name(NamedTuple):
    """One person, as written. The first of an entry also carries what is said of the rest."""

    title: str = ""
    given: str = ""
    patronymic: str = ""
    surname: str = ""
    sex: str = ""
    relation: Relation | None = None  # where a word before the name tells it
    birth: str = ""
    surname_first: bool = False
    dittos_before: int = 0
    ditto_after: bool = False  # in place of the surname
    chances: tuple[float, ...] = (1.0, 1.0, 1.0)  # that given, patronymic and surname have the right words
    sex_chance: float = 1.0
    tags: str = ""  # a letter for each of the person's words
    first_word: str = ""
    last_word: str = ""

    farm: str = ""
    others: tuple["Name", ...] = ()
    unnamed: int = 0  # people who are only counted
    at_least: bool = False  # "with family": there may be more

    @property
    def size(self) -> int:
        return 1 + len(self.others) + self.unnamed

    @property
    def company(self) -> bool:
        return bool(self.others or self.unnamed)


class _Parser:
    """Remembers its answers, since several stages of interpreting ask about the same cells."""

    def __init__(self) -> None:
        self.use(None)

    def use(self, tagger: Tagger | None) -> None:
        self._tagger = tagger
        self.forget()

    def forget(self) -> None:
        self._most = 0
        self._parsed: dict[Style, dict[str, Name]] = {style: {} for style in Style}

    def tag(self, texts: Sequence[str], style: Style) -> list[list[Word]]:
        return (self._tagger or shipped_tagger()).tag(texts, style)

    def parse_all(self, texts: Sequence[str], style: Style = Style.UNKNOWN) -> list[Name]:
        self._most = max(self._most, CACHED_TEXTS + len(texts))  # a thick book's names must fit
        if len(self._parsed[style]) > self._most:
            self._parsed[style] = {}
        parsed = self._parsed[style]
        new = [text for text in dict.fromkeys(texts) if text not in parsed]
        for start in range(0, len(new), AT_ONCE):
            batch = new[start : start + AT_ONCE]
            parsed.update(zip(batch, map(name_of, self.tag(batch, style)), strict=True))
        return [parsed[text] for text in texts]

    def parse(self, text: str, style: Style = Style.UNKNOWN) -> Name:
        return self._parsed[style].get(text) or self.parse_all([text], style)[0]


_PARSER = _Parser()
parse_names, parse_name, tag_words = _PARSER.parse_all, _PARSER.parse, _PARSER.tag
forget_names = _PARSER.forget


@contextmanager
def tagged_by(tagger: Tagger) -> Iterator[None]:
    """Puts another tagger in the shipped one's place, in all threads, so that it can be scored."""
    _PARSER.use(tagger)
    try:
        yield
    finally:
        _PARSER.use(None)


def name_of(words: Sequence[Word]) -> Name:
    """The first person that these words name, with the others."""
    tags = "".join([word.tag for word in words])
    if _ONE_PERSON.fullmatch(tags) and not any(word.text[-1] in ",;" for word in words if word.tag is GIVEN):
        return _person(words)
    starts = [0, *_later_people(words), len(words)]
    first, *others = (_person(words[start:end]) for start, end in pairwise(starts))
    for at, other in enumerate(others[1:], 1):  # "barnen Ida och Alma"
        if not other.relation and others[at - 1].relation == Relation.CHILD:
            others[at] = other._replace(relation=Relation.CHILD)
    unnamed, at_least = _unnamed(words, starts)
    return first._replace(others=tuple(others), unnamed=unnamed, at_least=at_least)


def _later_people(words: Sequence[Word]) -> Iterator[int]:
    """Where each person after the first begins."""
    given = ended = related = False
    announced: int | None = None
    for at, word in enumerate(words):
        tag = word.tag
        if tag in NAMES:
            sure = word.probability > SURE
            if related or (tag == Tag.GIVEN and given and ((sure and ended) or announced is not None)):
                yield at if announced is None else announced
                given = ended = False
            given |= tag == Tag.GIVEN
            ended |= given and (tag != Tag.GIVEN or word.text[-1] in ",;")
            announced, related = None, False
        elif given and tag in RELATIVES:
            announced, related = at, True
        elif given and not related and tag == Tag.OTHER and fold_letters(word.text) in JOINERS:
            announced = at
        elif related and tag in (Tag.DIRECTION, Tag.PLACE, Tag.REFERENCE, Tag.MENTIONED):
            announced, related = None, False


def _unnamed(words: Sequence[Word], starts: Sequence[int]) -> tuple[int, bool]:
    """How many people the words count without naming them, and whether there may be more."""
    unnamed, at_least, family = 0, False, False
    first_name = next((at for at, word in enumerate(words) if word.tag in NAMES), None)
    count = total = None
    for at, word in enumerate(words):
        if word.tag == Tag.COUNT:
            count = _count(word.text)
        elif word.tag == Tag.FAMILY:
            family, total, count = True, count or total, None
        elif word.tag in RELATIVES and at >= (first_name or 0):
            if at + 1 < len(words) and words[at + 1].tag == word.tag and word.text[-1] != ",":
                continue  # one word, cut in two
            following = next(
                (later for later in range(at + 1, len(words)) if words[later].tag in RELATIVES), 0
            )
            named = sum(at <= start < (following or len(words)) for start in starts[1:])
            letters = fold_letters(word.text)
            if count or not named:
                unnamed += max((count or 1 + (letters in SEVERAL)) - named, 0)
                at_least |= not count and (letters in SEVERAL or letters in ONE_OR_MORE)
            count = None
    if total:  # "5 henkeä"
        return max(total - len(starts) + 1, 0), False
    if first_name is None:
        unnamed = max(unnamed - 1, 0)  # the entry's own person is one of them
    if family and not unnamed and len(starts) == 2:
        return 1, True
    return unnamed, at_least


def _count(text: str) -> int | None:
    figures = _FIGURES.match(text)
    count = int(figures[0]) if figures else NUMERALS.get(fold_letters(text))
    return count if count and count <= LARGEST_COUNT else None


def _person(words: Sequence[Word]) -> Name:
    parts: dict[Tag, list[Word]] = {}
    relation, dittos_before, ditto_after = None, 0, False
    for_given = for_patronymic = for_surname = 1.0
    for word in words:
        tag = word.tag
        for_given *= word.for_given
        for_patronymic *= word.for_patronymic
        for_surname *= word.for_surname
        if tag in parts:
            parts[tag].append(word)
        elif tag not in _NO_PART:
            parts[tag] = [word]
        elif tag is Tag.DITTO:
            dittos_before += GIVEN not in parts
            ditto_after |= GIVEN in parts
        elif parts.keys().isdisjoint(NAMES):
            relation = relation or (None if TITLE in parts else _RELATIONS[tag])
            parts.setdefault(TITLE, []).append(word)
    if len(parts.get(SURNAME, ())) > 1:
        parts[SURNAME] = _likeliest_run(parts[SURNAME])
    written = {tag: _written(own) for tag, own in parts.items()}.get
    given, surname = written(GIVEN, ""), written(SURNAME, "").rstrip(".:")
    if given[-1:] == "." and _is_whole(given.rpartition(" ")[2]):
        given = given[:-1]
    sex, sex_chance = _sex(parts)
    return Name(
        title=written(TITLE, ""),
        given=given,
        patronymic=written(PATRONYMIC, ""),
        surname=surname,
        sex=sex,
        sex_chance=sex_chance,
        relation=relation,
        birth=written(BIRTH, "") if BIRTH in parts and parts[BIRTH][-1].probability > SURE else "",
        surname_first=bool(given and surname) and parts[SURNAME][0].start < parts[GIVEN][0].start,
        dittos_before=dittos_before,
        ditto_after=ditto_after and not surname,
        chances=(for_given, for_patronymic, for_surname),
        tags=sys.intern("".join([word.tag for word in words])),
        first_word=words[0].text if words else "",
        last_word=words[-1].text if words else "",
        farm=written(FARM, ""),
    )


def _is_whole(given: str) -> bool:
    """Whether a stop after the name is not that of a short form, as in `Wilh.` and `Charl.`."""
    listed = classify(given)
    whole = len(given) > LONGEST_SHORTENED + 1 or given[-2:-1] in "aeio"
    return whole and listed.kind == Kind.GIVEN and listed.exact


def _likeliest_run(words: Sequence[Word]) -> list[Word]:
    """A surname's words stand together."""
    runs: list[list[Word]] = []
    for word in words:
        if not runs or word.start > runs[-1][-1].end + len("- "):
            runs.append([])
        runs[-1].append(word)
    return max(runs, key=lambda run: run[0].probability)


def _written(words: Sequence[Word]) -> str:
    """The words as they were spaced, without commas and wholly illegible words."""
    if len(words) == 1 and words[0].text.isalpha():
        return words[0].text
    written, end = "", -1
    for word in words:
        if (bare := word.text.rstrip(" ,;")).strip(UNREAD + ".:"):
            written += bare if word.start == end or not written else " " + bare
            end = word.start + len(bare)
    return written


def _sex(parts: dict[Tag, list[Word]]) -> tuple[str, float]:
    """The tagger has weighed all of a person's words together, so the surest of them is enough."""
    for tag in SEXED:
        for word in parts.get(tag, ()):
            if (chance := max(word.male, 1 - word.male)) * word.probability > SURE_OF_SEX:
                return MALE if word.male == chance else FEMALE, chance
    listed = [classify(word.text) for word in parts.get(GIVEN, ())[:1]]
    return next((word.sex for word in listed if word.kind == Kind.GIVEN and word.exact), ""), SURE_OF_SEX
