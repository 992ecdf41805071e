"""Counts the words of name cells, for the language model that names are decoded with.

python -m extraction.training.name_words PIELAVESI POLL_TAX.tsv.gz NAMES.csv AMMO.csv HISTOCC.csv.gz

Each line of its output is a part of a name, a sex, a count rounded to a power of two, and the words.
It needs the packages `faker` and `mimesis`, for their lists of Finnish and Swedish surnames.
"""

import argparse
import csv
import gzip
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from importlib import import_module, resources
from pathlib import Path

from extraction.pipeline.inputs.discovery import BookOptions, discover
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.decoding.word_order import Part
from extraction.pipeline.interpretation.places.spellings import declined
from extraction.pipeline.interpretation.words.lexicon import COMPANY, FEMALE, MALE, WORDS, Kind, classify
from extraction.training.handwriting.name_list import NameList, name_list
from records.domain.folding import fold_letters

POLL_TAX_WEIGHT = 0.3  # they are older than most migration books, and nearly all in Swedish
LISTED, LISTED_SURNAME = 4, 1
COMMON_FATHER = 8
LEAST = 0.55
FEWEST_BEARERS, SURNAME_BEARERS_A_COUNT = 25, 400
FEWEST_GIVEN_BEARERS, GIVEN_BEARERS_A_COUNT = 150, 12_000  # most of today's were not in use then
FEWEST_HOLDERS, HOLDERS_A_COUNT = 60, 2000
FINNISH_TITLE = 0.25
_WORD = re.compile(r"(?<![\w?])[A-ZÅÄÖa-zåäö][a-zåäöé]{2,}(?![\w?¬])")
_PARTS = {
    Kind.TITLE: Part.TITLE,
    Kind.RELATION: Part.TITLE,
    Kind.GIVEN: Part.GIVEN,
    Kind.PATRONYMIC: Part.PATRONYMIC,
}
_SURNAME_ENDS = ("nen", "la", "man", "berg", "lin")

Counted = tuple[str, Part, str, float]  # a word, its part, its sex and its count


def migration_names(folder: Path) -> Iterator[str]:
    with discover([folder], BookOptions()) as found:
        for book in found.books:
            openings = [cells for opening in book.openings if (cells := opening.cells())]
            entries = interpret(openings, book.facts).entries
            yield from (entry.name_text for entry in entries)


def poll_tax_names(path: Path) -> Iterator[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            found = _WORD.findall(row["text"] or "")
            if any(classify(word).kind == Kind.GIVEN and classify(word).exact for word in found):
                yield " ".join(word for word in found if word[0].isupper())


def surnames() -> set[str]:
    found: set[str] = set()
    for language, locale in (("fi", "fi_FI"), ("sv", "sv_SE")):
        found.update(import_module(f"faker.providers.person.{locale}").Provider.last_names)
        people = resources.files("mimesis") / "datasets" / language / "person.json"
        found.update(json.loads(people.read_text(encoding="utf-8"))["surnames"])
    return found


def compounds(counts: Counter[str]) -> Iterator[str]:
    """Sons and daughters, of common fathers and of each trade."""
    trades = [
        word
        for sex in ("male", "either")
        for word in WORDS["titles"][sex].split()
        if word.endswith(("nen", "ari", "kas"))
    ]
    for parent in [name for name in WORDS["given"]["male"].split() if counts[name] >= COMMON_FATHER] + trades:
        stem = parent[:-3] + "se" if parent.endswith("nen") else declined(parent)[0][0]
        if parent[-1] in "aeiouyäö" or parent in trades:
            yield from (f"{stem}n{ending}".capitalize() for ending in ("poika", "tytär", "tr"))
        else:
            yield from (parent.rstrip("s") + ending for ending in ("sson", "sdotter", "sdr"))


def count_words(migration: Iterable[str], poll_tax: Iterable[str]) -> Counter[str]:
    counts = Counter(word for text in migration for word in _WORD.findall(text))
    for word, count in Counter(word for text in poll_tax for word in text.split()).items():
        counts[word] += int(POLL_TAX_WEIGHT * count + 1 - LEAST)
    counts.update(compounds(counts))
    for section in ("given", "titles", "relations"):
        for listed in WORDS[section].values():
            counts.update({word.capitalize(): LISTED for word in _WORD.findall(listed)})
    counts.update(dict.fromkeys(_WORD.findall(WORDS["wording"]["company"]), 3 * LISTED))
    counts.update(dict.fromkeys(filter(_WORD.fullmatch, surnames()), LISTED_SURNAME))
    return +counts


def part_and_sex(text: str) -> tuple[Part, str]:
    """As far as the word alone can say."""
    word = classify(text)
    if fold_letters(text) in COMPANY.exact and word.kind == Kind.OTHER:
        return Part.OTHER, ""
    if word.kind == Kind.OTHER or (not word.exact and fold_letters(text).endswith(_SURNAME_ENDS)):
        return Part.SURNAME if text[0].isupper() else Part.OTHER, ""
    return _PARTS[word.kind], word.sex


def listed_words(names: NameList, finnish_titles: Path, swedish_titles: Path) -> Iterator[Counted]:
    """The words of registers of names and trades, with counts on the scale of the transcriptions'."""
    for name, bearers in names.surnames.counts.items():
        if bearers >= FEWEST_BEARERS:
            yield name, Part.SURNAME, "", bearers / SURNAME_BEARERS_A_COUNT
    for sex, given in ((MALE, names.men), (FEMALE, names.women)):
        for name, bearers in given.counts.items():
            if bearers >= FEWEST_GIVEN_BEARERS:
                yield name, Part.GIVEN, sex, bearers / GIVEN_BEARERS_A_COUNT
    with finnish_titles.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            yield row["fi"].capitalize(), Part.TITLE, classify(row["fi"]).sex, FINNISH_TITLE
    with gzip.open(swedish_titles, "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if (holders := float(row["n"] or 0)) >= FEWEST_HOLDERS:
                count = min(holders / HOLDERS_A_COUNT, LISTED)
                yield row["occ"].capitalize(), Part.TITLE, classify(row["occ"]).sex, count


def merged(written: Counter[str], listed: Iterable[Counted]) -> Iterator[Counted]:
    """Each word once. A register knows its part better than a guess from its shape does."""
    counts = {word: float(count) for word, count in written.items()}
    kinds = {word: part_and_sex(word) for word in written}
    weight_of_kind = {word: math.inf for word in written if _is_certain(word)}
    for word, part, sex, count in listed:
        if _WORD.fullmatch(word):
            counts[word] = counts.get(word, 0) + count
            if count > weight_of_kind.get(word, 0):
                kinds[word], weight_of_kind[word] = (part, sex), count
    return ((word, *kinds[word], count) for word, count in counts.items())


def _is_certain(text: str) -> bool:
    word = classify(text)
    is_surname = word.kind == Kind.PATRONYMIC and text.endswith("nen")  # Kosonen is nobody's son
    return word.exact and word.kind != Kind.OTHER and not is_surname


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pielavesi", "poll_tax", "names", "finnish_titles", "swedish_titles"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    written = count_words(migration_names(options.pielavesi), poll_tax_names(options.poll_tax))
    names = name_list(options.names.read_text(encoding="utf-8"))
    lines = defaultdict(list)
    for word, part, sex, count in merged(
        written, listed_words(names, options.finnish_titles, options.swedish_titles)
    ):
        lines[part, sex or "either", 2 ** round(math.log2(count))].append(word)
    for (part, sex, count), words in sorted(lines.items()):
        print(part.name.lower(), sex, f"{count:g}", *sorted(words))


if __name__ == "__main__":
    main()
