"""Takes a name cell apart into title, given names, patronymic and surname."""

import re
from functools import lru_cache
from typing import NamedTuple

from extraction.pipeline.interpretation.words.dittos_and_numbers import is_ditto
from extraction.pipeline.interpretation.words.lexicon import COMPANY, Kind, Word, classify
from extraction.pipeline.interpretation.words.text import CACHED_TEXTS
from records.domain.folding import fold_letters

MOST_WORDS = 16
_TOKEN = re.compile(r"""["”“„〃]|''|,,|,|[^\W\d_]+(?:[-:?'][^\W\d_]+|\?)*[.:]?""")
_PARTICLES = frozenset(("von", "af", "van", "de"))
_JOINING = frozenset(map(fold_letters, ("ja", "och", "med", "samt", "ynnä", "sekä", "hänen", "heidän")))
_SURNAME_ENDS = (
    "nen",
    "la",
    "lä",
    "berg",
    "ström",
    "lund",
    "man",
    "qvist",
)  # tell one whose capital was misread
_BORN = frozenset(("f", "fodd", "os", "synt"))
_DITTO, _COMMA = Word(Kind.OTHER, relation="ditto"), Word(Kind.OTHER, relation="comma")


class Name(NamedTuple):
    title: str = ""
    given: str = ""
    patronymic: str = ""
    surname: str = ""
    sex: str = ""
    relation: str = ""  # to the head of the household, where the cell opens with it
    company: bool = False  # "with family": the entry is for more than this person
    surname_first: bool = False
    dittos_before: int = 0
    ditto_after: bool = False  # in place of the surname


@lru_cache(CACHED_TEXTS)
def parse_name(text: str, surname_first: bool | None = None) -> Name:
    """`surname_first` is the page's habit, where it has a plain one."""
    tokens = _TOKEN.findall(text)[:MOST_WORDS]
    kinds = [_kind(token) for token in tokens]
    start = _first_name(tokens, kinds)
    if (
        surname_first
        and start == 0
        and len(tokens) > 1
        and not (kinds[0].kind == Kind.GIVEN and kinds[0].exact)
    ):
        start = 1 + (kinds[1] is _COMMA)
    end = _end_of_name(tokens, kinds, start)
    before = [(token, kind) for token, kind in zip(tokens[:start], kinds, strict=False) if kind is not _DITTO]
    given, patronymic, after, trailing = _own_names(tokens[start:end], kinds[start:end])
    relation = next((kind.relation for _, kind in before[:3] if kind.kind == Kind.RELATION), "")

    leads = bool(before) and _may_be_surname(*before[0]) and not relation
    if not (len(before) > 1 and before[1][1] is _COMMA):
        leads &= not after if surname_first is None else surname_first
    if leads:
        surname = before[0][0]
        given, trailing = (
            (given, trailing + after) if patronymic else (given + after[:1], trailing + after[1:])
        )
        before = [(token, kind) for token, kind in before[1:] if kind.kind == Kind.TITLE]
    elif not after and not patronymic and tokens[end : end + 1] == [","] and end + 2 == len(tokens):
        surname = tokens[-1] if _may_be_surname(tokens[-1], kinds[-1]) else ""  # Anna, Laine
    else:
        surname = " ".join(after)
    titles = [token for token, kind in before if kind is not _COMMA] + trailing
    if tokens[end : end + 1] == [","]:
        titles += [token for token in tokens[end + 1 : end + 3] if classify(token).kind == Kind.TITLE]
    while titles and fold_letters(titles[0]) in _JOINING:
        titles.pop(0)
    return Name(
        title=" ".join(titles),
        given=" ".join(given),
        patronymic=patronymic,
        surname=surname.rstrip(".:"),
        sex=_sex(kinds[start:end], [kind for _, kind in before]),
        relation=relation if before and not _is_titled(before) else "",
        company=any(_is_company(token) for token in tokens[end:]),
        surname_first=leads,
        dittos_before=kinds[:start].count(_DITTO),
        ditto_after=not surname and _DITTO in kinds[start:end],
    )


def _end_of_name(tokens: list[str], kinds: list[Word], start: int) -> int:
    """A comma, "with family" or the next member of the household ends it."""
    for end in range(start + 1, len(tokens)):
        kind, follows = kinds[end], kinds[end + 1 : end + 2]
        if kind is _COMMA or _is_company(tokens[end]):
            return end
        opens = kind.kind in (Kind.RELATION, Kind.TITLE) or tokens[end].rstrip(".:") in ("v", "w")
        if opens and kind.exact and end > start + 1 and follows and follows[0].kind == Kind.GIVEN:
            return end
    return len(tokens)


