"""Makes name_shares.txt: how many in a million people bear each name.

python -m records.search.count_names naf_henkikirjat_cells.tsv.gz vrk_names_2016.csv
"""

import argparse
import csv
import gzip
from collections import Counter
from pathlib import Path

from records.domain.folding import fold_spelling
from records.search.forms import groups_of
from records.search.rarity import MILLION, SHARES_FILE
from records.search.spelling import written_words
from records.search.tokens import LISTED

FEWEST_BEARERS = 150
SHORTEST_COUNTED = 3  # shorter words are mostly the registers' own abbreviations
HEADING = """\
# Bearers in a million, made by count_names.py. Listed given names (+) are counted in poll-tax registers
# (READ project and the National Archives of Finland), and other names in the register of 2016
# (Population Register Centre, CC BY 4.0).
"""


def listed_shares(registers: Path) -> dict[str, float]:
    counts: Counter[str] = Counter()
    with gzip.open(registers, "rt", encoding="utf-8") as file:
        for line in file:
            for word in written_words(line.rpartition("\t")[2]):
                if len(word) >= SHORTEST_COUNTED:
                    groups = groups_of(fold_spelling(word))
                    counts.update(group for group in groups if "/" not in group)
    return {LISTED + group: number / counts.total() for group, number in counts.items()}


def other_shares(register: Path) -> dict[str, float]:
    with register.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    counts: Counter[str] = Counter()
    for row in rows:
        if len(words := written_words(row["name"])) == 1 and not groups_of(fold_spelling(words[0])):
            counts[fold_spelling(words[0])] += int(row["N"])
    people = sum(int(row["N"]) for row in rows if row["type"] == "L")
    return {word: number / people for word, number in counts.items() if number >= FEWEST_BEARERS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registers", type=Path, help="transcribed cells, the text last on each line")
    parser.add_argument("names", type=Path, help="with the columns name, N and type")
    options = parser.parse_args()
    shares = listed_shares(options.registers) | other_shares(options.names)
    lines = (f"{word} {round(MILLION * share)}\n" for word, share in sorted(shares.items()))
    Path(__file__).with_name(SHARES_FILE).write_text(HEADING + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
