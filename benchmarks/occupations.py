"""Measures how many titles get a HISCO code or a status, and how many of those are right."""

import argparse
import csv
from pathlib import Path

from records.domain.occupations.coding import Occupation, code_title

# Model-labelled: 150 drawn from the distinct titles of Pielavesi and the development pages (TurkuNLP, CC BY).
LABELS = Path(__file__).parent / "data" / "titles.csv"
ADULT = 15  # years


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def _is_coded(found: Occupation) -> bool:
    return bool(found.hisco or found.occupation_status)


def _is_adult(record: dict[str, str], found: Occupation) -> bool:
    """Without a year of birth, anybody whom the title does not call just a child."""
    if record["year"] and record["birth_year"]:
        return int(record["year"]) - int(record["birth_year"]) >= ADULT
    return found.occupation_status != "child"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", nargs="*", type=Path, help="CSV files from `muutto extract`")
    for path in parser.parse_args().records:
        titled = [(row, code_title(row["title"], row["sex"])) for row in _rows(path) if row["title"]]
        adults = [found for row, found in titled if _is_adult(row, found)]
        coded, with_code = sum(map(_is_coded, adults)), sum(bool(found.hisco) for found in adults)
        print(f"{path.name}: {len(adults)} titled adults, {coded / len(adults):.1%} coded, ", end="")
        print(f"{with_code / len(adults):.1%} with a HISCO code")
    labelled = [(label, code_title(label.pop("title"))) for label in _rows(LABELS)]
    answers = [(label, found) for label, found in labelled if _is_coded(found)]
    right = sum(
        all(getattr(found, name) == value for name, value in label.items()) for label, found in answers
    )
    print(f"Labelled: {len(answers)} of {len(labelled)} coded, {right} right ({right / len(answers):.1%})")


if __name__ == "__main__":
    main()
