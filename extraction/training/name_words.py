"""Counts the words of name cells, for the language model that names are decoded with.

python -m extraction.training.name_words PIELAVESI_FOLDER POLL_TAX_CELLS.tsv.gz > name_words.txt

It needs the packages `faker` and `mimesis`, for their lists of Finnish and Swedish surnames.
"""

import argparse
import csv
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib import import_module, resources
from itertools import groupby
from pathlib import Path

from extraction.pipeline.inputs.discovery import BookOptions, discover
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.interpretation.places.spellings import declined
from extraction.pipeline.interpretation.words.lexicon import WORDS, Kind, classify

POLL_TAX_WEIGHT = 0.3  # they are older than most migration books, and nearly all in Swedish
LISTED, LISTED_SURNAME = 4, 1
COMMON_FATHER = 8
LEAST = 0.55
_WORD = re.compile(r"(?<![\w?])[A-ZÅÄÖa-zåäö][a-zåäö]{2,}(?![\w?¬])")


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pielavesi", type=Path)
    parser.add_argument("poll_tax", type=Path)
    options = parser.parse_args()
    counts = count_words(migration_names(options.pielavesi), poll_tax_names(options.poll_tax))
    for count, words in groupby(sorted(counts, key=lambda word: (-counts[word], word)), counts.get):
        print(count, *words)


if __name__ == "__main__":
    main()