@lru_cache(CACHED_TEXTS)
def _kind(token: str) -> Word:
    if token == ",":
        return _COMMA
    return _DITTO if len(token) < 7 and is_ditto(token) and len(fold_letters(token)) != 1 else classify(token)


@lru_cache(CACHED_TEXTS)
def _is_company(token: str) -> bool:
    folded = fold_letters(token)
    return folded in COMPANY.exact and token != "M." if len(folded) < 8 else COMPANY.near(folded) is not None


def _is_titled(before: list[tuple[str, Word]]) -> bool:
    """`Torp. son` is a crofter's son, not the son of the entry above."""
    return before[0][1].kind == Kind.TITLE


def _may_be_surname(token: str, kind: Word) -> bool:
    unknown = kind.kind in (Kind.OTHER, Kind.PATRONYMIC) or not kind.exact
    return unknown and kind is not _COMMA and token[0].isupper() and len(token) > 2 and token[-1] not in ".:"


def _first_name(tokens: list[str], kinds: list[Word]) -> int:
    """Where the given names begin."""
    comma = kinds.index(_COMMA) if _COMMA in kinds[:3] else -1
    for index, kind in enumerate(kinds):
        if (
            kind.kind == Kind.GIVEN
            and (kind.exact or index > 0 or len(kinds) < 3)
            and not index == comma - 1 == 0
        ):
            # A rare or misread given name stands between a title and a known one.
            while (
                index > 1
                and kinds[index - 1] == Word(Kind.OTHER)
                and _is_plain(tokens[index - 1])
                and (kinds[index - 2].kind != Kind.OTHER or kinds[index - 2] in (_DITTO, _COMMA))
            ):
                index -= 1
            return index
    if comma == 1 and kinds[0].kind != Kind.TITLE:
        return 2
    plain = [
        index
        for index, kind in enumerate(kinds)
        if kind.kind in (Kind.OTHER, Kind.PATRONYMIC) and tokens[index][0].isupper()
    ]
    if len(plain) > 2 and plain[0] == 0:
        return plain[1]  # of three unknown words, the first is the title
    return plain[0] if plain else len(tokens)


def _is_plain(token: str) -> bool:
    return token[0].isupper() and token[-1].isalpha()


def _own_names(tokens: list[str], kinds: list[Word]) -> tuple[list[str], str, list[str], list[str]]:
    """Given names, patronymic, surname, and any title after them."""
    given: list[str] = []
    surname: list[str] = []
    titles: list[str] = []
    patronymic = ""
    named = [index for index, kind in enumerate(kinds) if kind is not _DITTO and tokens[index][0].isupper()]
    for index, (token, kind) in enumerate(zip(tokens, kinds, strict=True)):
        last = bool(named) and index == named[-1]
        if kind is _DITTO:
            continue
        if fold_letters(token) in _BORN and surname:
            break
        if (
            kind.relation in ("son", "daughter")
            and token.islower()
            and len(given) + len(surname) > 1
            and not patronymic
        ):
            patronymic = f"{(surname or given).pop()} {token}"  # Elias dr
        elif kind.kind == Kind.PATRONYMIC and given and not patronymic and not surname:
            patronymic = token
        elif token in _PARTICLES:
            surname.append(token)
        elif not token[0].isupper() and given:
            if kind.kind in (Kind.TITLE, Kind.RELATION):
                titles.append(token)
            elif not named or index > named[-1]:
                if not surname and token.endswith(_SURNAME_ENDS):
                    surname.append(token)
                break
        elif not given or not (
            surname or patronymic or (last and not (kind.kind == Kind.GIVEN and kind.exact))
        ):
            given.append(token)
        elif len(surname) < 2:
            surname.append(token)
    return given, patronymic, surname, titles


def _sex(names: list[Word], titles: list[Word]) -> str:
    """By the given name, then the patronymic, then the title: `Bonde dotter` ends with what tells."""
    votes = {"male": 0.0, "female": 0.0, "": 0.0}
    weight = 3.0
    for word in names:
        if word.kind in (Kind.GIVEN, Kind.PATRONYMIC):
            votes[word.sex] += weight * (1 if word.exact else 0.4)
            weight = 1.0
    if sexed := [word for word in titles if word.sex]:
        votes[sexed[-1].sex] += 1.5
    difference = votes["male"] - votes["female"]
    return "" if abs(difference) < 1 else "male" if difference > 0 else "female"
