"""The words of titles, in every form that is looked for, and what each means."""

import csv
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import resources

from records.domain.folding import fold_spelling

# The ending of a word, and those of its forms before "poika" or after "the": Finnish, then Swedish.
_FORMS = {
    "nen": ["sen", "s", "sten"],
    "mies": ["miehen"],
    "ias": ["iaan"],
    "kas": ["kaan"],
    "nki": ["ngin"],
    "oti": ["odin"],
    "hti": ["hdin"],
    "re": ["ren", "r", "rens", "res"],
    "": ["n", "en", "s", "ns", "ens"],
}
SHORTEST_INFLECTED = 4


@dataclass(frozen=True, slots=True)
class Meaning:
    """An occupation, a status or a relation."""

    title: str = ""  # as in the list of occupations
    hisco: str = ""
    hisclass: int | None = None
    status: str = ""
    relation: str = ""


@dataclass(frozen=True)
class Vocabulary:
    """By folded word."""

    words: dict[str, Meaning]
    common: dict[str, Meaning]  # those of church books, the likeliest first
    relations: dict[str, Meaning]
    standings: dict[str, str]  # by title, where its code does not tell


def fold(text: str) -> str:
    """One spelling for `Torppari`, `torpari` and `Torpparí`."""
    return fold_spelling(text.casefold())


def written_words() -> dict[str, dict[str, str]]:
    return tomllib.loads(_text("title_words.toml"))


@cache
def load() -> Vocabulary:
    listed = {
        row["title"]: Meaning(row["title"], row["hisco"], int(row["hisclass"]))
        for row in csv.DictReader(_text("occupations.csv").splitlines())
    }
    written = written_words()
    relations = _by_form(
        [(w, Meaning(relation=name)) for name, words in written["relations"].items() for w in words.split()]
    )
    common = _by_form(
        [
            (word, listed[title])
            for title, words in written["same"].items()
            for word in (title, *words.split())
        ]
        + [(w, Meaning(status=name)) for name, words in written["statuses"].items() for w in words.split()]
    )
    rare = _by_form([(title.replace("-", ""), meaning) for title, meaning in listed.items()])
    standings = {title: name for name, titles in written["standings"].items() for title in titles.split()}
    return Vocabulary(rare | common | relations, common, relations, standings)


def _by_form(meanings: list[tuple[str, Meaning]]) -> dict[str, Meaning]:
    """A word as it is listed outranks a form of another."""
    found: dict[str, Meaning] = {}
    for word, meaning in meanings:
        found.setdefault(fold(word.replace("-", "")), meaning)
    for word, meaning in meanings:
        for form in _forms(word):
            found.setdefault(form, meaning)
    return found


def _forms(word: str) -> Iterator[str]:
    for spelling in dict.fromkeys([word, word.replace("ä", "e")]):  # dräng was also dreng
        yield fold(spelling)
        for ending, others in _FORMS.items():
            if spelling.endswith(ending) and len(spelling) >= SHORTEST_INFLECTED:
                yield from (fold(spelling.removesuffix(ending) + other) for other in others)


def _text(name: str) -> str:
    return (resources.files("records") / "data" / name).read_text("utf-8")
