"""Counts given names, surnames and titles, for the tagger's features and for generated entries.

python -m extraction.training.interpreter.word_lists NAMES.csv AMMO.csv HISTOCC.csv.gz POLL_TAX.tsv.gz
"""

import argparse
import csv
import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from math import log10
from pathlib import Path

from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE, Kind, classify
from records.domain.folding import fold_letters
from records.domain.gazetteer import load

FILE = Path(__file__).parent / "data" / "word_lists.txt"
SURNAME, OLD_SURNAME, OLD_TITLE = "surname", "old-surname", "old-title"
FINNISH_TITLE, SWEDISH_TITLE = "title-fi", "title-sv"
LEAST_BEARERS, LEAST_HOLDERS = 50, 10
# A word that was met less often stays unknown to the tagger, so that it learns what to do with those.
LEAST_KNOWN = {OLD_SURNAME: 2, OLD_TITLE: 2}
_PLAIN = re.compile(r"[A-ZÅÄÖa-zåäö][a-zåäö]{2,}")


@cache
def word_lists() -> dict[str, dict[str, int]]:
    """For each list, its words and how often each was met, rounded down to a power of two."""
    lists: dict[str, dict[str, int]] = defaultdict(dict)
    for line in FILE.read_text(encoding="utf-8").splitlines():
        name, count, *words = line.split()
        lists[name] |= dict.fromkeys(words, int(count))
    return dict(lists)


def word_classes() -> dict[str, str]:
    """For each folded word, the lists that it is on, with the order of magnitude of its count."""
    classes: dict[str, dict[str, int]] = defaultdict(dict)
    for name, counts in word_lists().items():
        for word, count in counts.items():
            if count >= LEAST_KNOWN.get(name, 1):
                own = classes[fold_letters(word)]
                own[name] = max(own.get(name, 0), 0 if name.startswith("title") else int(log10(count)))
    for name in place_names():
        classes[fold_letters(name)]["place"] = 0
    return {word: " ".join(f"{name}{size}" for name, size in own.items()) for word, own in classes.items()}


def place_names() -> list[str]:
    return sorted({name for place in load() for name in (place.name_fi, place.name_sv) if name})


def _rows(path: Path, **dialect: object) -> Iterator[dict[str, str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        yield from csv.DictReader(file, **dialect)  # type: ignore[call-overload]


def _poll_tax_words(path: Path) -> Iterator[tuple[str, str]]:
    """From lines that begin `Backst. Henrik Huuskonen`: the words on each side of a man's given name."""
    for row in _rows(path, delimiter="\t", quoting=csv.QUOTE_NONE):
        words = (row["text"] or "").replace(",", " ,").split()
        for at, (word, after) in enumerate(pairwise(words)):
            given = classify(word)
            if given.kind == Kind.GIVEN and given.exact and given.sex == MALE:
                if after.istitle() and len(after) > 4 and classify(after).kind == Kind.OTHER:
                    yield OLD_SURNAME, after
                title = words[0].rstrip(".:")
                like_title = title != words[0] or title.endswith(("aren", "anden", "man", "mannen"))
                if at == 1 and like_title and classify(title).kind in (Kind.OTHER, Kind.TITLE):
                    yield OLD_TITLE, title


def count_words(names: Path, ammo: Path, histocc: Path, poll_tax: Path) -> dict[str, Counter[str]]:
    lists: dict[str, Counter[str]] = defaultdict(Counter)
    for row in _rows(names):
        if int(row["N"]) >= LEAST_BEARERS:
            lists[{"M": MALE, "F": FEMALE, "": SURNAME}[row["gender"]]][row["name"]] += int(row["N"])
    lists[FINNISH_TITLE].update(row["fi"].rpartition(" ")[2] for row in _rows(ammo))
    for row in _rows(histocc):
        if float(row["n"] or 0) >= LEAST_HOLDERS:
            lists[SWEDISH_TITLE][row["occ"]] += int(float(row["n"]))
    for name, word in _poll_tax_words(poll_tax):
        if name == OLD_SURNAME or word not in lists[SURNAME]:
            lists[name][word] += 1
    return lists


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("names", "ammo", "histocc", "poll_tax"):
        parser.add_argument(name, type=Path)
    with FILE.open("w", encoding="utf-8") as file:
        for name, counts in count_words(**vars(parser.parse_args())).items():
            rounded = sorted((-(1 << n.bit_length() - 1), word) for word, n in counts.items())
            for count, words in groupby(rounded, lambda pair: -pair[0]):
                print(name, count, *filter(_PLAIN.fullmatch, (word for _, word in words)), file=file)


if __name__ == "__main__":
    main()
